"""Creates a project from an example, a template, a manifest file or nothing."""

from manifest_server.check import check_manifest
from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import ABSENT, JsonObject
from manifest_server.manifest import (
    MANIFEST_FILE,
    Binding,
    Project,
    content_files,
    parse_manifest,
    read_bytes,
    read_project,
)
from manifest_studio.design.diff.alignment import align_keys
from manifest_studio.design.draft import Draft
from manifest_studio.design.language import DEFAULT_LANGUAGE
from manifest_studio.design.questions import FILE_NAME
from manifest_studio.design.templates import TEMPLATES, empty_design
from manifest_studio.export.manifest import without_draft_mark
from manifest_studio.i18n import reader_translator
from manifest_studio.people import STUDIO, Person, Role
from manifest_studio.trial.question_sets import read_questions
from manifest_studio.workspace import Workspace
from manifest_studio.workspace.editing import Editing


def ensure_a_project(workspace: Workspace) -> None:
    """A new workspace opens on the example."""
    if workspace.projects():  # asked first, so that a read-only workspace still opens
        return
    with workspace.database.transaction():
        if not workspace.projects():
            start_from_example(workspace, STUDIO)


def start_from_example(workspace: Workspace, person: Person, template: str = "statistics") -> str:
    """The examples are in English, like their data. Only the name is in the reader's language."""
    person.require(Role.EDITOR)
    draft = draft_of(workspace, read_project(TEMPLATES[template].example))
    name = reader_translator().render(TEMPLATES[template].example_name)
    return create(workspace, person, name, draft)


def start_from_template(
    workspace: Workspace, person: Person, template: str, language: str = DEFAULT_LANGUAGE
) -> str:
    draft = TEMPLATES[template].draft(language)
    return create(workspace, person, draft.worded(TEMPLATES[template].project_name), draft)


def start_empty(workspace: Workspace, person: Person, language: str = DEFAULT_LANGUAGE) -> str:
    draft = empty_design(language)
    return create(workspace, person, draft.worded(tr("New project")), draft)


def start_from_file(workspace: Workspace, person: Person, data: bytes, file_name: str) -> str:
    draft = Draft.of(open_manifest(data, file_name), Binding({}), {})
    return create(workspace, person, draft.manifest.server.strip() or file_name, draft)


def replace_manifest(editing: Editing, data: bytes, file_name: str) -> None:
    """The project keeps its data and binding, and Undo brings the old manifest back."""
    manifest = open_manifest(data, file_name)
    editing.apply(
        tr("Opened {file}", file=file_name),
        lambda old: align_keys(
            Draft.of(manifest, old.binding, old.files).with_questions(old.questions), old
        ),
    )


def draft_of(workspace: Workspace, project: Project) -> Draft:
    files = workspace.files.add_all(content_files(project.folder) if project.folder else {})
    return with_questions_read(
        workspace,
        Draft.of(editable_manifest(project.manifest, MANIFEST_FILE), project.binding, files),
    )


def with_questions_read(workspace: Workspace, draft: Draft) -> Draft:
    """A draft holds its questions as rows, so that they follow renames and merge one by one."""
    if (digest := draft.files.get(FILE_NAME)) is None:
        return draft
    rows = read_questions(read_bytes(workspace.files.path(digest)), FILE_NAME)
    return draft.set(("files", FILE_NAME), ABSENT).with_questions(rows)


def open_manifest(data: bytes, file_name: str) -> JsonObject:
    return editable_manifest(parse_manifest(data, file_name).value, file_name)


def editable_manifest(document: JsonObject, name: str) -> JsonObject:
    """Returns the document without its draft marks, and refuses one that is no manifest."""
    for finding in check_manifest(document):
        if finding.rule == "not-a-manifest":
            raise InputError(
                tr("{file} is not a manifest: {cause}", file=name, cause=finding.detail)
            )
    return without_draft_mark(document)


def create(workspace: Workspace, person: Person, name: str, draft: Draft) -> str:
    """Returns the new project's identifier. A name that is taken gets a number."""
    taken = {project.name for project in workspace.projects()}
    names = (name, *(f"{name} {number}" for number in range(2, len(taken) + 2)))
    free_name = next(candidate for candidate in names if candidate not in taken)
    return workspace.create_project(person, free_name, draft)
