"""Recognises the labels that stand for a total, or for another summary of a table's own figures."""

import re

from manifest_server.common.words import fold
from manifest_studio.ingest.notation.units import says_change

_TOTALS = frozenset(
    "total|totals|totale|totaal|totalt|total general|grand total|all|all ages|all persons|all items"
    "|both|both sexes|persons|ensemble|tous ages|les deux sexes|ambos sexos|ambos os sexos"
    "|todas las edades|nivel general|indice general|insgesamt|gesamt|zusammen|i alt|yhteensa|ogolem"
    "|celkem|toplam|jumlah|всего|итого|усього|总计|合计|総数|男女計".split("|")
)
_SUMMARY = re.compile(
    r"\b(totals?|sum|average|mean|latest|to date|cumul\w*|acumulad\w+|promedio|media|moyenne"
    r"|durchschnitt|medel\w*|rank\w*|rang|weights?|pond\w+|gewicht\w*|share)\b|%"
)


def is_total(text: str) -> bool:
    return " ".join(fold(text).split()).strip(".:") in _TOTALS


def is_summary(text: str) -> bool:
    """Tells whether a heading announces a sum, an average, a change, a rank or a weight."""
    return is_total(text) or says_change(text) or bool(_SUMMARY.search(fold(text)))
