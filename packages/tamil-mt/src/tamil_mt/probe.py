"""Checking, once for each model, that a restricted vocabulary leaves its translations as they are."""

from difflib import SequenceMatcher
from statistics import fmean

from tamil_mt.codec import Codec
from tamil_mt.engines import Engine, Search
from tamil_mt.settings import Language, source_of

MIN_AGREEMENT = 0.95

# Model-written. They lean on what a restriction could break: names, acronyms, numbers and signs.
_SENTENCES: list[dict[Language, str]] = [
    {"en": en, "ta": ta}
    for en, ta in [
        ("How do I delete my WhatsApp account?", "எனது WhatsApp கணக்கை எப்படி நீக்குவது?"),
        ("NASA launched 3 satellites in 2019.", "2019 இல் நாசா 3 செயற்கைக்கோள்களை ஏவியது."),
        ("The shares rose 4.5% to $27.10.", "பங்குகள் 4.5% உயர்ந்து $27.10 ஆயின."),
        ("Is Java easier to learn than C++?", "C++ ஐ விட ஜாவா கற்பது எளிதா?"),
        ("Kavitha was born in Madurai.", "கவிதா மதுரையில் பிறந்தார்."),
        ("Which is the best book for the GATE exam?", "GATE தேர்வுக்குச் சிறந்த புத்தகம் எது?"),
        ('He said, "We will not go there."', '"நாங்கள் அங்கே போக மாட்டோம்" என்று அவர் கூறினார்.'),
        ("The train leaves at 10:30 tomorrow.", "ரயில் நாளை 10:30 மணிக்குப் புறப்படும்."),
        ("Schools were closed because of heavy rain.", "கனமழை காரணமாகப் பள்ளிகள் மூடப்பட்டன."),
        ("Should I buy an iPhone or a Samsung phone?", "நான் ஐபோன் வாங்கலாமா, சாம்சங் போன் வாங்கலாமா?"),
        ("The World Bank approved a new loan.", "உலக வங்கி புதிய கடனுக்கு ஒப்புதல் அளித்தது."),
        ("John Williams (1932) is an American composer.", "ஜான் வில்லியம்ஸ் (1932) ஓர் அமெரிக்க இசையமைப்பாளர்."),
    ]
]


def restriction_agreement(engine: Engine, codec: Codec, to: Language) -> float:
    """From 0 to 1, how alike greedy translations are with and without the restriction."""
    sources = codec.encode([sentence[source_of(to)] for sentence in _SENTENCES], source_of(to))
    whole, restricted = (
        engine.decode(sources, Search(codec.language_ids[to], beams=1, max_tokens=48, restricted=restricted))
        for restricted in (False, True)
    )
    return fmean(SequenceMatcher(None, a[0], b[0]).ratio() for a, b in zip(whole, restricted, strict=True))
