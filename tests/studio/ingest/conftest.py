import asyncio
import csv
from pathlib import Path

import pytest

from manifest_studio.cli import main
from tests.support import connected


class Folder:
    """A project folder, filled by the commands and asked through a real client."""

    def __init__(self, root, capsys):
        self.root = root
        self.path = root / "project"
        self._capsys = capsys
        assert main(["new", str(self.path)]) == 0

    def _run(self, content, options, name):
        files = content if isinstance(content, list) else [content]
        if not isinstance(files[0], Path):
            files = [self.root / name]
            files[0].write_bytes(content if isinstance(content, bytes) else content.encode())
        self._capsys.readouterr()
        status = main(["load", str(self.path), *map(str, files), *options])
        return status, self._capsys.readouterr()

    def load(self, content, *options, name="table.csv"):
        status, printed = self._run(content, options, name)
        assert status == 0, printed.err
        return printed.out

    def refusal(self, content, *options, name="table.csv"):
        before = self.files()
        status, printed = self._run(content, options, name)
        assert (status, self.files()) == (2, before), printed.out
        return printed.err

    def files(self):
        return {path: path.is_file() and path.read_bytes() for path in self.path.rglob("*")}

    def _table(self, stem):
        for file in sorted((self.path / "data").glob(f"{stem}*.csv")):
            with file.open(encoding="utf-8", newline="") as stream:
                yield from csv.DictReader(stream)

    def series(self):
        return {record["idno"]: record for record in self._table("series")}

    def rows(self):
        """The stored figures, each with its unit and its series' name."""
        series, rows = self.series(), list(self._table("observations"))
        for row in rows:
            record = series[row["SERIES"]]
            row["unit"] = row.get("attribute:UNIT_MEASURE") or record.get("measurement_unit", "")
            row["name"] = record.get("name", "")
        return rows

    def has(self, period, value, **cells):
        wanted = {"TIME_PERIOD": period, "OBS_VALUE": value, **cells}
        return any(all(row.get(k, "") == v for k, v in wanted.items()) for row in self.rows())

    def ask(self, tool="get_observations", **arguments):
        async def call():
            async with connected(self.path) as client:
                return await client.call_tool(tool, arguments)

        result = asyncio.run(call())
        return result.content[0].text if result.is_error else result.structured_content

    def figures(self, idno="X", **arguments):
        answer = self.ask(idno=idno, **arguments)
        assert isinstance(answer, dict), answer
        found = {row["TIME_PERIOD"]: row["OBS_VALUE"] for row in answer["observations"]}
        assert len(found) == len(answer["observations"]), answer
        return found

    def figure(self, idno, period, **arguments):
        answer = self.ask(idno=idno, start_period=period, end_period=period, **arguments)
        (row,) = [row for row in answer["observations"] if row["TIME_PERIOD"] == period]
        return row["OBS_VALUE"], row["OBS_STATUS"]


@pytest.fixture
def folder(tmp_path, capsys):
    return Folder(tmp_path, capsys)
