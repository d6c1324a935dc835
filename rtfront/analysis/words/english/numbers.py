"""The ways to read a number aloud. The sound decides among them."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

NUMBER = (
    r"(?P<currency>[$£€¥])?(?P<whole>[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)"
    r"(?:(?P<mark>[.:])(?P<fraction>[0-9]+))?(?:(?P<ending>st|nd|rd|th|'?s)(?![a-z]))?"
)
_CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro", "¥": "yen"}
_ROMAN = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_YEARS = range(1100, 2100)
_LONGEST = 15  # digits. More are read one by one.


def readings(number: re.Match[str]) -> list[str]:
    """Each is words with spaces between them."""
    currency, written, mark, fraction, ending = number.group(
        "currency", "whole", "mark", "fraction", "ending"
    )
    whole = written.replace(",", "")
    if ending in ("st", "nd", "rd", "th") and len(whole) <= _LONGEST:
        return [_spell(whole, "ordinal")]
    ways = _whole(whole, in_parts="," not in written and not currency)
    if currency:
        unit = _CURRENCIES[currency] + "s" * (whole != "1" and currency != "¥")
        if not (fraction and int(fraction[:_LONGEST])):
            return [f"{way} {unit}" for way in ways] + ways[:1]  # as in "$5 million"
        if len(fraction) == 2:
            cents = _spell(fraction)
            return [
                f"{ways[0]} {rest}"
                for rest in (cents, f"{unit} {cents}", f"{unit} and {cents} cents")
            ]
        amounts = [f"{ways[0]} point {digits}" for digits in _digits(fraction)]
        return [f"{amount} {unit}" for amount in amounts] + amounts
    if mark == ":":
        if not fraction.strip("0"):
            return [_spell(whole), f"{_spell(whole)} o'clock", f"{_spell(whole)} hundred"]
        return [f"{_spell(whole)} {minutes}" for minutes in _whole(fraction, in_parts=False)]
    if mark:
        before = [ways[0], ""] if whole == "0" else ways[:1]
        return [f"{way} point {digits}" for way in before for digits in _digits(fraction)]
    return [re.sub("y$", "ie", way) + "s" for way in ways] if ending else ways


def from_roman(word: str) -> int:
    """From II to XXXIX, as for kings and wars. It is 0 for any other word."""
    ones = word.lstrip("X")
    tens = len(word) - len(ones)
    return 10 * tens + _ROMAN.index(ones) if len(word) > 1 and tens < 4 and ones in _ROMAN else 0


def _whole(digits: str, in_parts: bool) -> list[str]:
    if len(digits) > _LONGEST or digits.startswith("0"):
        return _digits(digits)
    ways = [_spell(digits), _spell(digits, "cardinal-verbose")]
    ways += [re.sub("^one ", "a ", way) for way in ways]
    if in_parts and len(digits) in (3, 4):  # a year, or a room
        ends = ["hundred"] if digits.endswith("00") else _whole(digits[-2:], in_parts=False)
        parts = [f"{_spell(digits[:-2])} {end}" for end in ends if "zero" not in end]
        ways = parts + ways if int(digits) in _YEARS else ways + parts
    if in_parts and len(digits) > 2:
        ways += _digits(digits)
    if in_parts and len(digits) <= 2 and int(digits) <= 31:  # as in "May 5"
        ways.append(_spell(digits, "ordinal"))
    return list(dict.fromkeys(ways))


def _digits(digits: str) -> list[str]:
    way = " ".join(map(_spell, digits))
    return list(dict.fromkeys([way, way.replace("zero", "oh")]))


def _spell(digits: str, style: str = "cardinal") -> str:
    if len(digits) > _LONGEST:
        return _digits(digits)[0]
    text = _engine().format_number(int(digits), ruleset_names=[f"spellout-{style}"]).text
    return " ".join(re.findall("[a-z]+", text))


@cache
def _engine() -> "RbnfEngine":
    from unicode_rbnf import RbnfEngine  # most texts have no numbers

    return RbnfEngine.for_language("en")
