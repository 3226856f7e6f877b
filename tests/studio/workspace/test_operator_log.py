"""The operator's log says what happened, and never what was typed or any secret."""

import json
import logging
import threading
import warnings
import zipfile
from pathlib import Path

import pytest

from manifest_server.common.errors import InputError
from manifest_server.outbound.hosts import NO_HOSTS
from manifest_studio.catalog.edits import documents
from manifest_studio.ingest.documents.docs_folder import convert_documents
from manifest_studio.people import NotAllowed, Person, Role
from manifest_studio.publishing.destination import choose
from manifest_studio.publishing.publish import publish
from manifest_studio.review.approvals import Review
from manifest_studio.settings import Assistant
from manifest_studio.trial import background, records
from manifest_studio.workspace import NotSaved, Workspace, migrations, operator_log
from manifest_studio.workspace.editing import Editing
from manifest_studio.workspace.operator_log import UnexpectedFailure, failures_explained
from tests.studio.publishing.test_publishing import ALONE, approved
from tests.support import type_into
from tests.support.loading import load_text
from tests.support.scripted_assistant import Says, scripted

PRIVATE = "Embargoed"


@pytest.fixture
def log(tmp_path, capfd):
    """Gives a function that reads the lines of one event. No test may leak the private word."""
    file = tmp_path / operator_log.FILE_NAME

    def lines(event):
        assert PRIVATE.lower() not in "".join([file.read_text(), *capfd.readouterr()]).lower()
        parsed = map(json.loads, file.read_text().splitlines())
        return [line for line in parsed if line["event"] == event]

    with operator_log.logging_to(tmp_path):
        yield lines


@pytest.fixture
def officer(editing):
    """Their cookie and their typed name are both private."""
    person = Person(f"browser:{PRIVATE}", PRIVATE, role=Role.PUBLISHER)
    return Editing(editing.workspace, editing.project, person)


def fail_with_causes():
    try:
        try:
            raise OSError(28, PRIVATE, PRIVATE)
        except OSError as error:
            raise KeyError(PRIVATE) from error
    except KeyError as error:
        error.add_note(PRIVATE)
        raise ExceptionGroup(PRIVATE, [error, SyntaxError(PRIVATE)]) from None


def test_a_failure_has_a_reference_and_a_traceback_without_its_words(log):
    with pytest.raises(UnexpectedFailure) as failure, failures_explained("action"):
        fail_with_causes()
    (line,) = log("unexpected failure")
    assert line["reference"] in str(failure.value) and PRIVATE not in str(failure.value)
    kinds = {error["type"].removeprefix("builtins."): error for error in line["errors"]}
    assert set(kinds) == {"ExceptionGroup", "KeyError", "SyntaxError", "OSError"}
    assert kinds["OSError"]["code"] == 28
    assert kinds["KeyError"]["traceback"][-1].endswith(" in fail_with_causes")


def test_a_refusal_keeps_its_own_sentence_and_is_no_failure(log):
    operator_log.record("started")
    with pytest.raises(InputError, match=PRIVATE), failures_explained("action"):
        raise InputError(PRIVATE)
    assert log("unexpected failure") == []


def test_libraries_and_threads_are_logged_without_their_words(log, monkeypatch):
    monkeypatch.delenv("STREAMLIT_LOGGER_LEVEL", raising=False)
    library = logging.Logger("printing")
    library.parent, library.propagate = logging.getLogger(), False
    library.addHandler(logging.StreamHandler())
    monkeypatch.setattr(logging.getLogger().manager, "loggerDict", {library.name: library})
    operator_log.take_over_library_logs()
    library.error(f"{PRIVATE} %s", PRIVATE, exc_info=ValueError(PRIVATE), stack_info=True)
    warnings.showwarning(PRIVATE, UserWarning, "workbook.py", 1)
    (thread := threading.Thread(target=fail_with_causes, name=PRIVATE)).start()
    thread.join()
    assert [line["logger"] for line in log("library message")] == ["printing", "py.warnings"]
    assert len(log("thread failed")) == 1


