"""A project with one small dataflow, and a stand-in for Eurostat's way of declining."""

import csv
import io
from itertools import product

from manifest_server.manifest.binding import parse_binding
from manifest_server.manifest.project import Project

DIMENSIONS = ("REF_AREA", "SEX")
INPUTS = {
    **{name: {"type": "string"} for name in ("idno", "ref_area", "start_period", "end_period")},
    "sex": {"type": "string", "codelist": "SEX"},
    "latest": {"type": "integer"},
}

# The fault is the one in Eurostat's API FAQ. The envelope is as its clients have recorded it.
FAULT = (
    '<?xml version="1.0" encoding="UTF-8"?>'
    '<S:Fault xmlns:S="http://schemas.xmlsoap.org/soap/envelope/">'
    "<faultcode>{}</faultcode><faultstring>{}</faultstring></S:Fault>"
)
NOT_ALLOWED = (
    "INVALID_QUERY_DIMENSION_VALUE: Query is invalid as per its structure&apos;s definition. "
    "The following values for dimension are not allowed: {}."
)
QUEUED = (
    '<env:Envelope xmlns:env="http://schemas.xmlsoap.org/soap/envelope/"><env:Header/><env:Body>'
    '<ns0:syncResponse xmlns:ns0="http://estat.ec.europa.eu/disschain/soap/extraction">'
    "<processingTime>96</processingTime><queued><id>1</id><status>SUBMITTED</status></queued>"
    "</ns0:syncResponse></env:Body></env:Envelope>"
)
FIGURES = [(*key, "5") for key in product(("KE", "UG"), ("_T", "F"), ("2019", "2020"))]


def eurostat(asked):
    """Refuses the whole query if the dataflow lacks one of its codes, or its periods."""
    key = asked.path.rpartition("/")[2].replace("all", ".").split(".")
    rows = FIGURES
    for position, (name, part) in enumerate(zip(DIMENSIONS, key, strict=True)):
        codes = part.split("+") if part else []
        for code in codes:
            if code not in {row[position] for row in FIGURES}:
                return 400, FAULT.format(150, NOT_ALLOWED.format(f"{name}={code}"))
        rows = [row for row in rows if not codes or row[position] in codes]
    start, end = asked.query.get("startPeriod", "0"), asked.query.get("endPeriod", "9")
    if not (rows := [row for row in rows if start <= row[2] <= end]):
        bounds = f"TIME_PERIOD: &gt;={start}-01-01 and &lt;={end}-12-31"
        return 400, FAULT.format(150, NOT_ALLOWED.format(bounds))
    text = io.StringIO()
    csv.writer(text).writerows([(*DIMENSIONS, "TIME_PERIOD", "OBS_VALUE"), *rows])
    return text.getvalue()


def without_results(asked):
    """Eurostat's table of errors also has 400 with fault 100 for an empty result."""
    reply = eurostat(asked)
    return (400, FAULT.format(100, "No results found")) if isinstance(reply, tuple) else reply


def oecd(asked):
    """The same figures from a service that says 404, as SDMX REST 2.1 has it."""
    reply = eurostat(asked)
    return (404, "NoRecordsFound") if isinstance(reply, tuple) else reply


def project_on(address, folder, areas=("KE", "UG", "TZ")):
    """Its one series, S, is the whole dataflow."""
    data = folder / "data"
    data.mkdir(exist_ok=True)
    tables = {
        "series.csv": "idno,name,dataflow\nS,People,F\n",
        "dimensions.csv": "dataflow,codelist,code\n"
        + "".join(f"F,REF_AREA,{area}\n" for area in areas)
        + "F,SEX,_T\nF,SEX,F\nF,SEX,M\n",
    }
    for name, text in tables.items():
        (data / name).write_text(text, encoding="utf-8")
    flow = f"address: '{address}', api: '2.1', agency: A, id: F, version: '1.0', area: REF_AREA"
    binding = (
        "sources:\n  data:\n    kind: sdmx\n    dataflows:\n"
        f"      F: {{{flow}, dimensions: [{', '.join(DIMENSIONS)}]}}\n"
    )
    tools = [{"name": "get_observations", "inputs": INPUTS}]
    manifest = {"server": "s", "version": "1.0.0", "tools": tools}
    return Project(manifest, parse_binding(binding.encode(), "binding.yaml"), folder)
