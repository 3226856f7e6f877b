"""Reviewing a release in which every figure is revised, against indexing that release once.

python -m benchmarks.review_speed [ROWS]
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import report, seconds
from manifest_server.sources.tables import cache
from manifest_studio.review import reports
from manifest_studio.review.comparing import ProjectDifferences

AREAS, YEARS = 100, 50


def write_project(folder, count, growth):
    (folder / "data").mkdir(parents=True)
    (folder / "tool_manifest.json").write_text('{"server": "s", "tools": []}')
    series = "".join(f"S{n},Series {n},T{n % 20}\n" for n in range(count))
    (folder / "data/series.csv").write_text(f"idno,name,table\n{series}")
    with (folder / "data/observations.csv").open("w") as stream:
        stream.write("SERIES,REF_AREA,TIME_PERIOD,OBS_VALUE\n")
        stream.writelines(
            f"S{n},A{area},{1970 + year},{(1000 + n * area + year * 7) * growth:.1f}\n"
            for n in range(count)
            for area in range(AREAS)
            for year in range(YEARS)
        )


def main(rows):
    with TemporaryDirectory() as scratch:
        old, new = Path(scratch, "old"), Path(scratch, "new")
        os.environ["MANIFEST_SERVER_CACHE"] = str(Path(scratch, "cache"))
        for folder, growth in ((old, 1), (new, 1.01)):
            write_project(folder, rows // (AREAS * YEARS), growth)

        def index():
            with cache.opened(new / "data"):
                pass

        def review():
            reports.as_text(ProjectDifferences.on_disk(old, new))

        def review_after_an_edit():
            series = new / "data/series.csv"
            series.write_text(series.read_text().replace("Series 1,", "Renamed,"))
            review()

        measures = {
            "indexing": index,
            "first review": review,
            "redraw": review,
            "review after an edit": review_after_an_edit,
            "full list": lambda: ProjectDifferences.on_disk(old, new).full_list().content(),
        }
        times = {name: seconds(work) * 1000 for name, work in measures.items()}
    targets = {"first review": 2, "redraw": 0.05, "review after an edit": 0.25, "full list": 2}
    return all([report(times, name, "indexing", most) for name, most in targets.items()])  # noqa: C419


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000))
