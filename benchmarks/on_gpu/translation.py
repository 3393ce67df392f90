"""Translation at NLLB-1.3B's shape, beside `generate`."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import torch
import transformers

from job import clocked
from on_gpu.inputs import LATIN, OTHER, TAMIL, save_word_tokenizer, spell
from tamil_compute.batching import token_batches
from tamil_compute.hub import ModelFiles
from tamil_compute.inference import run_batches
from tamil_mt.codec import Codec
from tamil_mt.engines import Search, batched

N_SOURCE, N_OUTPUT = 24, 32
# Of NLLB's 256,206 tokens, about as many as a multilingual vocabulary has in each script.
SCRIPTS = {LATIN: 100_000, TAMIL: 6_000, OTHER: 150_200}
METHOD = (
    f"NLLB-1.3B's shape in bf16 with random weights, {N_SOURCE} tokens to a forced {N_OUTPUT}, "
    "from ids to ids. The made-up vocabulary has 6,000 Tamil and 100,000 ASCII tokens"
)


def _engine(device: str, layers: int) -> tuple[Any, Codec, batched.TorchEngine]:
    with tempfile.TemporaryDirectory() as folder:
        words = [spell(number, letters) for letters, n in SCRIPTS.items() for number in range(n)]
        save_word_tokenizer(words, Path(folder), extra_special_tokens=["eng_Latn", "tam_Taml"])
        files = ModelFiles("random", Path(folder), "")
        codec = Codec(files)
    stack = {
        f"{side}_{name}": n
        for side in ("encoder", "decoder")
        for name, n in [("layers", layers), ("ffn_dim", 8192)]
    }
    with torch.device(device):
        model = transformers.M2M100ForConditionalGeneration(
            transformers.M2M100Config(vocab_size=256_206, **stack)
        ).eval()
    with mock.patch.object(batched, "load_whole_model", return_value=model):
        return model, codec, batched.TorchEngine(files, codec, torch.device(device), cuda_graphs=True)


def translate(
    device: str = "cuda", layers: int = 24, n_rows: int = 8192
) -> Iterator[tuple[str, dict[str, Any]]]:
    model, codec, engine = _engine(device, layers)

    def sources(language: str, n: int) -> list[list[int]]:
        first = 4 if language == "en" else 4 + SCRIPTS[LATIN]
        ids = np.random.default_rng(0).integers(first, first + 6000, (n, N_SOURCE - 2))
        return [[codec.language_ids[language], *row, 2] for row in ids.tolist()]

    def ours(rows: list[list[int]], to: str, beams: int) -> object:
        search = Search(codec.language_ids[to], beams, N_OUTPUT, min_tokens=N_OUTPUT, restricted=True)
        batches = token_batches([N_SOURCE] * len(rows), engine.batch_tokens(beams))
        return list(run_batches(lambda batch: engine.decode([rows[n] for n in batch], search), batches))

    def generate(rows: list[list[int]], to: str, beams: int, batch_size: int) -> object:
        options = {"min_new_tokens": N_OUTPUT + 1, "max_new_tokens": N_OUTPUT + 1, "num_beams": beams}
        return [
            model.generate(ids, forced_bos_token_id=codec.language_ids[to], **options).tolist()
            for ids in torch.tensor(rows, device=device).split(batch_size)
        ]

    def timed(
        how: str, run: Callable[[list[list[int]]], object], rows: list[list[int]], warm_up: int
    ) -> dict[str, Any]:
        torch.cuda.reset_peak_memory_stats()
        run(rows[:warm_up])
        seconds = clocked(lambda: run(rows))[1]
        peak_mb = torch.cuda.max_memory_allocated() // 2**20
        return {"how": how, "ours": how == "API", "seconds": seconds, "peak_mb": peak_mb}

    for beams in (4, 1):
        n, batch_size = n_rows // beams, max(1, n_rows // beams // 4)
        # At a forced length `generate` does the same work in either direction, so it runs once.
        peer = partial(generate, to="ta", beams=beams, batch_size=batch_size)
        theirs = timed(f"generate, batch {batch_size}", peer, sources("en", n), batch_size)
        for source, to, name in [("en", "ta", "Tamil"), ("ta", "en", "English")]:
            runs = [timed("API", partial(ours, to=to, beams=beams), sources(source, n), n // 2), theirs]
            result = {"title": "Translate", "method": METHOD, "target": 4, "runs": runs}
            yield f"translation/{to}{beams}", result | {"input": f"{n:,} sentences into {name}, beam {beams}"}
