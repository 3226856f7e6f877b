"""A new format needs one module and one line in the registry, as the docs' sample shows."""

import zipfile

import pytest

from manifest_studio.ingest.formats import registry
from tests.support import doc_sample


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_registered_format_is_loaded_even_from_an_archive(
    folder, tmp_path, monkeypatch, encoding
):
    archive = tmp_path / "download.zip"
    with zipfile.ZipFile(archive, "w") as contents:
        contents.writestr(
            "rain.toy", "TOY RAIN millimètres\nN 2023 1.5\nN 2024 2.5\n".encode(encoding)
        )
    assert "rain.toy is not a table" in folder.refusal(archive)

    sample = {}
    exec(doc_sample("architecture.md", "python"), sample)
    monkeypatch.setattr(registry, "FORMATS", [*registry.FORMATS, sample["FORMAT"]])
    folder.load(archive)

    assert folder.figures("RAIN", ref_area="N") == {"2023": 1.5, "2024": 2.5}
    assert folder.ask(idno="RAIN", ref_area="N")["UNIT_MEASURE"] == "millimètres"