def test_a_publication_and_a_refused_one(log, officer, office):
    choose(officer, ALONE, str(office.bare), PRIVATE)
    type_into(officer, ("tools", "@search_series", "title"), PRIVATE)
    review = approved(officer)
    viewer = Person("account:viewer@example.org", PRIVATE)
    with pytest.raises(NotAllowed):
        publish(Review.now(Editing(officer.workspace, officer.project, viewer), ALONE))
    commit = publish(review).commit
    (refused,), (published,) = log("not published"), log("published")
    assert (refused["account"], refused["cause"]) == ("viewer@example.org", "NotAllowed")
    assert (published["project"], published["commit"]) == (officer.project, commit)


def test_loads_are_counted_and_not_named(log, officer, tmp_path):
    load_text(officer, f"Series,Year,Value\n{PRIVATE},2023,1\n{PRIVATE},2024,2\n", f"{PRIVATE}.csv")
    (file := tmp_path / "upload").write_text(f"# {PRIVATE}\n\n{PRIVATE} until Friday.\n")
    documents.load_into_draft(
        officer, convert_documents({f"{PRIVATE}.md": file}, tmp_path / "none")
    )
    assert [line["rows"] for line in log("figures loaded")] == [2]
    assert [line["documents"] for line in log("documents loaded")] == [1]


def test_a_trial_leaves_out_the_key_the_model_and_the_replies(log, officer):
    with scripted(lambda *_: Says(PRIVATE)) as service:
        assistant = Assistant(PRIVATE, "openai", service.url, PRIVATE, PRIVATE)
        background.start(officer, assistant, False, NO_HOSTS).join()
    (started,), (ended,) = log("trial started"), log("trial ended")
    assert started["api"] == "openai" and ended["graded"] == ended["questions"] > 0


def test_a_trial_that_fails_shows_the_reference(log, officer, monkeypatch):
    monkeypatch.setattr(background, "run_questions", lambda *_: fail_with_causes())
    background.start(officer, Assistant("m", "openai", "", "m"), False, NO_HOSTS).join()
    (line,), (trial,) = log("unexpected failure"), records.trials(officer)
    assert line["reference"] in trial.note and len(log("trial broke off")) == 1


def test_a_migration_is_logged_once(log, tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[2] / "released/0.1/workspace.zip") as archive:
        archive.extractall(tmp_path / "old")
    for _ in range(2):
        Workspace(tmp_path / "old").close()
    (line,) = log("workspace migrated")
    assert 0 < line["old_format"] < line["format"] == len(migrations.STEPS)


def test_a_save_that_fails_gives_sqlites_code(log, officer):
    officer.workspace.database.rows("PRAGMA query_only = ON")
    with pytest.raises(NotSaved):
        type_into(officer, ("tools", "@search_series", "title"), PRIVATE)
    assert log("not saved")[0]["errors"][0]["code"] == "SQLITE_READONLY"


def test_the_files_are_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(operator_log, "FILE_BYTES", 500)
    with operator_log.logging_to(tmp_path):
        for number in range(100):
            operator_log.record("counted", number=number)
    sizes = [file.stat().st_size for file in tmp_path.glob("studio.log*")]
    assert len(sizes) == operator_log.OLDER_FILES + 1 and max(sizes) < 520
    assert '"number": 99' in (tmp_path / "studio.log").read_text()


def test_a_log_that_cannot_be_written_stops_nothing_and_quotes_nothing(tmp_path, capsys):
    (tmp_path / operator_log.FILE_NAME).mkdir()
    with (
        operator_log.logging_to(tmp_path),
        pytest.raises(UnexpectedFailure) as failure,
        failures_explained("action"),
    ):
        fail_with_causes()
    printed = capsys.readouterr().err
    assert json.loads(printed)["reference"] in str(failure.value) and PRIVATE not in printed
