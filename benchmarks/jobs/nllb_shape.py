"""Translating at NLLB-600M's shape, beside CTranslate2. The first run builds its models, and keeps them."""

import random
from functools import partial
from pathlib import Path

from inputs import sentences
from isolation import conversions
from peers.plain_ctranslate2 import BEST, DEFAULT, LANGUAGE_TOKENS, PlainTranslator, convert

from job import Job, Outcome, Size, Target, clocked
from tamil_compute.cache import build_once
from tamil_compute.hub import ModelFiles, fetch_model
from tamil_text.files import read_json, write_json

SENTENCES = {4: {"small": 16, "large": 64}, 1: {"small": 32, "large": 128}}  # by beams
SOURCE_TOKENS, FORCED_TOKENS = 24, 32
INTO_ENGLISH = "API, into English"


def _save_random_model(folder: Path) -> None:
    """XLM-R's vocabulary stands in for NLLB's: as large, as multilingual, and with the same special ids."""
    import torch
    import transformers

    vocabulary = fetch_model("FacebookAI/xlm-roberta-base").folder / "tokenizer.json"
    special = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(vocabulary), extra_special_tokens=list(LANGUAGE_TOKENS.values()), **special
    ).save_pretrained(folder)
    torch.manual_seed(0)
    network = transformers.M2M100ForConditionalGeneration(transformers.M2M100Config(vocab_size=256_206))
    network.half().save_pretrained(folder)


def _files() -> ModelFiles:
    folder = build_once(conversions(), "NLLB-600M's shape", _save_random_model)
    return ModelFiles("random", folder, folder.name)


def prepare(beams: int, data: Path, size: Size, folder: Path) -> int:
    from tamil_mt import Translator

    files = _files()
    translator = Translator(files)
    sources = {}
    for (language, to), texts in zip([("en", "ta"), ("ta", "en")], sentences(data, 1000), strict=True):
        long_enough = [ids for ids in translator.codec.encode(texts, language) if len(ids) >= SOURCE_TOKENS]
        chosen = random.Random(0).sample(long_enough, SENTENCES[beams][size])
        sources[to] = [ids[: SOURCE_TOKENS - 1] + ids[-1:] for ids in chosen]
    translator.engine.batch_tokens(beams)  # opening the engine converts the model
    tokens = [[translator.codec.tokens[number] for number in ids] for ids in sources["ta"]]
    task = {"beams": beams, "sources": sources, "tokens": tokens}
    write_json(folder / "task.json", task | {"converted": convert(files.folder, files.revision)})
    return len(tokens)


def _written(lengths: list[int]) -> str:
    return f"{sum(lengths):,} tokens written"


def api(folder: Path, to: str = "ta") -> Outcome:
    from tamil_compute.batching import token_batches
    from tamil_compute.inference import run_batches
    from tamil_mt import Translator
    from tamil_mt.engines import Search

    task, translator = read_json(folder / "task.json"), Translator(_files())
    sources, engine, beams = task["sources"][to], translator.engine, task["beams"]
    batches = token_batches(list(map(len, sources)), engine.batch_tokens(beams))
    limits = {"max_tokens": FORCED_TOKENS, "min_tokens": FORCED_TOKENS, "is_whole_job": len(batches) == 1}
    search = Search(translator.codec.language_ids[to], beams, restricted=True, **limits)
    workers = engine.prepare(len(sources if search.is_whole_job else batches))  # as `Translator` does
    parts = run_batches(lambda rows: engine.decode([sources[row] for row in rows], search), batches, workers)
    done, seconds = clocked(lambda: list(parts))
    return Outcome(seconds, _written([len(best) for part in done for (best,) in part]))


def ctranslate2(folder: Path, best: bool) -> Outcome:
    task = read_json(folder / "task.json")
    translator = PlainTranslator(task["converted"], best=best)
    limits = dict.fromkeys(["min_decoding_length", "max_decoding_length"], 1 + FORCED_TOKENS)
    done, seconds = clocked(lambda: translator.translate(task["tokens"], "ta", task["beams"], **limits))
    return Outcome(seconds, _written(list(map(len, done))))


JOBS = {
    f"beam{beams}": Job(
        title="Translate at NLLB-600M's shape",
        method=(
            "Random weights and XLM-R's vocabulary: FLORES devtest sentences cut to 24 tokens, to a forced "
            "32, from ids to ids, into Tamil unless the row says otherwise. At a forced length the peer "
            "does the same work in either direction, so it runs in one. Our vocabulary restriction is on "
            "without its check, which real NLLB has yet to take. Loading is off the clock. The command and "
            "Dagster cannot force a length, so they are not timed here"
        ),
        unit="sentences, greedy" if beams == 1 else f"sentences, beam {beams}",
        target=[Target(2), Target(2, of=INTO_ENGLISH)],
        prepare=partial(prepare, beams),
        ours={"API": api, INTO_ENGLISH: partial(api, to="en")},
        peers={DEFAULT: partial(ctranslate2, best=False), BEST: partial(ctranslate2, best=True)},
    )
    for beams in SENTENCES
}
