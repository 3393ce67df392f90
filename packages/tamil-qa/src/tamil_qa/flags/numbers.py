"""Whether a translation keeps its source's numbers, in digits or in words."""

import re

_DIGIT = re.compile("[0-9௦-௯]")
_NUMBER = re.compile(r"[0-9௦-௯]\d*(?:,\d{2,3})*(?:\.\d+)?")
_PLAIN_DIGITS = str.maketrans("௦௧௨௩௪௫௬௭௮௯", "0123456789", ",")
_SCALE = re.compile(r"(?i)illion|lakh|crore|thousand|\dk\b|ட்ச|கோடி|யிர|ல்லியன")
_ENGLISH_NUMBER_WORD = re.compile(
    r"(?i)\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twel|thir|fif|twent|fort|first"
    r"|second|nint|half|quarter|dozen|hundred|thousand|[mb]illion|decade|centur|twice|doubl|tripl|[ap]\.?m\b)"
    r"|(?-i:\b[IVX]{2,}\b|[a-z] I\b)"
)
# Stems, so that ordinals and case forms match too.
_TAMIL_WORD = {
    "1": "ஒன்|ஒரு|ஒரே|ஓர|முதல|ஒற்றை",
    "2": "இரண்|ரெண்|இரு|ஈர|இரட்",
    "3": "மூன்|மூவ|மும்|முக்",
    "4": "நான்க|நால",
    "5": "ஐந்|ஐவ",
    "6": "ஆற|அறு",
    "7": "ஏழ",
    "8": "எட்ட",
    "9": "ஒன்ப",
    "10": "பத்த",
    "11": "பதினொ|பதினோ",
    "12": "பன்னிர|பன்னெர|பனிர",
    "13": "பதின்மூ|பதிமூ",
    "14": "பதினா",
    "15": "பதினை",
    "16": "பதினாற",
    "17": "பதினேழ",
    "18": "பதினெட்",
    "19": "பத்தொன்",
    "20": "இருப",
    "30": "முப்ப",
    "40": "நாற்ப",
    "50": "ஐம்ப",
    "60": "அறுப",
    "70": "எழுப",
    "80": "எண்ப",
    "90": "தொண்ணூ",
    "100": "நூற",
    "1000": "ஆயிர",
}
_SPELLED = {number: re.compile(f"(?<![\u0b80-\u0bff])(?:{stems})") for number, stems in _TAMIL_WORD.items()}


def number_changed(english: str, tamil: str) -> bool:
    if not _DIGIT.search(english) and not _DIGIT.search(tamil):
        return False
    source, target = _numbers(english), _numbers(tamil)
    lost, added = source - target, target - source
    if not lost and not added:
        return False
    if _parts(english) == _parts(tamil):  # other separators, or a space after one
        return False
    if _SCALE.search(tamil):  # 2.5 million is 25 லட்சம்
        lost, added = (
            {n for n in ours if _figures(n) not in map(_figures, theirs)}
            for ours, theirs in [(lost, added), (added, lost)]
        )
    if any(n not in _SPELLED or not _SPELLED[n].search(tamil) for n in lost):
        return True
    return bool(added) and not _ENGLISH_NUMBER_WORD.search(english)


def _numbers(text: str) -> set[str]:
    """In one spelling: ௧,௫௦௦ is 1500, and the time 10:30 is 10.3."""
    found = (number.translate(_PLAIN_DIGITS) for number in _NUMBER.findall(text.replace(":", ".")))
    return {(n.rstrip("0").rstrip(".") if "." in n else n).lstrip("0") for n in found} - {""}


def _parts(text: str) -> list[str]:
    return sorted(re.findall(r"\d+", text))


def _figures(number: str) -> str:
    return number.replace(".", "").strip("0")
