"""Runs the rules on the design, the binding and the data, and gives one list of findings."""

import re
from contextlib import suppress
from datetime import date
from functools import lru_cache, partial
from itertools import starmap

from manifest_server.check import SEVERITIES, Finding, with_acceptance
from manifest_server.common.errors import InputError
from manifest_server.common.values import as_object, compact
from manifest_server.common.words import fold
from manifest_server.manifest import Project, Tool, ToolBinding
from manifest_server.sources.base import SourceCapabilities
from manifest_server.sources.documents.files import document_files
from manifest_server.sources.tables import operations
from manifest_server.sources.tables.files import SERIES
from manifest_studio.catalog.check import binding_rules
from manifest_studio.catalog.check.bound_tools import bound_tool
from manifest_studio.catalog.check.data_findings import data_findings
from manifest_studio.catalog.check.sources import (
    STATISTICAL_KINDS,
    ProjectFiles,
    source_capabilities,
)
from manifest_studio.catalog.contents import contents_in, contents_of
from manifest_studio.catalog.data_files import DataFiles
from manifest_studio.design.draft import Draft
from manifest_studio.workspace import NotSaved, Workspace

_NO_FIGURES = "the project has no data yet. Load figures, or connect a service."
_PROMISES_NATIONAL_FIGURE = re.compile(
    r"whole country|entire country|country as a whole|nationwide"
    r"|national (figure|total|value|level)"
    r"|(ensemble du|tout le) pays|pays entier|(niveau|chiffre|total) national"
    r"|(todo el|total del|conjunto del) pais|(nivel|total|cifra|dato) nacional"
)


def check_draft(workspace: Workspace, draft: Draft) -> list[Finding]:
    """Gives all findings on a draft, the most severe first, with the accepted ones."""
    if is_design_alone(draft):
        return draft.findings
    try:
        return _findings(draft, draft.findings, _files_of(workspace, draft))
    except NotSaved:  # the editor must open on a full disk
        return draft.findings


def check_project(project: Project, on_design: list[Finding]) -> list[Finding]:
    """Gives the same for a project folder, from the findings on its manifest."""
    folder = project.folder
    if folder is None or any(finding.rule == "not-a-manifest" for finding in on_design):
        return on_design
    documents = tuple(document_files(folder / "docs").values())
    contents = contents_in(DataFiles.in_folder(folder / "data"))
    if not (project.binding.raw or contents.data.files or documents):
        return on_design
    draft = Draft.of(project.manifest, project.binding, {})
    return _findings(draft, on_design, ProjectFiles(contents, documents, lambda: folder))


def capabilities_by_source(workspace: Workspace, draft: Draft) -> dict[str, SourceCapabilities]:
    """Gives the breakdowns, code lists and fields of each source that has readable data."""
    files, offers = _files_of(workspace, draft), {}
    for source in draft.binding.sources:
        with suppress(NotSaved):
            if isinstance(
                offer := source_capabilities(draft.binding, source, files), SourceCapabilities
            ):
                offers[source] = offer
    return offers


def is_design_alone(draft: Draft) -> bool:
    """Tells whether it is a manifest with no binding and no data, which is no fault in it."""
    return not draft.binding.raw and not draft.files


def _files_of(workspace: Workspace, draft: Draft) -> ProjectFiles:
    documents = tuple(file for file in draft.files.items() if file[0].startswith("docs/"))
    folder = partial(workspace.files.folder, draft.files)
    return ProjectFiles(contents_of(workspace, draft), documents, folder)


def _findings(draft: Draft, on_design: list[Finding], files: ProjectFiles) -> list[Finding]:
    manifest, binding = draft.manifest, draft.binding
    tools = {tool.path: bound_tool(tool, binding) for tool in manifest.tools}
    in_use = [*(own.bound for own in tools.values()), *map(binding.of_resource, manifest.resources)]
    names = dict.fromkeys(bound.source for bound in in_use if bound)
    sources = {name: source_capabilities(binding, name, files) for name in names}
    offers = {
        name: offer for name, offer in sources.items() if isinstance(offer, SourceCapabilities)
    }
    on_design = [
        binding_rules.without_harmful_fix(finding, tools[finding.place[:2]].tool, binding, offers)
        if finding.fix and finding.place[:2] in tools
        else finding
        for finding in on_design
    ]
    # Gaps in a tool that is malformed would only repeat what the design's finding says.
    malformed = {finding.place[:2] for finding in on_design if finding.stops_the_server}
    others = list(binding_rules.address_findings(manifest))
    for own in (own for path, own in tools.items() if path not in malformed):
        others += own.findings(offers)
    for name, offer in sources.items():
        served = [(t.tool, t.bound) for t in tools.values() if t.bound and t.bound.source == name]
        is_statistical = binding.available[name]["kind"] in STATISTICAL_KINDS
        if isinstance(offer, InputError):
            is_empty = is_statistical and not files.contents.data.of(SERIES)
            cause = _NO_FIGURES if is_empty else str(offer)
            others += binding_rules.source_findings(cause, [tool for tool, _ in served])
        elif is_statistical:
            totals = compact(as_object(binding.available[name].get("totals")))
            is_promised = any(starmap(_promises_national_figure, served))
            others += data_findings(files.contents, totals, is_promised, date.today())
    others = [with_acceptance(finding, manifest.raw) for finding in others]
    return sorted([*on_design, *others], key=lambda finding: SEVERITIES.index(finding.severity))


def _promises_national_figure(tool: Tool, bound: ToolBinding) -> bool:
    if bound.operation is not operations.OBSERVATIONS:
        return False
    texts = (tool.description, *(entry.description for entry in tool.inputs.values()))
    return any(map(_speaks_of_the_country, texts))


@lru_cache(maxsize=1024)
def _speaks_of_the_country(text: str) -> bool:
    return bool(_PROMISES_NATIONAL_FIGURE.search(fold(text)))
