"""Negation, questions and stray English, as patterns for Polars' regular expressions."""

_STARTS, _ENDS = r"(?:^|\P{Tamil})", r"(?:\P{Tamil}|$)"  # a Tamil word


def _english(pattern: str) -> str:
    # A Unicode word boundary would make the engine ten times slower on text that is not ASCII.
    return pattern.replace(r"\b", r"(?-u:\b)")


# A flag needs a plain negation on one side and no trace of one on the other.
ENGLISH_NEGATION = _english(
    r"(?i)\b(?:not|never|cannot|neither|nor|nobody|nothing|none|nowhere|no +[a-z]+)\b|n['’]t\b"
    r"|\b(?:do|does|did|is|ca|wo)nt\b"
)
ENGLISH_IDIOM_WITH_NOT = _english(
    r"(?i)\bnot (?:only|just|until)\b|\bor not\b|\bno (?:matter|doubt|sooner|later)\b"
)
ENGLISH_TRACE_OF_NEGATION = ENGLISH_NEGATION + _english(
    r"|\b(?:no|without|hardly|barely|scarcely|rarely|seldom|little|few|wrong|false|free)\b|less\b"
    r"|\b(?:fail|lack|refus|den[yi]|declin|reject|absen|missing|avoid|prohibit|forbid|bann|non|ille|irre|imposs)"
    r"|\b(?:un(?:[a-ce-hj-su-z]|t[^i]|d[^e]|i[^tvoqf])|in(?:ab|acc|adeq|appr|cap|comp|cons|corr|eff|elig|evit|suff|val|vis))"
    r"|\b(?:dis(?:ag|al|ap|li|adv)|in(?:exp|freq|formal\b|dep|act|dir)|remember|prevent|except|weak|limited)"
    r"|\b(?:rather than|far from|fewer|trouble|regardless|ignor|neglect|deprive|short of|shortage)"
)
# Words that only look negative: and, protect, month, -ist, million, home, of those, again, not only.
TAMIL_FALSE_NEGATION = (
    rf"{_STARTS}(?:மற்ற|பாதுக|மாத|வாத|யாத|காத|இல்ல[மதங]|இயற்ற|அயற்|மறுப[டக]|இன்றியமையா)"
    r"|(?:கர|விர|மை|ர்ப்ப|ழு|இன|மத)வாத|ில்லிய|[அஇயம]வற்ற|[யவ]வற்ற|ன்றவற்ற|மட்டும(?:ல்ல|ின்றி|ன்றி)\p{Tamil}*|காணாமல்"
)
TAMIL_NEGATION = (
    rf"(?:[இி]ல்லை\p{{Tamil}}*|(?:{_STARTS}அ|[மதற])ல்ல|ாது|ாதே|ாத|ாமல்){_ENDS}"
    r"|மாட்ட(?:ேன்|ோம்|ார்|ான்|ாள்|ாய்|ீர்)|வேண்டாம்|ாதீர்|ாதத(?:ால்|ற்க)|ாதவ(?:ர்|ை)|ாவிட்டா|ாதென்|ாதிரு|ாமல[ோேு]"
)
TAMIL_TRACE_OF_NEGATION = (
    rf"[இி]ல்ல|{_STARTS}அல்ல(?:[^த]|$)|(?:[மலதறனரவய]ல்ல|ாதா?){_ENDS}|மாட்ட|வேண்டா"
    r"|ாத[ுெேீவத]|ாதிரு|ாம[லை]|ாவிட|[இி]ன்(?:றி|மை)|[அமயவ]ற்ற|மறு[தகப]|தவற|தவிர"
)
TAMIL_QUESTION_WORD = rf"எ(?:ன்ன|ப்|வ|ந்த|ங்|த|ம்|ன்றைக்)|{_STARTS}(?:ஏன்|ஏத|யார|யாது|யாவ)|[ாோ]{_ENDS}|ென்ன|தானே|ாமே"

# Quoted and bracketed English is a gloss or a title, and capitalised words are names.
ASIDE = r'\([^)]*\)|"[^"]*"|“[^”]*”'
ENGLISH_RUN = _english(
    r"\b[a-z]+[,.]? [A-Za-z][A-Za-z'-]*[,.]? [a-z]+\b"
    r"|[A-Za-z] [a-z]{2,},? [a-z]{2,}\b|\b[a-z]{2,} [a-z]{2,} [A-Z]"
)
ORDINARY_ENGLISH_WORD = _english(r"\b[a-z]{2}|^[A-Z][a-z]+[.!?]")
OTHER_SCRIPT = r"[\p{L}\p{M}--[\p{Tamil}\p{Latin}\p{Common}\p{Inherited}]]"
