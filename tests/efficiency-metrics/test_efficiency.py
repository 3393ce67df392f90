import math
from itertools import pairwise

import pytest
import torch
import transformers

from efficiency_metrics import Masking, efficiency_scores, measure_model, score_models
from efficiency_metrics.cli import app
from efficiency_metrics.masking import choose_gaps
from tamil_text.streams import stream_lines
from tamilbench.sample import sample_file


@pytest.fixture(scope="module")
def lines():
    return list(stream_lines(sample_file("evaluation.txt")))[:40]


@pytest.fixture(scope="module")
def random_model(trained, tmp_path_factory):
    def save(kind="bert", auto_class=transformers.AutoModelForMaskedLM, **shape):
        folder = tmp_path_factory.mktemp(kind)
        tokenizer = transformers.AutoTokenizer.from_pretrained(trained("tlmr_model"))
        shape |= {
            "vocab_size": len(tokenizer),
            "hidden_size": 32,
            "num_attention_heads": 2,
            "num_hidden_layers": 1,
        }
        torch.manual_seed(0)
        auto_class.from_config(
            transformers.AutoConfig.for_model(kind, pad_token_id=0, **shape)
        ).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return folder

    return save


def by_metric(figures, model):
    return {figure.metric: figure for figure in figures if figure.model == model.name}


def test_table_5_of_the_paper():
    scores = efficiency_scores(
        top5=[14.12, 43.00, 51.00, 49.00, 62.00, 8.40],
        perplexity=[1.16, 1.04, 1.95, 1.62, 1.76, 1347.09],
        vocabulary=[0.72, 0.94, 1.93, 2.24, 14.76, 0.72],
        purity=[80.98, 92.40, 91.20, 93.20, 94.80, 49.00],
    )
    assert scores == pytest.approx([0.3549, 0.6482, 0.6588, 0.6727, 0.9504, 0.000021], abs=2e-4)


@pytest.mark.parametrize("n_models", [1, 2])
def test_one_model_or_a_tie_is_the_best(n_models):
    same = {name: [0.5] * n_models for name in ("top5", "purity", "vocabulary")}
    assert efficiency_scores(**same, perplexity=[9] * n_models) == pytest.approx([1] * n_models)


def test_the_same_words_are_hidden_whatever_the_tokens(lines):
    for line in lines:
        letters = [(at, at + 1) for at, sign in enumerate(line) if sign != " "]
        starts = [0, *(at for at, sign in enumerate(line) if sign == " "), len(line)]
        words = list(pairwise(starts))  # each with the space before it
        hidden = [
            [
                "".join(line[slice(*offsets[token])] for token in gap.tokens).strip()
                for gap in choose_gaps(line, offsets, Masking())
            ]
            for offsets in (letters, words)
        ]
        assert hidden[0] == hidden[1] and set(hidden[0]) <= set(line.split()) and hidden[0]


@pytest.mark.parametrize("kind", ["tlmr", "bert", "distilbert", "xlm-roberta", "albert"])
def test_counts_equal_a_plain_forward_pass(trained, random_model, lines, kind):
    folder = trained("tlmr_model") if kind == "tlmr" else random_model(kind)
    model, tokenizer = (
        transformers.AutoModelForMaskedLM.from_pretrained(folder),
        transformers.AutoTokenizer.from_pretrained(folder),
    )
    for line, counts in zip(lines[:6], measure_model(folder, lines[:6]).lines, strict=True):
        encoded = tokenizer(line, return_offsets_mapping=True)
        hidden = [
            1 + at
            for gap in choose_gaps(line, encoded["offset_mapping"][1:-1], Masking())
            for at in gap.tokens
        ]
        ids = torch.tensor(encoded["input_ids"])
        logits = model(ids.index_fill(0, torch.tensor(hidden), tokenizer.mask_token_id)[None]).logits[
            0, hidden
        ]
        nats = torch.nn.functional.cross_entropy(logits, ids[hidden], reduction="sum").item()
        assert (counts["nats"], counts["bits"]) == pytest.approx((nats, nats / math.log(2)), abs=0.15)


def test_a_line_longer_than_the_model_takes_is_measured_whole(random_model, lines):
    line = [" ".join(lines)]
    short, long = (measure_model(random_model(max_position_embeddings=n), line).lines[0] for n in (24, 512))
    assert short["tokens"] == long["tokens"] > 24


def test_the_fixed_score_stays_when_a_model_joins(trained, random_model, lines):
    good, bad = trained("tlmr_model"), random_model()
    alone, both = by_metric(score_models([good], lines), good), score_models([good, bad], lines)
    assert by_metric(both, good)["fixed_score"] == alone["fixed_score"]
    assert by_metric(both, bad)["fixed_score"].high < alone["fixed_score"].low < alone["fixed_score"].value
    assert [by_metric(both, model)["first_under_other_weights"].value for model in (good, bad)] == [1, 0]


def test_a_model_without_a_trained_head_is_not_measurable(invoke, trained, random_model):
    models = [random_model(auto_class=transformers.AutoModel), trained("translator")]
    figures = invoke(app, "score", *models, "--text", sample_file("evaluation.txt"))
    assert [(figure["value"], figure["note"][:14]) for figure in figures] == [(None, "not measurable")] * 2
