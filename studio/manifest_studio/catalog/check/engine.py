"""Runs the rules on the design, the binding and the data, and gives one list of findings."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from functools import lru_cache, partial
from itertools import starmap

from manifest_server.check import SEVERITIES, Finding, with_acceptance
from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import JsonPath, as_object, compact
from manifest_server.common.words import fold
from manifest_server.manifest import Project, Tool, ToolBinding
from manifest_server.sources.base import SourceCapabilities
from manifest_server.sources.documents.files import document_files
from manifest_server.sources.tables import operations
from manifest_server.sources.tables.files import OBSERVATIONS, SERIES
from manifest_studio.catalog.check import binding_rules
from manifest_studio.catalog.check.bound_tools import BoundTool, bound_tool
from manifest_studio.catalog.check.data_findings import data_findings
from manifest_studio.catalog.check.sources import (
    STATISTICAL_KINDS,
    ProjectFiles,
    source_capabilities,
)
from manifest_studio.catalog.contents import Contents, contents_in, contents_of
from manifest_studio.catalog.data_files import DataFiles
from manifest_studio.catalog.observations import codes_in_use
from manifest_studio.design.draft import Draft
from manifest_studio.workspace import NotSaved, Workspace

_NO_FIGURES = tr("the project has no data yet. Load figures, or connect a service.")
_PROMISES_NATIONAL_FIGURE = re.compile(
    r"whole country|entire country|country as a whole|nationwide"
    r"|national (figure|total|value|level)"
    r"|(ensemble du|tout le) pays|pays entier|(niveau|chiffre|total) national"
    r"|(todo el|total del|conjunto del) pais|(nivel|total|cifra|dato) nacional"
)


def check_draft(workspace: Workspace, draft: Draft) -> list[Finding]:
    """Returns all findings on a draft, accepted ones included, the most severe first."""
    if is_design_alone(draft):
        return draft.findings
    try:
        return _all_findings(draft, draft.findings, _files_of(workspace, draft))
    except NotSaved:  # the editor must open on a full disk
        return draft.findings


def check_project(project: Project, design_findings: list[Finding]) -> list[Finding]:
    """Returns the findings on a project folder, given those on its manifest alone."""
    folder = project.folder
    if folder is None or any(finding.rule == "not-a-manifest" for finding in design_findings):
        return design_findings
    documents = tuple(document_files(folder / "docs").values())
    contents = contents_in(DataFiles.in_folder(folder / "data"))
    if not (project.binding.raw or contents.data.files or documents):
        return design_findings
    draft = Draft.of(project.manifest, project.binding, {})
    return _all_findings(draft, design_findings, ProjectFiles(contents, documents, lambda: folder))


def capabilities_by_source(workspace: Workspace, draft: Draft) -> dict[str, SourceCapabilities]:
    """Returns the breakdowns, code lists and fields of each source that has readable data."""
    files, by_source = _files_of(workspace, draft), {}
    for source in draft.binding.sources:
        with suppress(NotSaved):
            capabilities = source_capabilities(draft.binding, source, files)
            if isinstance(capabilities, SourceCapabilities):
                by_source[source] = capabilities
    return by_source


def is_design_alone(draft: Draft) -> bool:
    """Tells whether a draft is a manifest with no binding and no data, which is not a fault."""
    return not draft.binding.raw and not draft.files


def _files_of(workspace: Workspace, draft: Draft) -> ProjectFiles:
    documents = tuple(file for file in draft.files.items() if file[0].startswith("docs/"))
    folder = partial(workspace.files.folder, draft.files)
    return ProjectFiles(contents_of(workspace, draft), documents, folder)


def _all_findings(
    draft: Draft, design_findings: list[Finding], files: ProjectFiles
) -> list[Finding]:
    manifest, binding = draft.manifest, draft.binding
    tools = {tool.path: bound_tool(tool, binding) for tool in manifest.tools}
    in_use = [
        *(entry.bound for entry in tools.values()),
        *map(binding.of_resource, manifest.resources),
    ]
    names = dict.fromkeys(bound.source for bound in in_use if bound)
    sources = {name: source_capabilities(binding, name, files) for name in names}
    capabilities = {
        name: opened for name, opened in sources.items() if isinstance(opened, SourceCapabilities)
    }
    design_findings = [
        binding_rules.without_harmful_fix(
            finding, tools[finding.place[:2]].tool, binding, capabilities
        )
        if finding.fix and finding.place[:2] in tools
        else finding
        for finding in design_findings
        if not _is_refuted(finding, tools, files.contents)
    ]
    # Gaps in a tool that is malformed would only repeat what the design's finding says.
    malformed = {finding.place[:2] for finding in design_findings if finding.stops_the_server}
    others = list(binding_rules.address_findings(manifest))
    for path, entry in tools.items():
        if path not in malformed:
            others += entry.findings(capabilities)
    for name, opened in sources.items():
        served = [
            (entry.tool, entry.bound)
            for entry in tools.values()
            if entry.bound and entry.bound.source == name
        ]
        is_statistical = binding.available[name]["kind"] in STATISTICAL_KINDS
        if isinstance(opened, InputError):
            is_empty = is_statistical and not files.contents.data.of(SERIES)
            detail = _NO_FIGURES if is_empty else str(opened)
            others += binding_rules.source_findings(detail, [tool for tool, _ in served])
        elif is_statistical:
            totals = compact(as_object(binding.available[name].get("totals")))
            is_promised = any(starmap(_promises_national_figure, served))
            others += data_findings(files.contents, totals, is_promised, date.today())
    others = [with_acceptance(finding, manifest.raw) for finding in others]
    return sorted(
        [*design_findings, *others], key=lambda finding: SEVERITIES.index(finding.severity)
    )


def _is_refuted(finding: Finding, tools: Mapping[JsonPath, BoundTool], contents: Contents) -> bool:
    """Tells whether the design's check took one of the data's own codes for a mere name.

    A series or a place that was loaded with nothing but a name has that name as its code.
    """
    entry = tools.get(finding.place[:2])
    if finding.rule != "example-name-for-code" or not (entry and entry.bound):
        return False
    name = str(finding.place[-1])
    parameter, value = entry.bound.inputs.get(name), entry.tool.example.get(name)
    if parameter is None or not isinstance(entry.bound.operation, operations.TableOperation):
        return False
    if parameter == "idno":
        return value in contents.series
    in_use = codes_in_use(contents.data.of(OBSERVATIONS))
    return any(code == value for _, code in in_use)


def _promises_national_figure(tool: Tool, bound: ToolBinding) -> bool:
    if bound.operation is not operations.OBSERVATIONS:
        return False
    texts = (tool.description, *(entry.description for entry in tool.inputs.values()))
    return any(map(_speaks_of_the_country, texts))


@lru_cache(maxsize=1024)
def _speaks_of_the_country(text: str) -> bool:
    return bool(_PROMISES_NATIONAL_FIGURE.search(fold(text)))
