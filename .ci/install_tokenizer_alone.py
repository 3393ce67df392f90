"""The tokenizer's promise: from its wheels, with no torch or Dagster, it is small and it trains."""

import subprocess
import tempfile
from pathlib import Path

from uv import find_uv_bin

from tamilbench.sample import sample_file

MAX_MEGABYTES = 150

with tempfile.TemporaryDirectory() as scratch:
    uv, wheels, environment = find_uv_bin(), Path(scratch, "wheels"), Path(scratch, "environment")
    for package in ("tamil-text", "tlmr-tokenizer-and-pretrain"):
        subprocess.run([uv, "build", "--quiet", "--wheel", "--package", package, "-o", wheels], check=True)
    subprocess.run([uv, "venv", "--quiet", environment], check=True)
    subprocess.run(
        [uv, "pip", "install", "--quiet", "--python", environment, *wheels.glob("*.whl")], check=True
    )
    megabytes = sum(path.lstat().st_size for path in (environment / "lib").rglob("*")) / 1e6
    tokenizer = [environment / "bin" / "tlmr", "tokenizer"]
    subprocess.run([*tokenizer, "train", sample_file("parallel.tsv"), "-o", "out"], check=True, cwd=scratch)
    subprocess.run(
        [*tokenizer, "compare", "out", "--text", sample_file("evaluation.txt")], check=True, cwd=scratch
    )
    print(f"The tokenizer's environment takes {megabytes:.0f} MB.")
    if megabytes >= MAX_MEGABYTES:
        raise SystemExit(f"that is over {MAX_MEGABYTES} MB")
