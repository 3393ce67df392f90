"""Which tokens a translation can need. Most of NLLB's belong to 198 other languages."""

from collections.abc import Iterable, Mapping

import regex

from tamil_mt.codec import Codec

_NO_SCRIPT = regex.compile(r"[\x00-\x40\x5b-\x60\x7b-\xbf×÷\p{Sc}\u2010-\u2027]*")
_TAMIL = regex.compile(r"\p{Tamil}")
# Enough to spell any name or acronym, even one that the source does not hold.
_SPELLING = regex.compile(r"\p{Latin}|[A-Za-z]{2}|[A-Z]{3}")


def output_rules(codec: Codec) -> dict[int, list[int]]:
    """For a source token, the output tokens that it allows.

    A source's language token allows the other language's script. Every other token allows itself,
    so names pass as they are. Nothing but the text being translated is ever consulted.
    """
    bare = {number: token.replace("▁", "") for number, token in codec.tokens.items()}
    bare = {number: text for number, text in bare.items() if number not in codec.special_ids}
    shared = {n for n, text in bare.items() if _NO_SCRIPT.fullmatch(text) or _SPELLING.fullmatch(text)}
    shared |= {codec.end_id, codec.unknown_id}
    tamil = {number for number, text in bare.items() if _TAMIL.search(text)}
    english = {number for number, text in bare.items() if text.isascii()}
    rules = {}
    for number, text in bare.items():
        if number not in tamil:
            # After a quotation mark or a bracket, a name loses its word-start mark.
            rules[number] = sorted({number} | {codec.ids.get(form, number) for form in (text, "▁" + text)})
    to_tamil, to_english = codec.language_ids["ta"], codec.language_ids["en"]
    rules[to_english] = sorted(shared | tamil | {to_tamil})
    rules[to_tamil] = sorted(shared | english | {to_english})
    return rules


def allowed_outputs(rules: Mapping[int, list[int]], sources: Iterable[Iterable[int]]) -> list[int]:
    present = {number for source in sources for number in source}
    return sorted({allowed for number in present for allowed in rules.get(number, ())})
