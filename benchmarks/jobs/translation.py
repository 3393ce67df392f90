"""Translating with a real model, each way, greedy and at beam 4, beside CTranslate2."""

from functools import partial
from pathlib import Path

from inputs import (
    chrf,
    convert_translator,
    run_for_rows,
    sentences,
    small_translator,
    write_as_pairs,
    write_profile,
)
from peers.plain_ctranslate2 import BEST, DEFAULT, LANGUAGE_TOKENS, PlainTranslator, convert

from job import Job, Outcome, Size, clocked, command
from tamil_text.files import content_digest, read_json, write_json

SENTENCES = {"small": 24, "large": 336}
LANGUAGES = {"ta": "Tamil", "en": "English"}


def prepare(to: str, beams: int, data: Path, size: Size, folder: Path) -> int:
    english, tamil = sentences(data, SENTENCES[size])
    sources, references = (english, tamil) if to == "ta" else (tamil, english)
    model = small_translator(data)
    convert_translator(model)
    task = {"to": to, "beams": beams, "sources": sources, "references": references, "model": str(model)}
    write_json(folder / "task.json", task | {"converted": convert(model, content_digest(model))})
    (folder / "sources.txt").write_text("\n".join(sources), encoding="utf-8")
    write_as_pairs(folder, english)
    write_profile(folder, model, {"translator.decoding.beams": beams})
    return len(sources)


def api(folder: Path) -> Outcome:
    from tamil_mt import Decoding, Translator

    task = read_json(folder / "task.json")
    translator = Translator(task["model"], Decoding(beams=task["beams"]))
    translator.is_restricted(task["to"])  # which also loads the model
    done, seconds = clocked(lambda: translator.translate(task["sources"], task["to"]))
    return Outcome(seconds, chrf([one.text for one in done], task["references"]))


def cli(folder: Path) -> Outcome:
    task, output = read_json(folder / "task.json"), folder / "output.txt"
    options = ["--model", task["model"], "--to", task["to"], "--beams", task["beams"], "-o", output]
    _, seconds = command("tamil-mt", "translate", folder / "sources.txt", *options)
    return Outcome(seconds, chrf(output.read_text(encoding="utf-8").splitlines(), task["references"]))


def dagster(folder: Path) -> Outcome:
    rows, seconds = run_for_rows(folder, "tamil_pairs")
    return Outcome(
        seconds, chrf([*rows["tamil1"], *rows["tamil2"]], read_json(folder / "task.json")["references"])
    )


def ctranslate2(folder: Path, best: bool) -> Outcome:
    from tokenizers import Tokenizer

    task = read_json(folder / "task.json")
    tokenizer = Tokenizer.from_file(str(Path(task["model"], "tokenizer.json")))
    translator = PlainTranslator(task["converted"], best=best)
    language = LANGUAGE_TOKENS["en" if task["to"] == "ta" else "ta"]

    def translate(texts: list[str]) -> list[str]:
        encoded = tokenizer.encode_batch(texts, add_special_tokens=False)
        sources = [[language, *one.tokens, "</s>"] for one in encoded]
        found = translator.translate(sources, task["to"], task["beams"])
        return tokenizer.decode_batch([list(map(tokenizer.token_to_id, row)) for row in found])

    translate(task["sources"][:2])  # ours has decoded its check by now
    outputs, seconds = clocked(lambda: translate(task["sources"]))
    return Outcome(seconds, chrf(outputs, task["references"]))


JOBS = {
    f"{to}{beams}": Job(
        title="Translate with a small model",
        method=(
            "`en-ta-small` on FLORES devtest, from text to text, in batches of 32 for the peer. The clocks "
            "of the API and the peer leave out imports, loading and our one-off vocabulary check. Those of "
            "`tamil-mt translate` and of Dagster (`tamilbench run --select tamil_pairs`) run from start to "
            "exit. Dagster translates into English only as a part of the build"
        ),
        unit=f"sentences into {language}, {'greedy' if beams == 1 else f'beam {beams}'}",
        target=2,
        prepare=partial(prepare, to, beams),
        ours={"API": api, "command": cli} | ({"Dagster": dagster} if to == "ta" else {}),
        peers={DEFAULT: partial(ctranslate2, best=False), BEST: partial(ctranslate2, best=True)},
    )
    for to, language in LANGUAGES.items()
    for beams in (4, 1)
}
