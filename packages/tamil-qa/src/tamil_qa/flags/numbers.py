"""Whether a translation keeps its source's numbers, in digits or in words."""

import re
from decimal import Decimal
from typing import NamedTuple

_DIGIT = re.compile("[0-9௦-௯]")
_NOT_PLAIN = re.compile("[௦-௯:]")
_PLAIN_DIGITS = str.maketrans("௦௧௨௩௪௫௬௭௮௯:", "0123456789.")  # the time 10:30 is often written 10.30
_SCALES = {
    r"thousand|k\b|ஆயிர": 3,
    "lakh|இ?லட்ச": 5,
    "million|mn?\\b|மில்லிய": 6,
    "crore|கோடி": 7,
    "billion|bn\\b|பில்லிய": 9,
    "trillion|டி?்?ரில்லிய": 12,
}
_NUMBER = re.compile(
    r"([0-9][0-9]*(?:,[0-9]{2,3})*(?:\.[0-9]+)?)[ -]?(?i:" + "|".join(f"({s})" for s in _SCALES) + ")?"
)
_DATE = re.compile(r"\.(?<=[0-9]\.)([0-9]+)\.(?=[0-9])")
_SPACED_THOUSANDS = re.compile(r", (?<=[0-9], )(?=[0-9]00\b)")
_ENGLISH_NUMBER_WORD = re.compile(
    r"(?i)\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twel|thir|fif|twent|fort|first"
    r"|second|nint|half|quarter|dozen|hundred|thousand|[mb]illion|decade|centur|twice|doubl|tripl|[ap]\.?m\b)"
    r"|(?-i:\b[IVX]{2,}\b|[a-z] I\b)"
)
# Stems, so that ordinals and case forms match too.
_TAMIL_WORD = {
    "1": "ஒன்|ஒரு|ஒரே|ஓர|முதல|ஒற்றை",
    "2": "இரண்|ரெண்|இரு(?![\u0b80-\u0bff])|இருவ|இரும[ுட]|இருத|இருச|ஈர|இரட்",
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


class _Number(NamedTuple):
    groups: tuple[str, ...]  # as written, without the separators
    figure: Decimal
    zeros: int  # that a scale word adds

    def matches(self, other: "_Number") -> bool:
        if self.figure.scaleb(self.zeros) == other.figure.scaleb(other.zeros):  # 2.5 million is 25 லட்சம்
            return True
        # In "5 to 10 million" one scale word serves two numbers, so one side may go without.
        same_scale = self.zeros == other.zeros or not (self.zeros and other.zeros)
        return same_scale and (self.figure == other.figure or self.groups == other.groups)


def number_changed(english: str, tamil: str) -> bool:
    if not _DIGIT.search(english) and not _DIGIT.search(tamil):
        return False
    source, target = _numbers(english), _numbers(tamil)
    lost = (str(number.figure) for number in source if not any(map(number.matches, target)))
    if any(figure not in _SPELLED or not _SPELLED[figure].search(tamil) for figure in lost):
        return True
    is_added = any(not any(map(number.matches, source)) for number in target)
    return is_added and not _ENGLISH_NUMBER_WORD.search(english)


def _numbers(text: str) -> set[_Number]:
    text = _NOT_PLAIN.sub(lambda sign: sign[0].translate(_PLAIN_DIGITS), text)
    text = _SPACED_THOUSANDS.sub(",", _DATE.sub(r" \1 ", text))
    found = set()
    for digits, *scales in _NUMBER.findall(text):
        zeros = sum(n for n, word in zip(_SCALES.values(), scales, strict=True) if word)
        found.add(_Number(tuple(re.split("[,.]", digits)), Decimal(digits.replace(",", "")), zeros))
    return {number for number in found if number.figure}
