import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
import sentencepiece
import torch
import transformers
from torch.fx.experimental.proxy_tensor import make_fx

from tamil_compute.cache import cache_folder
from tamil_compute.hub import fetch_model
from tamil_compute.loading import padded_inputs
from tamil_mt.codec import Codec
from tamil_mt.engines import Search
from tamil_mt.engines.batched import TorchEngine
from tamil_mt.engines.beam_search import BeamSearch
from tamil_mt.engines.int8 import Int8Engine
from tamil_mt.vocabulary import allowed_outputs, output_rules
from tamil_text.files import write_json

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def files(trained):
    return fetch_model(trained("translator"))


@pytest.fixture(scope="module")
def codec(files):
    return Codec(files)


@pytest.fixture(scope="module")
def model(files):
    return transformers.AutoModelForSeq2SeqLM.from_pretrained(files.folder).eval()


@pytest.fixture(scope="module")
def sources(codec, parallel):
    # Shuffled words leave the model unsure, so that beams really compete.
    texts = [english for english, _ in parallel[:16]]
    return codec.encode(texts + [" ".join(sorted(text.split())) for text in texts] + ["rice"], "en")


@pytest.mark.parametrize("beams, max_tokens, no_repeat", [(1, 40, 0), (4, 40, 0), (3, 6, 0), (4, 40, 2)])
def test_the_static_decoder_gives_generates_output(
    files, codec, model, sources, beams, max_tokens, no_repeat
):
    tamil = codec.language_ids["ta"]
    engine = TorchEngine(files, codec, CPU, dtype=torch.float32)
    found = engine.decode(sources, Search(tamil, beams, max_tokens, no_repeat_ngram=no_repeat))
    expected = model.generate(
        **padded_inputs(sources, 1, CPU),
        forced_bos_token_id=tamil,
        num_beams=beams,
        max_new_tokens=max_tokens + 1,
        min_new_tokens=2,
        no_repeat_ngram_size=no_repeat,
    )
    assert [best for (best,) in found] == [[i for i in row[2:] if i != 1] for row in expected.tolist()]


@torch.no_grad()
def test_one_recorded_step_can_be_replayed_as_a_graph_would(codec, model, sources):
    search = Search(codec.language_ids["ta"], 4, 20)
    eager, recorded = (BeamSearch(model, padded_inputs(sources, 1, CPU), search, None) for _ in range(2))
    replay = make_fx(lambda: recorded.step())()  # fails if the step reads a value on the host
    eager.step()
    for _ in range(19):
        eager.step()
        replay()
    assert recorded.results() == eager.results()
    assert eager.results()[0][0][-1] == codec.end_id


def test_int8_follows_fp32_while_the_restriction_changes_between_batches(files, codec, sources):
    exact, int8 = TorchEngine(files, codec, CPU, dtype=torch.float32), Int8Engine(files, codec)
    int8.prepare(1)
    # Greedy, since a restriction rescales probabilities and so may fairly reorder close beams.
    search = Search(codec.language_ids["ta"], 1, 40, restricted=True)
    restricted = [
        row
        for part in (slice(12), slice(12, 13), slice(13, 16))
        for row in int8.decode(sources[part], search)
    ]
    assert restricted == int8.decode(sources[:16], replace(search, restricted=False))
    assert sum(a == b for a, b in zip(restricted, exact.decode(sources[:16], search), strict=True)) >= 14
    targets = [[search.language_id, *best] for (best,) in exact.decode(sources[:3], search)]
    for ours, theirs in zip(*(e.log_probabilities(sources[:3], targets) for e in (int8, exact)), strict=True):
        # int8 moves the log-probability of a close choice by a few tenths.
        assert ours == pytest.approx(theirs, abs=0.5) and sum(ours) == pytest.approx(sum(theirs), abs=0.5)


def test_loading_int8_leaves_torch_its_threads(files, codec, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    threads = torch.get_num_threads()
    engine = Int8Engine(files, codec)
    assert [engine.prepare(1), engine.prepare(2)] == [1, 3]
    assert torch.get_num_threads() == threads


def test_converted_models_run_on_a_cpu_without_torch_and_give_the_same(files, trained):
    program = (
        "import sys, tamil_mt, tamil_qa\n"
        f"translator = tamil_mt.Translator({str(files.folder)!r}, tamil_mt.Decoding(device='cpu'))\n"
        f"similarity = tamil_qa.Similarity({str(trained('sentence_scorer'))!r}, 'cpu')\n"
        "[done] = translator.translate([text := 'Is Chennai far from the sea?'], 'ta')\n"
        "result = done.text, similarity.cosines([text], [done.text])\n"
    )
    exec(program, here := {})
    shutil.rmtree(cache_folder() / "results")
    program += f"assert result == {here['result']!r} and not {{'torch', 'transformers'}} & {{*sys.modules}}"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_tokenizer_written_in_python_serves_too(parallel, tmp_path):
    """As M2M100's own is."""
    options = {"model_prefix": tmp_path / "pieces", "vocab_size": 100, "minloglevel": 2}
    sentencepiece.SentencePieceTrainer.train(sentence_iterator=(en for en, _ in parallel[:300]), **options)
    pieces = [line.split("\t")[0] for line in (tmp_path / "pieces.vocab").read_text("utf-8").splitlines()]
    write_json(tmp_path / "ids.json", {piece: n for n, piece in enumerate([*pieces, "<pad>"])})
    files = str(tmp_path / "ids.json"), str(tmp_path / "pieces.model")
    languages = list(transformers.M2M100Tokenizer(*files).lang_token_to_id)  # the published files list them
    tokenizer = transformers.M2M100Tokenizer(*files, additional_special_tokens=languages)
    tokenizer.save_pretrained(tmp_path)
    (tmp_path / "config.json").write_text("{}")
    [ids] = Codec(fetch_model(tmp_path)).encode([text := parallel[0][0]], "en")
    assert ids == tokenizer(text)["input_ids"]


def test_the_restriction_passes_names_and_numbers_of_the_source_only(codec):
    rules = output_rules(codec)

    def allowed(text, language):
        return {codec.tokens[number] for number in allowed_outputs(rules, codec.encode([text], language))}

    to_tamil = allowed("Kumar praised Meena.", "en")
    assert {"▁Kumar", "▁12", "▁குமார்"} <= to_tamil and "▁Chennai" not in to_tamil
    assert "▁Chennai" in allowed("குமார்", "ta") and "▁குமார்" not in allowed("குமார்", "ta")
    assert allowed("குமார்", "ta") == allowed("மீனா சென்னையில்", "ta")


def test_sources_are_language_text_end_and_special_tokens_stay_text(codec):
    (ids,) = codec.encode(["a </s> tam_Taml <pad>"], "en")
    assert (ids[0], ids[-1]) == (codec.language_ids["en"], codec.end_id)
    assert codec.special_ids & set(ids[1:-1]) <= {codec.unknown_id}


def test_unknown_characters_are_put_back_or_reported(codec):
    word = codec.ids["▁குமார்"]
    assert codec.decode([word, codec.unknown_id, codec.end_id], "Kumar😀") == ("குமார்😀", False)
    assert codec.decode([word, codec.end_id], "Kumar😀") == ("குமார்", True)
    assert codec.encode(["Méena"], "en") == codec.encode(["Meena"], "en")
