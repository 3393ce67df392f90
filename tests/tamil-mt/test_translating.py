import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tamil_mt import Decoding, SuppliedTranslations, Translator, open_translator
from tamil_mt import translator as translator_module
from tamil_mt.cli import app
from tamil_mt.pieces import MAX_PIECE_CHARACTERS, cut_text
from tamil_text import InputError
from tamil_text.tables import read_table, write_table


@pytest.fixture
def translator(trained, empty_cache):
    return Translator(trained("translator"), Decoding(batch_tokens=60, device="cpu"))


def texts(translations):
    return [translation.text for translation in translations]


def spy_on(translator, monkeypatch, change=lambda outputs, search, n_calls: outputs):
    """Lists the searches from now on, and lets a test bend their outputs."""
    translator.is_restricted("ta")
    decode, calls = translator.engine.decode, []

    def spy(sources, search):
        calls.append((sources, search))
        return change(decode(sources, search), search, len(calls))

    monkeypatch.setattr(translator.engine, "decode", spy)
    return calls


def test_both_directions(translator, parallel):
    english, tamil = zip(*parallel[:40], strict=True)
    for sources, references, to in [(english, tamil, "ta"), (tamil, english, "en")]:
        assert (
            sum(a == b for a, b in zip(texts(translator.translate(sources, to)), references, strict=True))
            >= 36
        )


def test_no_sentence_or_line_of_a_longer_text_is_dropped(translator, parallel):
    english = [pair[0] for pair in parallel[:3]]
    a, b, c = texts(translator.translate(english, "ta"))
    assert texts(translator.translate([f"{english[0]} {english[1]}\n\n{english[2]}", "", "4.5%"], "ta")) == [
        f"{a} {b}\n\n{c}",
        "",
        "4.5%",
    ]


@given(st.lists(st.sampled_from(["word ", "a, ", "x" * 300, "End. "]), max_size=300).map("".join))
def test_long_texts_are_cut_into_pieces_and_never_truncated(text):
    pieces = [piece for line in cut_text(text) for piece in line]
    assert all(len(piece) <= MAX_PIECE_CHARACTERS for piece in pieces)
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")


def test_curly_quotes_reach_the_model_as_plain_ones():
    assert cut_text("“It’s fine…”") == [['"It\'s fine..."']]


def test_each_sentence_is_translated_once_and_a_killed_run_resumes(translator, parallel, monkeypatch):
    english = [pair[0] for pair in parallel[:30]]

    def die_at_the_fourth(outputs, search, n_calls):
        if n_calls == 4:
            raise KeyboardInterrupt
        return outputs

    calls = spy_on(translator, monkeypatch, die_at_the_fourth)
    with pytest.raises(KeyboardInterrupt):
        translator.translate(english * 2, "ta")
    before = len(calls)
    resumed = translator.translate(english * 2, "ta")
    assert 0 < sum(len(sources) for sources, _ in calls[before:]) < 30
    again = Translator(translator.files, translator.decoding)
    assert again.translate(english * 2, "ta") == resumed
    assert "engine" not in vars(again)  # the model was never loaded


@pytest.mark.parametrize("retry_helps", [True, False])
def test_a_loop_that_reaches_the_cap_is_retried_alone_then_reported(
    translator, parallel, monkeypatch, retry_helps
):
    word = translator.codec.ids["▁குமார்"]

    def loop(outputs, search, _):
        return outputs if retry_helps and search.no_repeat_ngram else [[[word] * search.max_tokens]]

    calls = spy_on(translator, monkeypatch, loop)
    (result,) = translator.translate([parallel[0][0]], "ta")
    assert result.problems == (() if retry_helps else ("cut", "loop"))
    assert calls[1][1].max_tokens > calls[0][1].max_tokens and not calls[1][1].restricted


@pytest.mark.parametrize("agreement, is_kept", [(0.99, True), (0.8, False)])
def test_the_restriction_is_kept_only_if_it_agrees(translator, parallel, monkeypatch, agreement, is_kept):
    monkeypatch.setattr(translator_module, "restriction_agreement", lambda *_: agreement)
    calls = spy_on(translator, monkeypatch)
    translator.translate([parallel[0][0]], "ta")
    assert calls[0][1].restricted == is_kept


def test_a_model_of_another_architecture_is_refused(trained):
    with pytest.raises(InputError, match="not of NLLB's architecture"):
        Translator(trained("tlmr_model"))


def test_translations_supplied_as_a_file(tmp_path):
    (tmp_path / "done.csv").write_text("English,Tamil\nIs it true ?,இது உண்மையா?\n", encoding="utf-8")
    found = open_translator(tmp_path / "done.csv").translate(["Is it true?", "Other"], "ta")
    assert [(one.text, one.problems) for one in found] == [("இது உண்மையா?", ()), ("", ("not_supplied",))]


def test_a_named_function_is_asked_once_and_its_failures_again(empty_cache):
    asked = []

    def service(texts, to):
        asked.extend(texts)
        return ["" if text == "b" and asked.count("b") == 1 else "ஆம் ஆம் ஆம்" for text in texts]

    for expected in [("not_supplied",), ("loop",)]:
        found = SuppliedTranslations(service, name="service").translate(["a", "b", "a"], "ta")
        assert [one.problems for one in found] == [("loop",), expected, ("loop",)]
    assert asked == ["a", "b", "b"]


def test_the_command_keeps_rows_and_other_columns(invoke, trained, parallel, tmp_path):
    rows = [("007", parallel[1][0], parallel[0][0]), ("008", "", parallel[1][0])]
    write_table(pl.DataFrame(rows, schema=["id", "A", "B"], orient="row"), tmp_path / "in.xlsx")
    model = trained("translator")
    invoke(
        app,
        "translate",
        tmp_path / "in.xlsx",
        "--model",
        model,
        "--to",
        "ta",
        "--columns",
        "a,B",
        "-o",
        tmp_path / "out.csv",
    )
    first, second = texts(Translator(model).translate([parallel[0][0], parallel[1][0]], "ta"))
    written = read_table(tmp_path / "out.csv", ["A_ta", "B_ta"]).frame
    assert written.rows() == [(*rows[0], second, first), (*rows[1], "", second)]


def test_the_command_keeps_lines_aligned_and_reports_problems(invoke, trained, parallel, tmp_path):
    (tmp_path / "in.txt").write_text(
        f"{parallel[0][1]}\r\n\r\n{parallel[1][1]} 😀\r\n", encoding="utf-8", newline=""
    )
    done = invoke(
        app,
        "translate",
        tmp_path / "in.txt",
        "--model",
        trained("translator"),
        "--to",
        "en",
        "-o",
        tmp_path / "out.txt",
    )
    assert [bool(line) for line in (tmp_path / "out.txt").read_text("utf-8").splitlines()] == [
        True,
        False,
        True,
    ]
    assert done["problems"] == [{"row": 3, "column": "", "problems": "lost_characters"}]
