"""Any tokenizer from a folder or the hub. Without transformers installed, it needs a `tokenizer.json`."""

from importlib.util import find_spec
from pathlib import Path

from tokenizers import Tokenizer

from tamil_text import InputError


def open_tokenizer(name: str | Path) -> Tokenizer:
    """Set up to read plain text whole: no padding, no truncation, and "[MASK]" as ordinary letters."""
    try:
        tokenizer = _load(name)
    except Exception as error:  # `tokenizers` raises the base class
        raise InputError(f"cannot get a tokenizer from {name}: {str(error).splitlines()[0]}") from None
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer


def _load(name: str | Path) -> Tokenizer:
    path = Path(name) / "tokenizer.json" if Path(name).is_dir() else Path(name)
    if path.is_file():
        return Tokenizer.from_file(str(path))
    if find_spec("transformers"):  # it also reads a bare vocab.txt, as MuRIL has
        import transformers

        return transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False).backend_tokenizer
    return Tokenizer.from_pretrained(str(name))
