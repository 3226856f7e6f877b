import json
from itertools import count
from pathlib import Path

import pytest

from manifest_server import read_project
from manifest_studio.cli import main


@pytest.fixture
def command(capsys):
    def run(*words, status=0):
        capsys.readouterr()
        found = main(list(map(str, words)))
        printed = "".join(capsys.readouterr())
        assert found == status, printed
        return printed

    return run


@pytest.fixture
def imported(command, tmp_path):
    """Imports a file, a text or a JSON value, and gives the project and the report."""
    numbers = count()

    def run(source, *options, name="source.json", status=0):
        if not isinstance(source, Path) and not str(source).startswith("http"):
            text = source if isinstance(source, str) else json.dumps(source)
            (source := tmp_path / name).write_text(text, encoding="utf-8")
        folder = tmp_path / f"project{next(numbers)}"
        report = command("import", source, "-o", folder, *options, status=status)
        assert folder.exists() == (status == 0)
        return read_project(folder) if status == 0 else None, report

    return run
