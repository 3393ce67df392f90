"""Learning the BPE, and saving it so that `AutoTokenizer` loads it."""

import json
import string
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from tokenizers import (
    AddedToken,
    Regex,
    Tokenizer,
    decoders,
    models,
    normalizers,
    pre_tokenizers,
    processors,
    trainers,
)

from tamil_text.files import atomic_path, require_new_folder, write_json
from tamil_text.normalization import INVISIBLE
from tamil_text.streams import source_files
from tlmr.settings import TokenizerSettings
from tlmr.tokenizer.word_weights import weigh_words

SPECIAL_TOKENS = {
    "pad_token": "[PAD]",
    "cls_token": "[CLS]",
    "sep_token": "[SEP]",
    "unk_token": "[UNK]",  # never produced; tools expect one to be named
    "mask_token": "[MASK]",
}
_BYTES = [f"<0x{byte:02X}>" for byte in range(256)]
_ALPHABET = {chr(code) for code in range(0x0B80, 0x0C00) if unicodedata.name(chr(code), "")}
_ALPHABET |= {*string.ascii_letters, *string.digits, *string.punctuation, " "}
_WHITE_SPACE = "".join(f"\\x{{{code:x}}}" for code in range(0x3001) if chr(code).isspace())
_WORDS_SHOWN = 8_000_000


def train_tokenizer(corpus: Path | str, output: Path | str, settings: TokenizerSettings | None = None) -> int:
    """Train on what `clean_corpus` wrote, save to a new folder, and return the vocabulary's size."""
    settings, output = settings or TokenizerSettings(), Path(output)
    require_new_folder(output)
    tokenizer = learn_bpe(weigh_words(source_files(corpus), settings.max_english_share), settings.vocab_size)
    with atomic_path(output) as draft:
        draft.mkdir()
        tokenizer.save(str(draft / "tokenizer.json"))
        # DebertaV2Tokenizer would rebuild it as a Unigram model, so the generic class is named.
        config = {"tokenizer_class": "PreTrainedTokenizerFast", "model_max_length": 512}
        config |= {"model_input_names": ["input_ids", "token_type_ids", "attention_mask"]}
        write_json(
            draft / "tokenizer_config.json", config | SPECIAL_TOKENS | {"clean_up_tokenization_spaces": False}
        )
    return tokenizer.get_vocab_size()


def learn_bpe(weights: Mapping[str, float], vocab_size: int) -> Tokenizer:
    reserved = [*SPECIAL_TOKENS.values(), *_BYTES]
    alphabet = _alphabet(weights, vocab_size // 1000)
    learner = Tokenizer(models.BPE())
    learner.pre_tokenizer = _word_splitter()
    trainer = trainers.BpeTrainer(
        vocab_size=vocab_size,
        special_tokens=reserved,
        initial_alphabet=alphabet,
        limit_alphabet=len(alphabet),
        show_progress=False,
    )
    learner.train_from_iterator(_repeated(weights), trainer)
    learned = json.loads(learner.to_str())["model"]
    vocab, merges = learned["vocab"], [tuple(merge) for merge in learned["merges"]]
    return _assemble(models.BPE(vocab, merges, unk_token="[UNK]", byte_fallback=True))


def _word_splitter() -> pre_tokenizers.Split:
    # A real space marks a word's start: with Metaspace, a "▁" in the text would come back as a space.
    # "<" and "[" stand alone, so that no text can spell a byte token or a special one.
    return pre_tokenizers.Split(Regex(r" ?[<\[]| ?[^ <\[]+"), "isolated")


def _repeated(weights: Mapping[str, float]) -> Iterator[str]:
    """The trainer takes text and not counts, so each word is shown as often as it weighs."""
    scale = min(_WORDS_SHOWN, 30 * len(weights)) / sum(weights.values())
    for word, weight in weights.items():
        yield f" {word}" * max(1, round(weight * scale))


def _alphabet(weights: Mapping[str, float], n_others: int) -> list[str]:
    """Tamil, ASCII and the commonest other characters; the rest are spelled in bytes.

    The trainer could choose them, but it breaks ties differently on every run.
    """
    others: dict[str, float] = defaultdict(float)
    for word, weight in weights.items():
        for sign in set(word) - _ALPHABET:
            others[sign] += weight
    return [*_ALPHABET, *sorted(others, key=lambda sign: (-others[sign], sign))[:n_others]]


def _assemble(model: models.BPE) -> Tokenizer:
    tokenizer = Tokenizer(model)
    # The same steps as `tamil_text.normalize`, so that the saved tokenizer needs no Python of ours.
    tokenizer.normalizer = normalizers.Sequence(
        [
            normalizers.Replace(Regex(f"[{INVISIBLE}]"), ""),
            normalizers.NFC(),
            normalizers.Replace(Regex(f"[{_WHITE_SPACE}]+"), " "),
            normalizers.Strip(),
            normalizers.Prepend(" "),
        ]
    )
    tokenizer.pre_tokenizer = _word_splitter()
    tokenizer.decoder = decoders.Sequence(
        [decoders.ByteFallback(), decoders.Fuse(), decoders.Strip(" ", 1, 0)]
    )
    tokenizer.add_special_tokens([AddedToken(token, normalized=False) for token in SPECIAL_TOKENS.values()])
    tokenizer.post_processor = processors.TemplateProcessing(
        single="[CLS] $A [SEP]",
        pair="[CLS] $A [SEP] $B:1 [SEP]:1",
        special_tokens=[(token, tokenizer.token_to_id(token)) for token in ("[CLS]", "[SEP]")],
    )
    return tokenizer
