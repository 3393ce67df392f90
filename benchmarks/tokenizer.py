"""Our tokenizer beside a plain BPE of the same size from the same text: does a shorter text cost bits?

uv run python benchmarks/tokenizer.py CLEAN_CORPUS TOKENIZER TAMIL_TEST_SET

The language model is a Kneser-Ney trigram model, trained alike for both on every fourth line of the corpus.
"""

from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl
import tokenizers
import typer

from tamil_text import normalize
from tamil_text.streams import in_blocks, stream_lines
from tamil_text.tables import read_table
from timing import show
from tlmr.tokenizer.loading import open_tokenizer

DISCOUNT = 0.85
BOUNDARY = 0


def plain_bpe(corpus: Path, vocab_size: int) -> tokenizers.Tokenizer:
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE(unk_token="<unk>"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=vocab_size, special_tokens=["<s>", "<unk>"], show_progress=False
    )
    tokenizer.train_from_iterator(stream_lines(corpus), trainer)
    return tokenizer


def trigrams(tokenizer: tokenizers.Tokenizer, blocks: list[list[str]]) -> pl.DataFrame:
    encodings = (
        one for block in blocks for one in tokenizer.encode_batch_fast(block, add_special_tokens=False)
    )
    ids = np.fromiter((i for one in encodings for i in (*one.ids, BOUNDARY)), np.int32)
    return pl.DataFrame({"a": np.roll(ids, 2), "b": np.roll(ids, 1), "c": ids})


def total_bits(training: pl.DataFrame, test: pl.DataFrame, vocab_size: int) -> float:
    counts, levels = training, []
    for names in (["a", "b", "c"], ["b", "c"], ["c"]):
        counts = counts.group_by(names).len("n")  # below the top level, a count of distinct contexts
        levels.append((names, counts))
    probability = np.full(test.height, 1 / vocab_size)
    for names, counts in reversed(levels):
        context = [*names[:-1], "all"]
        counts = counts.with_columns(all=0)
        totals = counts.group_by(context).agg(total=pl.col("n").sum(), kinds=pl.len())
        found = test.with_columns(all=0).join(counts, [*context, "c"], "left", maintain_order="left")
        found = found.join(totals, context, "left", maintain_order="left").fill_null(0)
        n, total, kinds = (found[name].to_numpy().astype(float) for name in ("n", "total", "kinds"))
        mixed = ((n - DISCOUNT).clip(0) + DISCOUNT * kinds * probability) / total.clip(1)
        probability = np.where(total > 0, mixed, probability)
    return float(-np.log2(probability).sum())


def main(corpus: Path, tokenizer: Path, test_set: Path) -> None:
    test = [normalize(text) for text in read_table(test_set, ["ta"]).texts("ta")]
    blocks = list(in_blocks(islice(stream_lines(corpus), 0, None, 4)))
    ours = open_tokenizer(tokenizer)
    rows = []
    for name, one in [("tlmr", ours), ("plain BPE", plain_bpe(corpus, ours.get_vocab_size()))]:
        held_out = trigrams(one, [test])
        bits = total_bits(trigrams(one, blocks), held_out, one.get_vocab_size())
        tokens_a_word = (held_out.height - len(test)) / len(" ".join(test).split())
        rows.append(
            {
                "tokenizer": name,
                "tokens a word": tokens_a_word,
                "bits a character": bits / len(" ".join(test)),
            }
        )
    show(test_set.name, rows)


if __name__ == "__main__":
    typer.run(main)
