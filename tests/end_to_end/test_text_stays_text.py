"""Sentences and names that look like code, outputs that name an input, and secrets."""

import json
import os
import shutil
import sys
import traceback
from importlib import import_module

import openpyxl
import polars as pl
import pytest
import tokenizers
import transformers
from bs4 import BeautifulSoup

from tamil_compute.hub import fetch_model
from tamil_compute.loading import load_tokenizer
from tamil_compute.tokenizing import PlainTokenizer
from tamil_mt.codec import Codec
from tamil_qa.review.export import export_workbooks
from tamil_qa.settings import Review
from tamil_text import InputError
from tamil_text.command import markdown_table
from tamil_text.files import content_digest
from tamil_text.streams import stream_lines
from tamil_text.tables import FORMATS, read_table, write_table
from tamilbench_warehouse import query

ODD = [
    "<script>alert(1)</script> \\<img src=x> [a](b)",
    "<r><t>bold</t></r>",
    '=HYPERLINK("a", "b")',
    "{=1+1}",
    "'); DROP TABLE loads; --",
    "../../up/$HOME/{0}/%s",
    "\x1b[2J\x1b]0;title\x07 \x9b31m",
    "_x0041_ </s> [SEP] tam_Taml",
]
NAME = "=<script>'); DROP TABLE loads; -- [*?] %s {0} \x1b[2J"  # a file's, so without a slash


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """Runs a command as its entry point does, in `tmp_path`. Returns the status and all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(package, *arguments):
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as ended:
            patch.setattr(sys, "stderr", sys.stderr)
            import_module(f"{package}.cli").app([*map(str, arguments)])
        return ended.value.code, "".join(capsys.readouterr())

    return run


def cells_of(path):
    return [cell for sheet in openpyxl.load_workbook(path) for row in sheet for cell in row]


@pytest.mark.parametrize("suffix", FORMATS)
def test_sentences_come_back_from_every_format(suffix, tmp_path):
    write_table(pl.DataFrame({"en": ODD}), path := tmp_path / f"{NAME}{suffix}")
    assert read_table(path, ["en"]).texts("en") == ODD
    assert suffix != ".xlsx" or {cell.data_type for cell in cells_of(path)} == {"s"}


def test_raters_workbooks_hold_text_and_stay_in_their_folder(tmp_path):
    rows = pl.DataFrame({"sentence1": ODD, "tamil1": ODD})
    [name] = export_workbooks(rows, tmp_path / "out", Review(raters=["../=1+1"]))
    assert [*tmp_path.rglob("*.xlsx")] == [path := tmp_path / "out" / name]
    assert sorted(read_table(path, ["English 1"]).texts("English 1")) == sorted(ODD)
    assert "f" not in {cell.data_type for cell in cells_of(path)}


def test_a_markdown_table_holds_no_tag_or_escape_in_a_cell_or_a_heading():
    table = markdown_table([{text: text for text in ODD}])
    assert table.replace("\\\\", "").count("<") == table.replace("\\\\", "").count("\\<")
    assert "](" not in table and table.replace("\n", "").isprintable()


def test_a_run_on_odd_sentences_and_names(command, trained, tmp_path):
    pairs = [
        (text, f"Pair {n}.", n % 2, ["train", "validation", "test"][n % 3]) for n, text in enumerate(ODD)
    ]
    columns = ["sentence1", "sentence2", "label", "split"]
    write_table(pl.DataFrame(pairs, columns, orient="row"), tmp_path / f"{NAME}.csv")
    for kind in ("translator", "sentence_scorer"):
        shutil.copytree(trained(kind), tmp_path / f"{NAME} {kind}")
    (tmp_path / "odd.toml").write_text(
        f"translator.model = {json.dumps(f'{NAME} translator')}\n"
        f"scorer.model = {json.dumps(f'{NAME} sentence_scorer')}\n"
        f"corpora.own.name = {json.dumps(f'../{NAME}')}\n"
        "translator.decoding.restrict_vocabulary = false\nrepair.enabled = false\nclassifier.model = ''\n"
    )
    before, home = {*tmp_path.iterdir()}, tmp_path / f"home {NAME}".replace("?", "")
    options = ["--profile", "odd.toml", "--pairs", f"{NAME}.csv", "--select", "pairs,table_1,table_3"]
    status, printed = command("tamilbench", "run", *options, "--home", "why? not")
    assert status == 2 and "cannot hold '?'" in printed
    for words in (["run", *options], ["report", "--tables", home / "tables"], ["show", "pairs"]):
        status, said = command("tamilbench", *words, "--home", home)
        assert status == 0, said
        printed += said
    assert {*tmp_path.iterdir()} == before | {home}
    stored = query(home / "warehouse.duckdb", "SELECT sentence1, source FROM pairs")
    assert {row["sentence1"] for row in stored} == {*ODD} and stored[0]["source"] == f"../{NAME}"
    page = BeautifulSoup((home / "report.html").read_text(encoding="utf-8"), "html.parser")
    assert "<script>'); DROP" in page.get_text() and not page("script") and not page("img")
    exported = "".join(path.read_text("utf-8") for path in home.glob("tables/*") if path.suffix != ".csv")
    assert "DROP TABLE" in printed and "DROP TABLE" in exported
    assert not {*"\x1b\x07\x9b"} & {*printed, *exported}


@pytest.fixture
def unigram(tmp_path):
    """As XLM-R's and ALBERT's are: its special tokens are pieces too."""
    special = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>", "mask_token": "[MASK]"}
    pieces = [(token, 0.0) for token in special.values()] + [(sign, -5.0) for sign in "▁</>s[MASK]unka"]
    backend = tokenizers.Tokenizer(tokenizers.models.Unigram(pieces, 2, False))
    backend.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    transformers.PreTrainedTokenizerFast(tokenizer_object=backend, **special).save_pretrained(tmp_path)
    (tmp_path / "config.json").write_text("{}")
    return tmp_path


def test_no_sentence_spells_a_special_token(trained, unigram):
    for folder in (unigram, *map(trained, ["translator", "sentence_scorer", "tlmr_model"])):
        tokenizer = load_tokenizer(fetch_model(folder))
        text = " a".join(tokenizer.all_special_tokens)
        found = {*tokenizer(text, add_special_tokens=False)["input_ids"]} & {*tokenizer.all_special_ids}
        assert found <= {tokenizer.unk_token_id}, folder
        plain, texts = PlainTokenizer(fetch_model(folder)), [text, "", "The sea, கடல்"]
        assert plain.ids(texts) == tokenizer(texts, add_special_tokens=False)["input_ids"]
        assert plain.inputs(texts, 5) == tokenizer(texts, truncation=True, max_length=5)["input_ids"]
    codec = Codec(fetch_model(trained("translator")))
    [ids] = codec.encode([text := "a </s> tam_Taml <pad> b"], "en")
    assert codec.decode(ids, text) == (text, False)


@pytest.mark.parametrize(
    "package, words, inputs",
    [
        ("tamil_mt", "translate a.txt --to ta --model m", "a.txt link.txt m/a.csv m/../a.txt"),
        ("tamil_mt", "translate a.csv --to ta --columns en --model b.csv", "a.csv b.csv"),
        ("tamil_mt", "back-translate m --exclude a.csv --model n", "a.csv m/a.csv n/a.csv"),
        ("tamil_mt", "segment apply a.txt --segmenter m --language ta", "a.txt m/tokenizer.json"),
        ("tamil_mt", "segment undo a.txt", "a.txt"),
        ("tamil_mt", "segment train a.csv", "a.csv ."),
        ("tamil_mt", "clean a.csv", "a.csv ."),
        ("tamil_mt", "train a.csv", "a.csv ."),
        ("tamil_mt", "fine-tune a.csv --model m", "a.csv m"),
        ("tamil_qa", "score a.csv --scorer m --translator n --weights b.csv", "a.csv b.csv m/a.csv n/a.csv"),
        ("tamil_qa", "summary a.csv --scorer m --classifier n", "a.csv m/a.csv n/a.csv"),
        ("tamil_qa", "repair a.csv --scorer m --translator n", "a.csv m/a.csv n/a.csv"),
        ("tamil_qa", "fit a.csv --rating label --scorer m", "a.csv m/config.json"),
        ("tamil_qa", "review export a.csv", "a.csv ."),
        ("tamil_qa", "review apply a.csv --from m", "a.csv m/a.csv"),
        ("tamil_qa", "release a.csv --source sentence1,sentence2 --target ta,ta2", "a.csv ."),
        ("tlmr", "clean a.txt", "a.txt ."),
        ("tlmr", "tokenizer train a.txt", "a.txt ."),
        ("tlmr", "pretrain a.txt --tokenizer m", "a.txt m"),
        ("paraphrase_models", "train a.csv --model m", "a.csv m"),
        ("paraphrase_models", "predict a.csv --model m", "a.csv m/a.csv"),
        ("tamilbench", "report --home m", "m/warehouse.duckdb"),
    ],
)
def test_no_output_overwrites_an_input(package, words, inputs, command, trained, parallel, tmp_path):
    rows = [(en, ta, ta, en, f"{en} {n}", n % 2) for n, (en, ta) in enumerate(parallel[:40])]
    table = pl.DataFrame(rows, ["en", "ta", "ta2", "sentence1", "sentence2", "label"], orient="row")
    shutil.copytree(trained("translator"), "m")
    for name in ("a.csv", "b.csv", "m/a.csv", "n/a.csv"):
        write_table(table, tmp_path / name)
    for name in ("a.txt", "m/warehouse.duckdb"):
        (tmp_path / name).write_text(parallel[0][1], encoding="utf-8")
    os.link("a.txt", "link.txt")
    before = content_digest(tmp_path)
    for output in inputs.split():
        status, said = command(package, *words.split(), "-o", output)
        assert status == 2 and ("is also an input" in said or "already exists" in said), (output, said)
    assert content_digest(tmp_path) == before


def test_secrets_stay_out_of_errors_and_logs(command, mock_hub, monkeypatch, tmp_path):
    mock_hub.take_over(monkeypatch, tmp_path / "hub-cache", credentials="user:made-up-password")
    monkeypatch.setenv("HF_TOKEN", "made-up-token")
    mock_hub.outage = 400
    with pytest.raises(InputError) as caught:
        list(stream_lines("hub:lab/text"))
    assert not caught.value.__context__  # Dagster would store it
    printed = "".join(traceback.format_exception_only(caught.value))
    address = mock_hub.url.replace("://", "://user:made-up-password@") + "/a.csv?token=made-up-key"
    for package, *words in [
        ("tlmr", "clean", "hub:lab/text", "-o", "out"),
        ("tlmr", "clean", address, "-o", "out"),
        ("tamil_mt", "translate", address, "--to", "ta", "-o", "out.txt"),
        ("tamil_mt", "fine-tune", address, "--model", address, "-o", "out"),
        ("tamilbench", "run", "--pairs", address),
        ("tamilbench", "models", "add", "lab/model"),
    ]:
        status, said = command(package, *words)
        assert status == 2, said
        printed += said
    assert "***@127.0.0.1" in printed and "made-up" not in printed
    assert not any(b"made-up" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
