"""Judges whether a text names a place, by CLDR's countries and ISO 3166-2's regions."""

import re
from collections import defaultdict
from functools import cache, lru_cache

import pycountry
from babel import Locale

from manifest_server.common.words import fold
from manifest_studio.ingest.notation.calendar_names import LANGUAGES
from manifest_studio.ingest.notation.totals import is_total

_KINDS_OF_PLACE = re.compile(
    r"\b(regi[oa]+n?(e|es|s|i|en|er)?|regioes|provin[csz]\w*|count(y|ies)|districts?|distritos?"
    r"|municip\w+|departe?a?ments?|departamentos?|entidad(es)? federativas?|unidade da federacao"
    r"|states?|estados|territor\w+|geogra\w+|governorates?|gouvernorats?|prefectures?|c[ao]nton\w*"
    r"|kanton\w*|kreise?|lander|bundesland\w*|gemeinden?|gemeenten?|kommun(e|er)?|comunas?|communes?"
    r"|comunidad(es)?|cit(y|ies)|ciudad(es)?|villes?|oblasts?|wilayas?|wojewodztw\w+|fylker?|lan"
    r"|omrade|maakunta|kabupaten|council areas?|local authorit\w+|countr(y|ies)|pais(es)?|pays"
    r"|регион\w*|регіон\w*|терр?итор\w+|kraje?|okres|zupanij\w+|apskrit\w+|maakond|megye|judete?|област\w+|район\w*|округ\w*|субъект\w*)\b|地区|地域|都道府県|[省市県]$"
)
_COMPASS = re.compile(
    r"((north|south)[- ]?)?(east|west)(ern)?|(north|south)(ern)?|cent(er|re|ro|ral)|coast"
    r"|(nor[dt]?|su[dlr])[- ]?(e|o?u?este?|ost)?|o?u?este?|(nord|sud|ost|west)(en|land)"
)
_ALSO_EVERYDAY_WORDS = (
    "capital",
    "delta",
    "interior",
    "lakes",
    "male",
    "oriental",
    "unity",
    "valle",
)
_FEWEST_CODES = 5
_WHOLE_COUNTRY = re.compile(
    r"(total )?(nacional|national|(del? )?pais|country|(du )?pays)|(national|country) total"
    r"|(whole|entire) country|country as a whole|nationwide|national level"
    r"|(ensemble du|tout le) pays|pays entier|(ensemble|niveau) national"
    r"|(todo el|conjunto del) pais|(conjunto|nivel) nacional|hele landet|riket|koko maa"
)


def short_name(text: str) -> str:
    """Returns a place's name without a code before it, a remark after it or the word
    for its kind."""
    name = re.sub(r"^[\W\d_]+|\(.*|[\W\d]+$", "", fold(text))
    short = re.sub(r"^(de|del|of|du|do|da) ", "", _KINDS_OF_PLACE.sub("", name).strip())
    return " ".join(re.findall(r"\w+", short or name))


@cache
def _countries() -> frozenset[str]:
    names = [name for code in LANGUAGES for name in Locale.parse(code).territories.values()]
    return frozenset(map(short_name, [*names, *(country.name for country in pycountry.countries)]))


@cache
def _regions() -> frozenset[str]:
    names = (
        name for region in pycountry.subdivisions for name in re.split(r"[\[\],/]", region.name)
    )
    return frozenset(
        name
        for name in map(short_name, names)
        if len(name) > 2 and not _KINDS_OF_PLACE.fullmatch(name)
    ) - set(_ALSO_EVERYDAY_WORDS)


@lru_cache(maxsize=16384)
def is_region(text: str) -> bool:
    """Tells whether it is a listed part of some country, and no country itself."""
    name = short_name(text)
    return name in _regions() and name not in _countries() and not _COMPASS.fullmatch(name)


@lru_cache(maxsize=16384)
def is_place(text: str) -> bool:
    if len(text) > 60:
        return False
    name, folded = short_name(text), fold(text)
    is_called_so = names_a_kind_of_place(text) and len(folded.split()) < 4 and name != folded
    is_listed = name in _regions() or is_a_whole_country(text)
    return bool(name and (is_listed or is_called_so or _COMPASS.fullmatch(name)))


def says_whole_country(text: str) -> bool:
    """Tells whether it is a word such as "National", which names no country in particular."""
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"^[\W\d_]+", "", fold(text))))
    return bool(_WHOLE_COUNTRY.fullmatch(words.removeprefix("the ")))


def is_a_whole_country(text: str) -> bool:
    return says_whole_country(text) or short_name(text) in _countries()


@lru_cache(maxsize=16384)
def is_only_a_country(text: str) -> bool:
    """Tells whether it names a country and, unlike Georgia, no region."""
    return short_name(text) in _countries() and short_name(text) not in _regions()


def names_a_kind_of_place(text: str) -> bool:
    """Tells whether it has a word such as province, as a column's or a table's title may."""
    return bool(_KINDS_OF_PLACE.search(fold(text).replace("_", " ")))


def announces_places(title: str) -> bool:
    """Tells whether it says that a table is by region, by province or the like."""
    after = re.split(r"\b(?:by|por|par|per|nach|segun|efter|naar|menurut|по) ", fold(title))[1:]
    return any(_KINDS_OF_PLACE.search(" ".join(words.split()[:5])) for words in after)


def share_of_places(texts: list[str]) -> float:
    """Returns the share of the first texts that name places, leaving aside any total."""
    names = [text for text in texts[:300] if not is_total(text)]
    codes = {name for name in names if re.fullmatch("[A-Z]{2,3}", name)}
    coded = (
        max(len(codes & listed) for listed in _code_lists()) if len(codes) > _FEWEST_CODES else 0
    )
    if coded <= len(codes) * 0.8:
        coded = 0
    return max(sum(map(is_place, names)), coded) / max(len(names), 1)


@cache
def _code_lists() -> list[set[str]]:
    """Returns the codes of the countries, and those of each country's regions."""
    lists: dict[str, set[str]] = defaultdict(set)
    for region in pycountry.subdivisions:
        lists[region.country_code].add(region.code.partition("-")[2])
    countries = {
        code for country in pycountry.countries for code in (country.alpha_2, country.alpha_3)
    }
    return [countries, *lists.values()]
