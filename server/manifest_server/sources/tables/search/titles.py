"""Weighs the words of a series' name by how much each narrows what the series is about."""

import re
from collections.abc import Iterator

from manifest_server.sources.tables.search.languages import terms_of

Title = dict[str, float]
"""The terms of a name or keyword in their order, each with how much it narrows the series."""

GENERAL_TERMS = frozenset(
    terms_of(
        """all amount annual any average compare count country crude current data estimate figure
        find general give historical index indicator last latest level list many monthly most
        national now number overall past people per percent percentage person please prevalence
        proportion quarterly rate ratio recent sector series share since size statistic stock today
        total trend using value who year yearly
        annuel annuelle chiffre combien dernier derniere donnee ensemble indicateur indice moyen
        moyenne niveau nombre part pays personne pourcentage secteur statistique taux tous totale
        toutes valeur
        anual cantidad cifra cuanta cuanto dato estadistica indicador nivel numero pais persona
        porcentaje promedio proporcion tasa todas todos ultimo valor"""
    )
)
"""These words say how something is measured, or nothing at all, and not what is measured."""

_GROUP_TERMS = frozenset(
    terms_of(
        """boys female girls male men rural urban women young youth poorest richest
        femmes filles garcons hommes jeunes urbain urbaine rurale
        femenina hombres jovenes juvenil masculina mujeres urbana urbano"""
    )
)
_AGE_TERMS = frozenset(terms_of("age aged over above under ans edad"))
_CHANGE_TERMS = frozenset(terms_of("change growth variation croissance variacion crecimiento"))
_UNIT_TERMS = GENERAL_TERMS | {
    "dollar",
    "us",
    "euro",
    "thousand",
    "million",
    "including",
    "include",
}
_WHOLES = re.compile(
    r"goods and services|biens et services|bienes y servicios|both sexes|all products"
    r"|\b1[56] ?(?:\+|(?:years )?and (?:over|above)|ans (?:et|ou) plus|(?:años )?[yo] más)",
    re.I,
)
_BRACKETS = re.compile(r"[(\[（][^()\[\]（）]*[)\]）]")
_LEFT_OUT = re.compile(
    r"\b(?:excl(?:uding|\.)|except|minus|other than|hors|sauf|excluyendo|excepto)(?!\w)[^,;]*", re.I
)

_SHORTEST_INITIALS = 3
_LONGEST_INITIALS = 5

_SUBJECT = 1.0
_GROUP = 1.5
_PART_OF_AN_AGE = 0.6
_CHANGE = 0.4
"""A change is another series than the level, even where only the unit says so."""
_GENERAL = 0.1
_UNIT = 0.015
ASIDE = 0.07
"""The most that a word in brackets weighs. They mostly give a unit or a source."""


def title_of(name: str, stop_terms: frozenset[str]) -> Title:
    """Returns the terms of a name, each with how much it narrows the series."""
    subject, asides = _split(name)
    wholes = terms_of(" ".join(_WHOLES.findall(subject)))
    title: Title = {}
    for term in terms_of(subject):
        if term in GENERAL_TERMS or term in wholes:
            title[term] = _GENERAL
        elif term.isdigit() or term in _AGE_TERMS:
            title[term] = _PART_OF_AN_AGE
        else:
            title[term] = _GROUP if term in _GROUP_TERMS else _SUBJECT
    for term in terms_of(asides):
        if term in _CHANGE_TERMS:
            title.setdefault(term, _CHANGE)
        else:
            title.setdefault(term, _UNIT if term in _UNIT_TERMS or term.isdigit() else ASIDE)
    return {term: weight for term, weight in title.items() if term not in stop_terms} or title


def _split(name: str) -> tuple[str, str]:
    """Parts a name into its subject, and what stands in brackets or is said to be left out."""
    subject, asides = name, []
    while brackets := _BRACKETS.findall(subject):
        asides += brackets
        subject = _BRACKETS.sub(" ", subject)
    asides += _LEFT_OUT.findall(subject)
    subject = _LEFT_OUT.sub("excluding", subject)
    return (subject, " ".join(asides)) if subject.strip() else (name, "")


def initials_in(title: Title) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yields the abbreviations that the start of a name could have, each with its terms."""
    terms = tuple(term for term, weight in title.items() if weight > ASIDE)[:_LONGEST_INITIALS]
    initials = "".join([term[0] for term in terms])
    for length in range(_SHORTEST_INITIALS, len(terms) + 1):
        if initials[:length].isalpha():
            yield initials[:length], terms[:length]
