"""Finds the unit, scale and index base that a title or a heading states."""

import re
from functools import lru_cache

import pycountry
import regex

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.words import fold, quoted
from manifest_studio.ingest.notation.calendar_names import month_named
from manifest_studio.ingest.notation.titles import title_key

NOT_STATED = "not stated"
"""Stands for the unit of a figure that has none, where others of its series have one."""

_POWERS = {
    0: "unit one",
    1: "ten",
    2: "hundred",
    3: "thousand millier mile milhare tausend",
    4: "tensofthousand",
    5: "hundredsofthousand",
    6: "million millone milhoe millionen",
    9: "billion milliard milliarden",
    12: "trillion",
}
_POWER_OF = {word: power for power, words in _POWERS.items() for word in words.split()}
_SCALE = (
    r"thousands?|millions?|billions?|trillions?|milliers?|milliards?|millon(es)?|miles|mil|milhares"
    r"|milh(ao|oes)|bilhoes|tausend|millionen|milliarden?|mill|mio|mrd|mln|mn|bn|mld|migliaia|mila"
    r"|milioni|miliardi|duizend|miljo\w+|miljard\w*|tusen\w*|tusind|millioner|tuhat\w*|tys|tis|bin"
    r"|ezer|millio|[십백천]?[억만]원?|[천백]원|milyon|milyar|ribu|juta|miliar|lakhs?|crores?|тыс\w*|тис\w*|млн|млрд|миллион\w*"
    r"|['’‘]?0{3}s?|1[ ,.]?000|[千万萬億亿百]+\w{0,3}"
)
_PERCENT = (
    r"[%‰]|percent(ages?)?|cent|pct|pourcent(ages?)?|porcent(ajes?|ual(es)?|agem)|percentu\w+"
    r"|percentagem|prozent|procent\w*|prosent\w*|persen\w*|yuzde|процент\w*|відсотк\w*"
)
_MONEY = (
    r"[$€£¥₹₦₱]|usd|eur|gbp|chf|cad|aud|sek|nok|dkk|pln|zl|rwf|fcfa|euros?|dollars?|dolares|pounds"
    r"|francs?|pesos?|reais|colones|balboas|kron\w+|rupees|rupiah|rand|naira|taka|yen|yuan|[元円원]|руб\w*|грн"
)
_MEASURES = (
    r"numbers?|no|count|units?|persons?|people|personnes|personas|pessoas|personen|nombre|numero"
    r"|anzahl|aantal|antal|unites?|unidades|index|indice|indices|points?|tonnes?|tons?|toneladas"
    r"|tonnen|kilotonnes|kg|kilograms?|grams?|litres?|liters?|litros|hl|ha|hectares?|hectareas"
    r"|acres|km|km2|m2|m3|mm|metres?|meters?|kwh|mwh|gwh|twh|tj|ktoe|kcal|hours?|heures|horas|t"
    r"|человек|чел|осіб|人"
)
_FILLERS = (
    r"in|en|em|de|d|of|per|par|por|pour|je|i|w|в|у|dalam|ten|us|can|r|rs|k|m|b|current|constant"
    r"|courants|constants|corrientes|constantes|prices|metric|at|a|unit|x|[-/.,:;()\[\]]"
)
_STRONG = re.compile(f"{_SCALE}|{_PERCENT}|{_MONEY}")
_UNIT_WORD = re.compile(f"{_STRONG.pattern}|{_MEASURES}")
_FILLER = re.compile(_FILLERS)
_WORD = regex.compile(r"1[ ,.]?000(?![\d,.])|['’‘]0{3}s?|[\p{L}\p{M}]+[23]?|\d+(?:[.,]\d+)?%?|\S")
_BASE = re.compile(r"\d{4}(?:[-/ ]\w{1,4})?\s*=\s*1000?(?:[.,]0)?\b")
_BEFORE_A_BASE = ("base", "index", "indice", "de")
_BRACKETED = re.compile(r"[(\[（]([^()\[\]（）]+)[)\]）]")
_IN_A_SCALE = re.compile(rf"\b(?:in|en|em) (?:{_SCALE})\b[^,.;()]*", re.I)
_CHANGE = re.compile(
    r"\b(changes?|growth|var|varia[ctz]\w+|evolution|croissance|crecimiento|crescimento|veranderung"
    r"\w*|forandring|mutatie|increase|decrease|differences?|diferencia|yoy|прирост|изменени\w)\b"
)
_RELATIVE = re.compile(
    r"\b(rates?|ratios?|shares?|proportions?|index|indice|per|taux|part|tasas?|taxas?|quote|anteil"
    r"|participacion|rank|rang|average|mean|median|deflator)\b"
)


