"""A new format needs one module and one line in the registry, and nothing else."""

import zipfile

from manifest_studio.ingest.containers.sheet import Sheet
from manifest_studio.ingest.formats import registry
from manifest_studio.ingest.formats.base import FileFormat
from manifest_studio.ingest.formats.declaration import Declaration

TOY_FILE = "TOY\n2023=1.5\n2024=2.5\n"


def read_toy(file, name, encoding):
    rows = [["Year", "Value"], *(line.split("=") for line in file.read_text().split()[1:])]
    sheet = Sheet(name, "toy", lambda: enumerate(rows, start=1), len(rows))
    return [(sheet, Declaration("Toy", series="X"))]


def test_a_registered_format_is_loaded_even_from_an_archive(folder, tmp_path, monkeypatch):
    archive = tmp_path / "download.zip"
    with zipfile.ZipFile(archive, "w") as contents:
        contents.writestr("prices.toy", TOY_FILE)
    assert "prices.toy is not a table" in folder.refusal(archive)

    toy = FileFormat(lambda start: start.startswith(b"TOY"), read_toy, suffixes=(".toy",))
    monkeypatch.setattr(registry, "FORMATS", [*registry.FORMATS, toy])
    folder.load(archive)

    assert folder.figures("X") == {"2023": 1.5, "2024": 2.5}
