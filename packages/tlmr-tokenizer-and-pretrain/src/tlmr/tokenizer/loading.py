"""Any `tokenizer.json`, from a folder or the hub, without transformers."""

from pathlib import Path

from tokenizers import Tokenizer

from tamil_text import InputError


def open_tokenizer(name: str | Path) -> Tokenizer:
    """Set up to read plain text whole: no padding, no truncation, and "[MASK]" as ordinary letters."""
    path = Path(name) / "tokenizer.json" if Path(name).is_dir() else Path(name)
    try:
        tokenizer = (
            Tokenizer.from_file(str(path)) if Path(name).exists() else Tokenizer.from_pretrained(str(name))
        )
    except Exception as error:  # `tokenizers` raises the base class
        raise InputError(f"cannot get a tokenizer.json from {name}: {str(error).splitlines()[0]}") from None
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer
