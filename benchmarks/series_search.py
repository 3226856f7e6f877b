"""Searching series: `python -m benchmarks.series_search CATALOGUE`.

CATALOGUE is a folder with series.csv, which has the World Development Indicators' `idno`, `name`
and `definition_long`, and perhaps a queries.csv of its own. The hits are counted on that catalogue.
The times are taken over stdio, on variants of it that make 20,000 series.
"""

import csv
import json
import os
import random
import sys
import tempfile
import time
from itertools import cycle, islice, product
from pathlib import Path

from benchmarks.server_speed import COMPARISON, over_stdio, request
from benchmarks.timing import medians, report, seconds
from manifest_server.sources.documents.meaning import VARIABLE
from manifest_server.sources.tables import cache
from tests.support import SERVER, STUDIO, run

SERIES = 20_000
VARIANTS = ("", *"coastal inland northern southern eastern western central".split())
EDITIONS = ("", "revised")


def rows_of(file):
    with Path(file).open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def write_rows(file, rows):
    with file.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def project_of(folder, series):
    run(*STUDIO, "new", folder)
    (folder / "data").mkdir(exist_ok=True)
    write_rows(folder / "data/series.csv", series)
    figures = [{"SERIES": row["idno"], "TIME_PERIOD": 2024, "OBS_VALUE": 1} for row in series]
    write_rows(folder / "data/observations.csv", figures)
    return folder


def report_hits(project, query_sets):
    with cache.opened(project / "data") as index:
        meanings = index.search.meanings
        print("With embeddings" if meanings and meanings.is_ready(None) else "By words alone")
        for name, queries in query_sets.items():
            hits = [
                [
                    result["idno"] in row["expected"].split("|")
                    for result in index.search.answer(row["query"], 5)["results"]
                ]
                for row in queries
            ]
            first, among_five = sum(any(hit[:1]) for hit in hits), sum(map(any, hits))
            print(f"{name}: first for {first} of {len(hits)}, among five for {among_five}")


def enlarged(series):
    variants = (
        row
        | {
            "idno": ".".join(filter(None, [row["idno"], *(word[:2].upper() for word in words)])),
            "name": ", ".join(filter(None, [row["name"], *words])),
        }
        for words in product(VARIANTS, EDITIONS)
        for row in series
    )
    return list(islice(variants, SERIES))


def mistyped(idnos):
    draw = random.Random(1)
    while True:
        idno = draw.choice(idnos)
        position = draw.randrange(len(idno))
        yield f"{idno[:position]}#{idno[position + 1 :]}"


def timed(send, tool, calls, is_error=False):
    def measure():
        body = request("tools/call", name=tool, arguments=next(calls))
        start = time.perf_counter()
        reply = send(body)
        took = time.perf_counter() - start
        assert json.loads(reply)["result"].get("isError", False) == is_error, reply
        return took

    return measure


def report_times(project, idnos, queries, log):
    def build():
        with cache.opened(project / "data") as index:
            assert index.search

    print(f"Indexing {len(idnos):,} series: {seconds(build):.1f} s")
    with (
        over_stdio([*COMPARISON, "empty", project / "data"]) as (empty, _),
        over_stdio([*SERVER, project]) as (ours, _),
        over_stdio(["env", f"MANIFEST_SERVER_USAGE_LOG={log}", *SERVER, project]) as (logging, _),
    ):
        invented = ({"idno": query.upper().replace(" ", "_")} for query in cycle(queries[::-1]))
        wrong = ({"idno": idno} for idno in mistyped(idnos))
        measures = {
            "empty": timed(empty, "get_observations", cycle([{}])),
            "search": timed(ours, "search_series", ({"query": text} for text in cycle(queries))),
            "mistyped": timed(ours, "get_series_metadata", wrong, is_error=True),
        }
        print("Each query for the first time")
        first = medians(measures, rounds=len(queries) - 3)
        holds = [report(first, name, "empty", 5) for name in ("search", "mistyped")]
        print("Again")
        measures["invented"] = timed(ours, "get_series_metadata", invented, is_error=True)
        again = medians(measures, rounds=3 * len(queries))
        holds += [report(again, name, "empty", 5) for name in ("search", "mistyped", "invented")]
        print("Figures, with and without the usage log")
        calls = {
            name: timed(send, "get_observations", ({"idno": idno} for idno in cycle(idnos)))
            for name, send in (("logged", logging), ("unlogged", ours))
        }
        holds.append(report(medians(calls, rounds=1000, warm_up=50), "logged", "unlogged", 1.1))
    return all(holds)


def main(catalogue):
    series, own = rows_of(Path(catalogue, "series.csv")), Path(catalogue, "queries.csv")
    query_sets = {own.name: rows_of(own)} if own.exists() else {}
    for row in rows_of(Path(__file__).with_name("series_queries.csv")):
        query_sets.setdefault(f"set {row['set']}", []).append(row)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["MANIFEST_SERVER_CACHE"] = str(folder / "cache")
        report_hits(project_of(folder / "real", series), query_sets)
        os.environ[VARIABLE] = "none"
        large = enlarged(series)
        queries = [row["query"] for rows in query_sets.values() for row in rows]
        project, idnos = project_of(folder / "large", large), [row["idno"] for row in large]
        return 0 if report_times(project, idnos, queries, folder / "usage.jsonl") else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
