"""Loading against pandas: `python -m benchmarks.load_speed [ROWS...] [--rounds N]`.

Each is timed as a whole process, in turn, and the medians are compared. It needs Linux for the
memory figures, and about 250 MB of temporary disk for each million rows.
"""

import argparse
import compileall
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import manifest_server
import manifest_studio
from benchmarks.server_speed import AREAS, YEARS, value_of
from tests.support import STUDIO, run

MOST_TIMES_PANDAS = 1.5
MOST_MEGABYTES = 1000
WIDTHS = (300, 3000)
FACTS = ("--set=UNIT_MEASURE=People", "--set=RELEASE=2025-01-01", "--set=license=CC0 1.0")

# Cells are read as text, because a load must keep the published digits and codes such as NA.
PANDAS = """
import sqlite3, sys
import pandas as pd

source, folder = sys.argv[1:]
key = ["Indicator", "Country", "Year"]
table = pd.read_csv(source, dtype=str, keep_default_na=False).sort_values(key)
table.to_csv(f"{folder}/observations.csv", index=False)
with sqlite3.connect(f"{folder}/index.db") as database:
    database.execute("PRAGMA journal_mode = OFF")
    table.to_sql("observations", database, index=False, chunksize=100_000)
    database.execute(f"CREATE UNIQUE INDEX by_key ON observations ({', '.join(key)})")
"""


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float

    def __str__(self):
        return f"{self.wall:.2f} s, {self.cpu:.2f} s of CPU, {self.megabytes:.0f} MB"


def write_tidy(file, rows):
    """Writes the rows year by year, so that they need sorting."""
    with file.open("w") as stream:
        stream.write("Indicator,Country,Year,Value,Status\n")
        for year in YEARS:
            stream.writelines(
                f"S{series},A{area},{year},{value_of(series, area, year)},A\n"
                for series in range(max(rows // len(YEARS) // AREAS, 1))
                for area in range(AREAS)
            )


def write_wide(file, width):
    """Writes a row for each year and a column for each series."""
    lines = [["Year", *(f"Output {series:04}A" for series in range(width))]]
    lines += [[year, *(value_of(series, 0, year) for series in range(width))] for year in YEARS]
    file.write_text("".join(",".join(map(str, line)) + "\n" for line in lines))


def cost_of(command):
    start = time.perf_counter()
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, **pipes) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(output.decode())
    wall = time.perf_counter() - start
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def load(file, folder):
    run(*STUDIO, "new", folder / "project")
    return cost_of([*STUDIO, "load", folder / "project", file, *FACTS])


def pandas_script(file, folder):
    return cost_of([sys.executable, "-c", PANDAS, file, folder])


def median_costs(jobs, folder, rounds):
    """Runs the jobs in turn, so that a busy moment slows them all alike."""
    costs = [[] for _ in jobs]
    for _ in range(rounds):
        for (measure, file), found in zip(jobs, costs, strict=True):
            (folder / "work").mkdir()
            found.append(measure(file, folder / "work"))
            shutil.rmtree(folder / "work")
    return [Cost(*map(statistics.median, zip(*found, strict=True))) for found in costs]


def report_ratio(cost, against, at_most):
    ratio = cost.wall / against.wall
    verdict = "holds" if ratio <= at_most else "MISSED"
    print(
        f"  ratio {ratio:.2f}, of CPU {cost.cpu / against.cpu:.2f} (target {at_most:g}: {verdict})",
        flush=True,
    )
    return ratio <= at_most


def compare_with_pandas(folder, rows, rounds):
    write_tidy(file := folder / "tidy.csv", rows)
    ours, theirs = median_costs([(load, file), (pandas_script, file)], folder, rounds)
    fits = ours.megabytes < MOST_MEGABYTES
    print(f"{rows:,} tidy rows")
    print(f"  load {ours} (target {MOST_MEGABYTES} MB: {'holds' if fits else 'MISSED'})")
    print(f"  pandas {theirs}")
    return report_ratio(ours, theirs, MOST_TIMES_PANDAS) and fits


def compare_widths(folder, rounds):
    files = {width: folder / f"wide-{width}.csv" for width in WIDTHS}
    for width, file in files.items():
        write_wide(file, width)
    narrow, wide = median_costs([(load, file) for file in files.values()], folder, rounds)
    print(f"A wide sheet of {len(YEARS)} rows")
    print(f"  {WIDTHS[0]:,} columns {narrow}\n  {WIDTHS[1]:,} columns {wide}")
    return report_ratio(wide, narrow, WIDTHS[1] / WIDTHS[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=[500_000])
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    # As pip does on installing, and did for pandas.
    for package in (manifest_server, manifest_studio):
        compileall.compile_dir(Path(package.__file__).parent, quiet=1)
    with TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["MANIFEST_SERVER_CACHE"] = str(folder / "work" / "cache")
        holds = [compare_with_pandas(folder, rows, options.rounds) for rows in options.rows]
        holds.append(compare_widths(folder, options.rounds))
    return 0 if all(holds) else 1


if __name__ == "__main__":
    sys.exit(main())
