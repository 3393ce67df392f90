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
    r"|\b(?:no|without|hardly|barely|scarcely|rarely|seldom|little|few|yet|only|wrong|false|free)\b|less\b"
    r"|\b(?:fail|lack|refus|den[yi]|declin|reject|absen|miss|avoid|prohibit|forbid|bann|stop|non|ille|irre|imposs)"
    r"|\b(?:un(?:[^di]|d[^e]|i[^tvoqf])|in(?:ab|acc|adeq|appr|cap|comp|cons|corr|eff|elig|evit|suff|val|vis))"
    r"|\bdis(?:ag|al|ap|li)"
)
TAMIL_NEGATION = (
    rf"(?:[இி]ல்லை|{_STARTS}அல்ல|(?:முடிய|கூட|கிடைய|தெரிய|இயல)ாது){_ENDS}"
    r"|மாட்ட(?:ேன்|ோம்|ார்|ான்|ாள்|ாய்|ீர்)|வேண்டாம்"
)
TAMIL_TRACE_OF_NEGATION = (
    rf"[இி]ல்ல|{_STARTS}அல்ல(?:[^த]|$)|(?:[மலதறனரவய]ல்ல|ாதா?|[மயவ]ற்று){_ENDS}|மாட்ட|வேண்டா"
    r"|ாத[ுெேீவ]|ாதத|ாதி(?:ரு|ல்)|ாம[லை]|ாவிட|[இி]ன்(?:றி|மை)|[அமயவ]ற்ற[^ிை]|மறு[தகப]|தவற|தவிர"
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
