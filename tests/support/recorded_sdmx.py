"""SDMX services made of recorded replies, each with the habits of the agency that sent them."""

import csv
import io
from collections import defaultdict
from functools import cache

from tests.support import shared

UNDER_FIVE_MORTALITY = [
    ("BRA", "2020", {}, 14.8718958055686),
    ("BRA", "2020", {"sex": "F"}, 13.1817699535802),
    ("BRA", "2020", {"wealth_quintile": "Q1"}, 22.0975693502455),
    ("BRA", "1990", {}, 63.075706562617),
    ("BRA", "2023", {}, 14.4415264259814),
    ("BRA", "2018", {}, 15.2119495254606),
    ("BRA", "2019", {}, 15.0338456705172),
    ("KEN", "2020", {}, 42.7785766907303),
    ("WORLD", "2020", {}, 38.7379965405281),
    ("USA", "2020", {}, 6.46878461763762),
]
"""Known values of UNICEF's CME_MRY0T4: area, period, breakdown codes and figure."""


def recorded(name):
    return shared(f"corpus/statistics/{name}").read_bytes()


def _structures(asked, structure, flows=None):
    if "dataflow/all/all" in asked.path or "dataflow/*/*" in asked.path:
        return recorded(flows or structure)
    return recorded(structure)


def unicef(asked):
    """REST 2.1, heeding the key and the periods, with a label column after each code column."""
    if asked.path.startswith("/dataflow/"):
        return _structures(asked, "sdmx_unicef/CME_structure.xml", "sdmx_unicef/dataflows.xml")
    if not asked.path.startswith("/data/UNICEF,CME,1.0/"):
        return 404, "No results found"
    key = asked.path.rpartition("/")[2].replace("all", "...").split(".")
    start, end = asked.query.get("startPeriod", "0"), asked.query.get("endPeriod", "9")
    wanted = [part.split("+") if part else [] for part in key]
    return _unicef_data(asked, wanted, start, end) or (404, "No results found")


def unicef_on_rest_3(asked):
    """The same figures by the rules of REST 3.0, whose key has no + and whose c[] has commas."""
    if not asked.path.startswith("/data/dataflow/UNICEF/CME/1.0/"):
        return 404, ""
    key = [*asked.path.rpartition("/")[2].split("."), "*", "*", "*"]
    wanted = [
        [code] if code != "*" else list(filter(None, asked.query.get(f"c[{name}]", "").split(",")))
        for name, code in zip(
            ("REF_AREA", "INDICATOR", "SEX", "WEALTH_QUINTILE"), key, strict=False
        )
    ]
    bounds = dict(bound.split(":") for bound in asked.query.get("c[TIME_PERIOD]", "").split())
    return _unicef_data(asked, wanted, bounds.get("ge", "0"), bounds.get("le", "9")) or (204, "")


@cache
def unicef_rows():
    """The header, and each recorded row by its area, indicator, sex, wealth and period."""
    rows = {}
    for file in sorted(shared("corpus/statistics/sdmx_unicef").glob("*.csv")):
        header, *lines = csv.reader(io.StringIO(file.read_text(encoding="utf-8")))
        rows |= {(*line[0:8:2], line[12]): line for line in lines}
    return header, rows


def _unicef_data(asked, wanted, start, end):
    header, rows = unicef_rows()
    series = defaultdict(list)
    for (*codes, period), line in sorted(rows.items()):
        has_key = all(code in some or not some for some, code in zip(wanted, codes, strict=True))
        if has_key and start <= period <= end:
            series[*codes].append(line)
    last = int(asked.query.get("lastNObservations", 0))
    text = io.StringIO()
    csv.writer(text).writerows(
        [header, *(line for lines in series.values() for line in lines[-last:])]
    )
    return text.getvalue() if series else None


def ecb(asked):
    """Generic XML only, and always the same reply, whatever the key and the periods."""
    if asked.path.startswith("/dataflow/"):
        return _structures(asked, "sdmx_ecb/EXR_structure.xml")
    if not asked.path.startswith("/data/"):
        return 404, ""
    if "genericdata" not in asked.headers["accept"]:
        return 406, ""
    return recorded("sdmx_ecb/EXR_M.USD.EUR.SP00.A.xml")


def bis(data):
    """REST 3.0 only, ignoring the key."""

    def answer(asked):
        if asked.path.startswith("/structure/dataflow/"):
            return _structures(asked, "sdmx_bis/DER_structure.xml")
        if not asked.path.startswith("/data/dataflow/BIS/"):
            return 404, ""
        if data.endswith(".xml") and "csv" in asked.headers["accept"]:
            return 406, ""
        return recorded(f"sdmx_bis/{data}")

    return answer


def insee(asked):
    """Newest first, and it refuses references=all."""
    if asked.query.get("references") == "all":
        return 400, ""
    if asked.path.startswith("/dataflow/"):
        return _structures(asked, "sdmx_insee/IPI_structure.xml", "sdmx_insee/dataflows.xml")
    return recorded("sdmx_insee/IPI_data.xml") if asked.path.startswith("/data/") else (500, "")
