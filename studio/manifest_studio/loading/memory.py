"""How earlier files were read, so that the next release needs no choices. Kept in data/."""

import json
import re
import zlib
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from manifest_server.errors import InputError
from manifest_server.manifest.reading import refuse_newer
from manifest_server.manifest.writing import write_json
from manifest_server.values import JsonObject
from manifest_studio.loading.reading.choices import Choices
from manifest_studio.loading.reading.dates import period_in_title
from manifest_studio.loading.reading.frames import Frame
from manifest_studio.loading.reading.titles import squeezed

FILE_NAME = "readings.json"
_FORMAT_VERSION = 1
_DATE_IN_A_NAME = re.compile(r"(19|20)\d\d([-_ ]?(q[1-4]|m?\d\d)){0,2}(?!\d)| ?\(\d+\)")


@dataclass
class Memory:
    readings: list[JsonObject] = field(default_factory=list)
    texts: dict[str, dict[str, str]] = field(default_factory=dict)
    """A checksum of what files last said in each field of each series."""

    @classmethod
    def read(cls, folder: Path) -> "Memory":
        if not (file := folder / FILE_NAME).exists():
            return cls()
        try:
            stored = json.loads(file.read_bytes())
            refuse_newer(stored, f"data/{FILE_NAME}", _FORMAT_VERSION)
            for reading in stored["readings"]:
                Choices(**reading["choices"]), reading["columns"], reading["file"]
            return cls(stored["readings"], dict(stored["texts"]))
        except (ValueError, TypeError, KeyError):
            raise InputError(
                f"data/{FILE_NAME} is damaged. Delete it, and make the choices again."
            ) from None

    def as_file(self) -> bytes:
        return write_json({"formatVersion": _FORMAT_VERSION, **asdict(self)}).encode()

    def recall(self, frame: Frame) -> tuple[Choices, bool] | None:
        """The choices for a table with these columns, and whether its name and title match."""
        columns, file = _signature(frame)
        alike = [one for one in self.readings if one["columns"] == columns]
        same = [one for one in alike if one["file"] == file]
        if not alike:
            return None
        choices = Choices(**(same or alike)[-1]["choices"])
        if not same:
            is_only = len({one["choices"].get("series") for one in alike}) == 1
            choices = replace(choices, series=choices.series if is_only else "")
        return choices, bool(same)

    def remember(self, frame: Frame, choices: Choices) -> None:
        columns, file = _signature(frame)
        roles = {one: role for one, role in choices.roles.items() if not period_in_title(one)}
        said = {
            name: one
            for name, one in (asdict(choices) | {"roles": roles, "period": ""}).items()
            if one
        }
        others = [one for one in self.readings if (one["columns"], one["file"]) != (columns, file)]
        self.readings = [*others, {"file": file, "columns": columns, "choices": said}]

    def is_news(self, idno: str, name: str, text: str) -> bool:
        """Whether a file says something else than files last did. Notes that it has said it."""
        checksum = f"{zlib.crc32(text.encode()):08x}"
        said = self.texts.setdefault(idno, {})
        is_news, said[name] = said.get(name) != checksum, checksum
        return is_news


def _signature(frame: Frame) -> tuple[list[str], str]:
    columns = sorted(squeezed(one) for one in frame.titles if not period_in_title(one))
    name = f"{frame.sheet.stem} {frame.sheet.tab} {frame.title}".lower()
    return columns, " ".join(re.findall(r"[^\W_]+", _DATE_IN_A_NAME.sub("", name)))
