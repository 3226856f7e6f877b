import sqlite3
import threading
import zipfile
from contextlib import closing
from itertools import count

import pytest

from manifest_studio.cli import main
from manifest_studio.workspace import Workspace
from tests.support import type_into

DESCRIPTION = ("tools", "@search_series", "description")


@pytest.fixture
def backup(editing, tmp_path):
    assert (
        main(["--workspace", str(editing.workspace.folder), "backup", str(tmp_path / "b.zip")]) == 0
    )
    return tmp_path / "b.zip"


def restore(backup, folder):
    return main(["restore", str(backup), "--workspace", str(folder)])


def test_a_backup_made_during_edits_restores_whole(editing, tmp_path):
    (editing.workspace.folder / "settings.toml").write_text("# ours")
    type_into(editing, DESCRIPTION, "0")
    is_done, file = threading.Event(), tmp_path / "backup.zip"

    def keep_typing():
        for number in count(1):
            type_into(editing, DESCRIPTION, str(number))
            if is_done.wait(0.001):
                return

    (writer := threading.Thread(target=keep_typing)).start()
    for _ in range(5):
        saved_before = int(editing.draft().get(DESCRIPTION))
        assert main(["backup", str(file), "--workspace", str(editing.workspace.folder)]) == 0
    is_done.set()
    writer.join()
    assert restore(file, tmp_path / "new") == 0
    with closing(Workspace(tmp_path / "new")) as restored:
        draft = restored.draft(restored.head(editing.project))
        assert int(draft.get(DESCRIPTION)) >= saved_before > 0
        assert restored.database.row("PRAGMA integrity_check") == ("ok",)
        assert restored.database.row("PRAGMA journal_mode") == ("wal",)
        assert "LF_UNEMP_PCT" in (restored.laid_out(draft).folder / "data/series.csv").read_text(
            "utf-8"
        )
    assert (tmp_path / "new/settings.toml").read_text() == "# ours"


def test_the_offices_translations_are_restored_beside_those_of_the_new_machine(editing, tmp_path):
    old, new = editing.workspace.folder, tmp_path / "new"
    for folder, names in ((old, ("fr.po", "pt_BR.po", "fr.mo")), (new, ("fr.po",))):
        (folder / "translations").mkdir(parents=True)
        for name in names:
            (folder / "translations" / name).write_text(folder.name)
    assert main(["backup", str(tmp_path / "b.zip"), "--workspace", str(old)]) == 0
    assert restore(tmp_path / "b.zip", new) == 0
    restored = {file.name: file.read_text() for file in (new / "translations").iterdir()}
    assert restored == {"fr.po": "new", "pt_BR.po": "workspace"}


def test_nothing_is_overwritten(editing, backup, capsys):
    folder = editing.workspace.folder
    assert restore(backup, folder) == 2
    assert main(["backup", str(folder / "workspace.db"), "--workspace", str(folder)]) == 2
    said = capsys.readouterr().err
    assert "holds a workspace" in said and "not an earlier backup" in said


def test_a_missing_folder_is_named(editing, tmp_path, capsys):
    target = tmp_path / "absent" / "backup.zip"
    assert main(["backup", str(target), "--workspace", str(editing.workspace.folder)]) == 2
    assert f"{target.parent} does not exist" in capsys.readouterr().err


def newer(name, data, scratch):
    if name != "workspace.db":
        return data
    scratch.write_bytes(data)
    with closing(sqlite3.connect(scratch)) as database:
        database.execute("PRAGMA user_version = 99")
    return scratch.read_bytes()


@pytest.mark.parametrize(
    ("change", "cause"),
    [(newer, "format version 99"), (lambda name, data, _: data + b"x" * ("/" in name), "damaged")],
)
def test_a_newer_or_damaged_backup_leaves_nothing_behind(backup, tmp_path, capsys, change, cause):
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(tmp_path / "other.zip", "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name), tmp_path / "scratch"))
    assert restore(tmp_path / "other.zip", tmp_path / "new") == 2
    assert cause in capsys.readouterr().err
    assert list((tmp_path / "new").iterdir()) == []
