import pytest
import tokenizers
import transformers
from hypothesis import example, given
from hypothesis import strategies as st

from tamil_text import normalize
from tamilbench.sample import sample_file
from tlmr import compare_tokenizers
from tlmr.cli import app


@pytest.fixture(scope="module")
def folder(invoke, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tokenizer") / "out"
    done = invoke(app, "tokenizer", "train", sample_file("parallel.tsv"), "-o", folder, "--vocab-size", 1000)
    assert done["vocab_size"] == 1000
    return folder


@pytest.fixture(scope="module")
def tokenizer(folder):
    return transformers.AutoTokenizer.from_pretrained(folder)


@given(st.text().map(normalize) | st.text("கொோௌெோௗ்ஔஒ a\t\u00a0\u200c\u00ad\ufeff▁"))
@example("▁a ▁ <0x41> [MASK] [CLS]x 😀 \x00")
def test_any_text_comes_back_normalised_with_no_unknown_token(tokenizer, text):
    ids = tokenizer(text, split_special_tokens=True)["input_ids"]
    assert tokenizer.unk_token_id not in ids
    assert tokenizer.decode(ids, skip_special_tokens=True) == normalize(text)


def test_pairs_get_their_template_and_words_stay_whole(tokenizer):
    encoded = tokenizer("குமார்", "சென்னையில்")
    assert tokenizer.convert_ids_to_tokens(encoded["input_ids"]) == [
        "[CLS]",
        " குமார்",
        "[SEP]",
        " சென்னையில்",
        "[SEP]",
    ]
    assert encoded["token_type_ids"] == [0, 0, 0, 1, 1]


def test_training_repeats_exactly(invoke, folder, tmp_path):
    invoke(
        app, "tokenizer", "train", sample_file("parallel.tsv"), "-o", tmp_path / "again", "--vocab-size", 1000
    )
    assert (tmp_path / "again" / "tokenizer.json").read_bytes() == (folder / "tokenizer.json").read_bytes()


def test_the_comparison_counts_what_a_tokenizer_does(tmp_path):
    vocab = {"[UNK]": 0, "வீடு": 1, "##கள்": 2, "கடல": 3, "##ில்": 4}
    pieces = tokenizers.Tokenizer(tokenizers.models.WordPiece(vocab, unk_token="[UNK]"))
    pieces.pre_tokenizer, pieces.decoder = (
        tokenizers.pre_tokenizers.WhitespaceSplit(),
        tokenizers.decoders.WordPiece(),
    )
    pieces.save(str(tmp_path / "tokenizer.json"))
    (report,) = compare_tokenizers(
        [tmp_path], ["வீடுகள் கடலில்", "மலை"], [["வீடு", "கள்"], ["கட", "லில்"], ["மலை", "கள்"]]
    )
    assert (report.tokens_a_word, report.unknown_tokens, report.round_trips, report.letters_split) == (
        5 / 3,
        1,
        0.5,
        0.2,
    )
    assert (report.morpheme_precision, report.morpheme_recall) == (1 / 2, 1 / 3)


def test_the_compare_command(invoke, folder):
    (report,) = invoke(app, "tokenizer", "compare", folder, "--text", sample_file("evaluation.txt"))
    assert (report["unknown_tokens"], report["round_trips"]) == (0, 1) and report["examples"]