def _words(text: str) -> list[str]:
    """Returns a text's folded words, with USD for any currency code that follows another word."""
    text = re.sub(
        r"(?<=\s)[A-Z]{3}\b", lambda code: "USD" if _is_currency(code[0]) else code[0], text
    )
    return _WORD.findall(fold(text).replace("_", " "))


def _is_currency(code: str) -> bool:
    return code not in ("ALL", "TOP", "CUP") and pycountry.currencies.get(alpha_3=code) is not None


@lru_cache(maxsize=16384)
def is_unit(text: str) -> bool:
    """Tells whether the text states a unit and nothing else."""
    if len(text) > 80:
        return False
    if (inside := _BRACKETED.fullmatch(text)) and _has_strong_word(inside[1]):
        return True
    words = [word for word in _words(_BASE.sub("index", text)) if not _FILLER.fullmatch(word)]
    if _BASE.search(text):
        words = [word for word in words if word not in _BEFORE_A_BASE and not month_named(word)]
        words.append("index")
    is_a_name = words in (["no"], ["t"], ["cent"], ["bin"], ["1000"], ["1,000"], ["000"])
    return bool(words) and all(map(_UNIT_WORD.fullmatch, words)) and not is_a_name


def has_scale(unit: str) -> bool:
    words = _words(unit)
    has_money = any(re.fullmatch(_MONEY, word) for word in words)
    is_short = has_money and bool({"m", "k", "b"} & set(words))
    return is_short or any(re.fullmatch(_SCALE, word) for word in words)


def is_percent(unit: str) -> bool:
    return any(re.fullmatch(_PERCENT, word) for word in _words(unit))


def is_an_index_base(unit: str) -> bool:
    return bool(_BASE.search(unit))


def says_change(text: str) -> bool:
    return bool(_CHANGE.search(fold(text)))


def says_relative(text: str) -> bool:
    """Tells whether it names a change, a rate or the like, which is seldom in thousands."""
    return says_change(text) or bool(_RELATIVE.search(fold(text)))


@lru_cache(maxsize=16384)
def unit_in(text: str) -> str:
    """Returns the text's own words for its unit, or nothing."""
    text = " ".join(text.replace("_", " ").split())
    if len(text) > 400:
        return ""
    if is_unit(text):
        return text[1:-1].strip() if _BRACKETED.fullmatch(text) else text
    for inside in reversed(_BRACKETED.findall(text)):
        if is_unit(inside) or _has_strong_word(inside) or _BASE.search(inside):
            return str(inside.strip())
    if match := _IN_A_SCALE.search(text):
        return match[0].strip()
    if match := _BASE.search(text):
        before = re.findall(r"[^\W\d]+", text[: match.start()])[-2:]
        while before and not all(month_named(fold(w)) or fold(w) in _BEFORE_A_BASE for w in before):
            before.pop(0)
        return " ".join([*before, match[0]])
    return _trailing_unit(text) or ("%" if _says_percent(text) else "")


def _has_strong_word(text: str) -> bool:
    words = _words(text)
    # "Under $5,000" and "1,000 or more" are classes, and "per 1,000" is a unit.
    is_a_class = any(word[0].isdigit() and not _STRONG.fullmatch(word) for word in words)
    return not is_a_class and any(_STRONG.fullmatch(word) for word in words if word[0] not in "01")


def _trailing_unit(text: str) -> str:
    for piece in re.split(r"[,;:]\s+|(?<=\w{5})\.\s+(?=[A-Z])| [-–] ", text)[:0:-1]:
        if is_unit(piece):
            return piece.rstrip(".")
    words = text.split()
    endings = (" ".join(words[start:]) for start in range(max(1, len(words) - 4), len(words)))
    unit = next((end for end in endings if is_unit(end) and _has_strong_word(end)), "")
    return "" if re.search(r"\d\s*$", text.removesuffix(unit)) else unit


def _says_percent(text: str) -> bool:
    return is_percent(re.sub(r"(?i)\d\s*(%|per ?cent)|(?<!per )\bcent\b", "", text))


def power_of_ten(text: str) -> str:
    if re.fullmatch(r"[-+]?[0-9]{1,2}(\.0)?", text):
        return str(int(float(text)))
    if (power := _POWER_OF.get(title_key(text).removesuffix("s"))) is not None:
        return str(power)
    return power_of_factor(text)


def power_of_factor(text: str) -> str:
    if not re.fullmatch("10*", digits := re.sub(r"\.0$|[ ,.]", "", text)):
        raise InputError(
            tr("the multiplier {text} is not a power of ten such as 3", text=quoted(text))
        )
    return str(len(digits) - 1)
