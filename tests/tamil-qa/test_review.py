import datasets
import openpyxl
import polars as pl
import pytest

from tamil_qa.cli import app
from tamil_qa.review.ratings import krippendorff_alpha, summarize_ratings
from tamil_qa.review.store import import_workbooks, read_reviews
from tamil_text import InputError
from tamil_text.tables import read_table, write_table

COLUMNS = ["--source", "a,b", "--target", "a_ta,b_ta"]


@pytest.fixture
def pairs_file(tmp_path):
    rows = [(f"=First {n}", f"முதல் {n}", f"Second {n}", f"இரண்டாம் {n}", n % 2) for n in range(20)]
    write_table(
        pl.DataFrame(rows, schema=["a", "a_ta", "b", "b_ta", "label"], orient="row"), tmp_path / "pairs.csv"
    )
    return tmp_path / "pairs.csv"


@pytest.fixture
def workbooks(invoke, pairs_file, tmp_path):
    invoke(app, "review", "export", pairs_file, *COLUMNS, "--raters", "one,two", "-o", tmp_path / "out")
    return sorted((tmp_path / "out").iterdir())


def edit(path, change):
    """Applies `change` to the rows as dictionaries, and saves them in reverse order."""
    workbook = openpyxl.load_workbook(path)
    header, *body = workbook["Ratings"].iter_rows()
    rows = [{name.value: cell.value for name, cell in zip(header, cells, strict=True)} for cells in body]
    for cells, row in zip(body, reversed([row | change(row) for row in rows]), strict=True):
        for cell, value in zip(cells, row.values(), strict=True):
            cell.value = value
            cell.data_type = "s" if isinstance(value, str) else "n"
    workbook.save(path)


def test_workbooks_are_blind_shuffled_overlapping_and_checked(workbooks):
    first, second = (read_table(path, ["Item"]) for path in workbooks)
    assert len(set(first.texts("Item")) & set(second.texts("Item"))) == 4
    assert len(set(first.texts("Item")) | set(second.texts("Item"))) == 20
    numbers = [int(text.split()[1]) for text in first.texts("English 1")]
    assert numbers != sorted(numbers) and not first.find("label", "quality", "source")
    sheet = openpyxl.load_workbook(workbooks[0])["Ratings"]
    assert sheet["C2"].data_type == "s"
    (check, *_) = sheet.data_validations.dataValidation
    assert (check.formula1, check.formula2) == ("0", "100")


def test_partly_filled_and_sorted_workbooks_come_back(invoke, workbooks, tmp_path):
    for path in workbooks:
        edit(path, lambda row: {"Fluency 1": int(row["Tamil 1"].split()[1]), "Adequacy 2": "87,5"})
    as_csv = tmp_path / "download.csv"
    write_table(read_table(workbooks[1], ["Item"]).frame, as_csv)
    for files in ([workbooks[0], as_csv], workbooks):  # the second time adds nothing
        done = invoke(app, "review", "import", *files, "--into", tmp_path / "reviews")
        figures = {(f["metric"], f["part"]): (f["value"], f["n"]) for f in done["figures"]}
        assert figures["fluency", "sentence 1"] == (9.5, 20) and figures["fluency_alpha", "sentence 1"] == (
            1,
            4,
        )
        assert figures["adequacy", "sentence 2"] == (87.5, 20) and figures["similarity", ""] == (None, 0)
    assert read_reviews(tmp_path / "reviews").height == 24


@pytest.mark.parametrize(
    "change, message",
    [
        ({"Fluency 1": 101}, "scores run from 0 to 100"),
        ({"Similarity": "good"}, "not a number"),
        ({"Fluency 1": 5, "Tamil 2": "வேறு"}, "not what was exported"),
        ({"Corrected 1": "ok"}, "must be a whole Tamil sentence"),
    ],
)
def test_a_faulty_workbook_is_named_and_nothing_is_imported(workbooks, tmp_path, change, message):
    edit(workbooks[0], lambda row: {"Fluency 1": 50})
    edit(workbooks[1], lambda row: change)
    with pytest.raises(InputError, match=f"{workbooks[1].name}, row 2: .*{message}"):
        import_workbooks(workbooks, tmp_path / "reviews")
    assert read_reviews(tmp_path / "reviews").is_empty()


