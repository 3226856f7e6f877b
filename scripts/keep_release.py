"""Keeps today's formats as fixtures for all later releases: python -m scripts.keep_release NAME"""

import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from manifest_server import read_project
from manifest_server.check import Severity
from manifest_studio import projects
from manifest_studio.catalog import check
from manifest_studio.cli import main
from manifest_studio.importers.formats import read_file
from manifest_studio.people import Role
from manifest_studio.publishing.publish import publish
from manifest_studio.review import threads
from manifest_studio.review.approvals import Review, decide
from manifest_studio.settings import Settings
from manifest_studio.trial.by_hand import record_pasted
from manifest_studio.workspace import Workspace, backups, unsent
from manifest_studio.workspace.editing import Editing
from manifest_studio.workspace.reviews import DecisionKind
from tests.released import contents
from tests.support import REPOSITORY, acting_as, type_into

RAIN = """Region;Sex;Year;Value;Status
North;_T;2023;1,234;
North;F;2023;x;
North;_T;2024;2,500;P
"""
API = b"""
openapi: 3.0.0
info: {title: Stations, version: "1"}
servers: [{url: "https://api.example.org/v1"}]
paths:
  /stations/{id}:
    get: {operationId: getStation, parameters: [{name: id, in: path, schema: {type: string}}]}
"""
TITLE = ("tools", "@search_series", "title")


def keep_project(release, scratch):
    folder, note = release / "project", scratch / "gauges.html"
    note.write_text("<h1>Gauges</h1><p>Invented: each is read daily.</p>", encoding="utf-8")
    (release / "rain.csv").write_text(RAIN, encoding="utf-8")
    facts = ["--series=RAIN", "--decimal=comma", "--set=name=Rain (invented)", "--set=license=CC0"]
    assert main(["new", str(folder)]) == 0
    assert main(["load", str(folder), str(release / "rain.csv"), str(note), *facts]) == 0
    questions = "question,expected,labels\nHow much rain fell?,search_series,model-labelled\n"
    (folder / "questions.csv").write_text(questions, encoding="utf-8")
    return folder


def fill(workspace, folder):
    person = contents.WRITER._replace(role=Role.PUBLISHER)
    draft = projects.draft_of(workspace, read_project(folder))
    writer = Editing(workspace, projects.create(workspace, person, "Rain", draft), person)
    for finding in check.check_draft(workspace, writer.draft()):
        if finding.severity is Severity.WARNING:
            check.accept(writer, [finding], "The figures are invented.")
    reader = acting_as(writer, "Test reader")
    decide(Review.now(reader, Settings()), DecisionKind.APPROVED)
    publish(Review.now(writer, Settings()))
    type_into(writer, TITLE, "Chercher une série")
    writer.write(TITLE, "What the page showed", "A text that met another")
    threads.comment(reader, TITLE, "Shorter?", "Chercher")
    unsent.keep(writer, "a box", "Not sent yet")
    decide(Review.now(reader, Settings()), DecisionKind.APPROVED)
    record_pasted(writer, "Test assistant", "1. search_series")
    found = read_file(API, "api.yaml")
    imported = projects.create(workspace, person, "Stations", found.draft(found.named([])))
    workspace.set_removed(person, imported, True)


if __name__ == "__main__":
    (release := REPOSITORY / "tests" / "released" / sys.argv[1]).mkdir()
    with tempfile.TemporaryDirectory() as scratch, closing(Workspace(Path(scratch))) as workspace:
        project = keep_project(release, Path(scratch))
        fill(workspace, project)
        backups.back_up(workspace.folder, release / "workspace.zip")
        expected = {
            "workspace": contents.of_workspace(workspace),
            "project": contents.of_project(project),
            "commands": contents.of_commands(),
        }
    (release / "expected.json").write_text(json.dumps(expected, indent=1) + "\n", encoding="utf-8")
