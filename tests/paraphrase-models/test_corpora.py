import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraphrase_models import CorpusSettings, load_corpus, mark_leaks
from paraphrase_models.corpora import load_for_training
from paraphrase_models.splits import cut_splits
from tamil_text import InputError

MRPC_HEADER = "\ufeffQuality\t#1 ID\t#2 ID\t#1 String\t#2 String\n"


def test_mrpc_as_published_with_a_training_pair_that_repeats_a_test_pair(tmp_path):
    (tmp_path / "train.tsv").write_text(
        MRPC_HEADER + "1\t1\t2\t\" It isn 't over .\tIt goes on .\n0\t3\t4\tB b .\tA a .\n", "utf-8"
    )
    (tmp_path / "test.txt").write_text(MRPC_HEADER + "0\t4\t3\tA a .\tb b\n", "utf-8")
    files = {"train": str(tmp_path / "train.tsv"), "test": str(tmp_path / "test.txt")}
    assert mark_leaks(
        load_corpus(CorpusSettings(name="mrpc", files=files, sizes={"validation": 0}, pretokenized=True))
    ).rows() == [
        ("mrpc", "1-2", "train", "\"It isn't over.", "It goes on.", 1, None),
        ("mrpc", "3-4", "train", "B b.", "A a.", 0, "repeats_test_pair"),
        ("mrpc", "4-3", "test", "A a.", "b b", 0, None),
    ]


def test_unusable_rows_are_kept_with_a_reason_and_ids_stay_distinct(tmp_path):
    (tmp_path / "own.csv").write_text(
        "ID;Question1;Question2;Is_Duplicate;split\n01;a;b;yes;dev\n01;c;d;0;dev\n3;e;f;;\n4;g;;1;\n"
    )
    pairs = load_corpus(CorpusSettings(name="own", pool=[str(tmp_path / "own.csv")]))
    assert pairs.select("id", "split", "dropped").rows() == [
        ("01", "validation", None),
        ("01~2", "validation", None),
        ("3", None, "no_label"),
        ("4", None, "empty_sentence"),
    ]


def test_a_hub_set_goes_through_datasets_and_gets_the_sizes_asked_for(tmp_path):
    rows = [(f"q{n}?", f"r{n}?", n % 2, n) for n in range(100)]
    frame = pl.DataFrame(rows, schema=["question1", "question2", "label", "idx"], orient="row")
    frame.write_parquet(tmp_path / "train.parquet")
    frame.with_columns(label=-1).write_parquet(tmp_path / "test.parquet")
    sizes = {"train": 30, "validation": 5, "test": 7}
    pairs = load_corpus(CorpusSettings(name="qqp", pool=[f"hub:{tmp_path}::train"], sizes=sizes))
    assert dict(pairs["split"].value_counts().rows()) == sizes
    assert all(row["sentence1"] == f"q{row['id']}?" for row in pairs.to_dicts())
    with pytest.raises(InputError, match="the label is '-1'"):
        load_corpus(CorpusSettings(name="qqp", pool=[f"hub:{tmp_path}::test"]))


@given(st.lists(st.integers(1, 12), min_size=40, max_size=60), st.integers(0, 9))
def test_cut_splits_share_no_sentence(candidates, seed):
    pairs = [
        (f"Q {n}?" if c % 2 else f"q {n}", f"a {n} x {c}")
        for n, count in enumerate(candidates)
        for c in range(count)
    ]
    splits = cut_splits(pairs, {"train": 1000, "validation": 24, "test": 24}, seed)
    split_of = {}
    for (_, answer), split in zip(pairs, splits, strict=True):
        assert split_of.setdefault(answer.split()[1], split) == split
    assert 12 <= splits.count("test") <= 24


def test_a_file_with_only_train_and_test_gets_validation_and_loses_its_leak(tmp_path):
    rows = "".join(f"a{n},b{n},1,train\n" for n in range(30))
    (tmp_path / "own.csv").write_text(f"s1,s2,label,split\n{rows}b0,a0,1,test\n")
    pairs = load_for_training(tmp_path / "own.csv")
    assert dict(pairs["split"].value_counts().rows()) == {"train": 27, "validation": 3, "test": 1}
    assert pairs.drop_nulls("dropped").select("sentence1", "dropped").rows() == [("a0", "repeats_test_pair")]


def test_pairs_that_are_all_linked_still_fill_every_split(tmp_path):
    (tmp_path / "chain.csv").write_text("s1,s2,label\n" + "".join(f"s{n},s{n + 1},1\n" for n in range(100)))
    pairs = load_corpus(CorpusSettings(name="own", pool=[str(tmp_path / "chain.csv")]))
    assert dict(pairs["split"].value_counts().rows()) == {"train": 80, "validation": 10, "test": 10}