def test_a_correction_outlives_new_translations_and_other_raters(invoke, workbooks, pairs_file, tmp_path):
    shared = min(
        set.intersection(*(set(read_table(path, ["Item"]).texts("English 2")) for path in workbooks))
    )
    for path, text in [(workbooks[0], "திருத்தம்"), (workbooks[1], "வேறு திருத்தம்"), (workbooks[0], None)]:
        edit(
            path,
            lambda row, text=text: {
                "Corrected 2": text if row["English 2"] == shared else None,
                "Similarity": 1,
            },
        )
        done = invoke(app, "review", "import", path, "--into", tmp_path / "reviews")
    assert done["disputed"] == [{"english": shared, "rater": "one", "disputed_by": ["two"]}]
    write_table(
        read_table(pairs_file, ["a"]).frame.with_columns(b_ta=pl.lit("புதிய மொழிபெயர்ப்பு")),
        tmp_path / "new.csv",
    )
    invoke(
        app,
        "review",
        "apply",
        tmp_path / "new.csv",
        *COLUMNS,
        "--from",
        tmp_path / "reviews",
        "-o",
        tmp_path / "final.csv",
    )
    final = read_table(tmp_path / "final.csv", ["b"]).frame.filter(pl.col("b_ta_corrected_by") != "")
    assert final.select("b", "b_ta_reviewed", "b_ta_corrected_by").rows() == [(shared, "திருத்தம்", "one")]


def test_a_rater_can_go_back_to_an_earlier_score(workbooks, tmp_path):
    for score in (80, 20, 80):
        edit(workbooks[0], lambda row, score=score: {"Fluency 1": score})
        import_workbooks(workbooks[:1], tmp_path / "reviews")
        assert summarize_ratings(read_reviews(tmp_path / "reviews"))[0].value == score


@pytest.mark.parametrize(
    "last_row, message", [("c,இ,d,,1,test", "lacks a label or a"), ("b,ஆ,a,அ,1,test", "repeats a pair")]
)
def test_a_faulty_file_is_not_released(invoke, tmp_path, last_row, message):
    (tmp_path / "in.csv").write_text(f"a,a_ta,b,b_ta,label,split\na,அ,b,ஆ,1,train\n{last_row}", "utf-8")
    with pytest.raises(InputError, match=message):
        invoke(app, "release", tmp_path / "in.csv", *COLUMNS, "-o", tmp_path / "v1")


def test_ratings_of_other_translations_do_not_count(workbooks, tmp_path):
    edit(workbooks[0], lambda row: {"Fluency 1": 50})
    import_workbooks(workbooks[:1], tmp_path / "reviews")
    reviews = read_reviews(tmp_path / "reviews")
    assert summarize_ratings(reviews, reviews)[0].value == 50
    stale = summarize_ratings(reviews, reviews.with_columns(tamil1=pl.lit("புதியது")))[0]
    assert (stale.value, stale.note) == (None, "no ratings of these translations")


def test_alpha_on_krippendorffs_worked_example():
    items = [
        [1, 1, 1],
        [2, 2, 3, 2],
        [3] * 4,
        [3] * 4,
        [2] * 4,
        [1, 2, 3, 4],
        [4] * 4,
        [1, 1, 2, 1],
        [2] * 4,
        [5] * 3,
        [1, 1],
        [3],
    ]
    assert krippendorff_alpha(items) == pytest.approx(0.849, abs=5e-4)
    assert krippendorff_alpha([[5, 5], [5]]) is None


def test_a_release_opens_in_datasets_and_is_never_overwritten(invoke, pairs_file, tmp_path):
    command = ["release", pairs_file, *COLUMNS, "--licence", "CC0", "-o", tmp_path / "v1"]
    invoke(app, *command)
    first = datasets.load_dataset(str(tmp_path / "v1"), cache_dir=tmp_path / "cache")["train"][0]
    assert (first["sentence1"], first["english1"], first["label"]) == ("முதல் 0", "=First 0", 0)
    assert "CC0" in (tmp_path / "v1" / "README.md").read_text("utf-8")
    with pytest.raises(InputError, match="already exists"):
        invoke(app, *command)
