"""What each series' figures come to: how many, for where, since when, and how large."""

from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache

from manifest_server.sources.tables import cache, files
from manifest_studio.catalog.data_files import DataFiles


@dataclass
class SeriesSummary:
    values: int = 0
    latest_period: str = ""
    latest_day: int = 0


@lru_cache(maxsize=8)
def summaries_of(data: DataFiles) -> dict[str, SeriesSummary]:
    if not data.of(files.OBSERVATIONS):
        return {}
    folder = data.folder()
    with closing(cache.connect(folder, cache.stamp_of(folder))) as database:
        rows = database.execute(
            """SELECT idno, COUNT(*), period, MAX(last_day) FROM series
            JOIN slices ON slices.series = series.id JOIN observations ON slice = slices.id
            WHERE value != '' GROUP BY idno"""
        )
        return {idno: SeriesSummary(*rest) for idno, *rest in rows}
