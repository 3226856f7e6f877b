"""Holds the rules on what answers each tool."""

import re
from collections.abc import Iterator, Mapping

from manifest_server.check import Finding, Fix, SetValue, Severity
from manifest_server.common.errors import InputError
from manifest_server.common.messages import sentences, tr
from manifest_server.common.values import JsonPath, as_object, with_value
from manifest_server.common.words import quoted
from manifest_server.manifest import Binding, Manifest, Tool, ToolBinding
from manifest_server.runtime import ANSWERED_BY, BindingGapKind, missing_outputs, tool_gaps
from manifest_server.sources.base import SourceCapabilities
from manifest_studio.catalog.check.rule import ProjectRule
from manifest_studio.design.diff.changes import DATA
from manifest_studio.design.edits.upgrades import needs_upgrade
from manifest_studio.export.naming import public_address

_GAP_RULES = {
    BindingGapKind.UNANSWERED: ProjectRule(
        "tool-unanswered",
        Severity.ERROR,
        tr("The tool cannot be served"),
        tr("A model that chooses it would get no answer."),
    ),
    BindingGapKind.INPUT: ProjectRule(
        "input-unmatched",
        Severity.ERROR,
        tr("The tool cannot be served with these inputs"),
        tr("A model would take the answer for one to the question that it asked."),
    ),
    BindingGapKind.OUTPUT: ProjectRule(
        "output-not-given",
        Severity.ERROR,
        tr("The tool cannot be served with these outputs"),
        tr("A model plans on the fields that the tool promises."),
    ),
}
SOURCE_UNUSABLE = ProjectRule(
    "source-unusable",
    Severity.ERROR,
    tr("The tool has nothing to answer from"),
    tr("The server does not start until each of its sources can be read."),
)
ADDRESS_UNUSABLE = ProjectRule(
    "address-unusable",
    Severity.ERROR,
    tr("The server cannot be listed"),
    tr("Clients and registries are given this address."),
)
INPUT_UNNAMED = ProjectRule(
    "input-unnamed",
    Severity.WARNING,
    tr("An input is named after a column's position"),
    tr("A model cannot tell what such an input selects."),
)
EARLIER_WORDING = ProjectRule(
    "earlier-wording",
    Severity.SUGGESTION,
    tr("The tool does not teach all that the server can do"),
    tr("A model makes a call for each area, where one call would do."),
)
RULES = (*_GAP_RULES.values(), SOURCE_UNUSABLE, ADDRESS_UNUSABLE, INPUT_UNNAMED, EARLIER_WORDING)

_POSITIONAL_NAME = re.compile(
    r"((col|column|colonne|columna|unnamed|field|var|group|header_row|row|level)_?\d+"
    r"|header_row|section_headings|indents)(_\d+)?",
    re.IGNORECASE,
)
_READ_THE_REPLY = tr(
    'An API answers this tool, so first say where that is in its reply: under "Answered by", '
    "fetch a sample reply and have the rows and outputs proposed."
)
_CHOOSE_ANOTHER = tr('What answers this tool cannot give that. Look under "Answered by".')


def source_findings(detail: str, tools: list[Tool]) -> Iterator[Finding]:
    """Marks each tool of a source that cannot be opened, or the data if it answers no tool."""
    places: list[tuple[JsonPath, str | None]]
    places = [((*tool.path, ANSWERED_BY), tool.name) for tool in tools]
    for place, name in places or [((DATA, ""), None)]:
        yield SOURCE_UNUSABLE.finding(place, detail, tool=name)._replace(remedy=(DATA, ""))


def address_findings(manifest: Manifest) -> Iterator[Finding]:
    try:
        public_address(manifest)
    except InputError as error:
        yield ADDRESS_UNUSABLE.finding(("publicAddress",), str(error))


def tool_findings(
    tool: Tool, bound: ToolBinding | None, capabilities: Mapping[str, SourceCapabilities]
) -> Iterator[Finding]:
    for gap in tool_gaps(tool, bound, capabilities):
        yield _GAP_RULES[gap.kind].finding(gap.path, gap.message, tool=tool.name)
    for name in filter(_POSITIONAL_NAME.fullmatch, tool.inputs):
        detail = tr("rename {name} to say what it selects, such as industry.", name=quoted(name))
        yield INPUT_UNNAMED.finding((*tool.path, "inputs", name), detail, name, tool.name)
    if bound and needs_upgrade(tool, bound):
        yield EARLIER_WORDING.finding(
            tool.path,
            tr(
                "it can take places by name, several at once, and the latest period. The fix adds "
                "the input latest and rewords what the template wrote. Your own texts get a "
                "sentence more."
            ),
            tool=tool.name,
            fix=Fix(tr("Add the input and the wording"), ()),
        )


def without_harmful_fix(
    finding: Finding, tool: Tool, binding: Binding, capabilities: Mapping[str, SourceCapabilities]
) -> Finding:
    """Drops a fix that would leave the tool unable to be served, and leads to the binding."""
    mended, depth = tool.raw, len(tool.path)
    for change in finding.fix.changes if finding.fix else ():
        # A rename is safe, because it takes the binding along.
        if isinstance(change, SetValue) and change.path[:depth] == tool.path:
            mended = with_value(mended, change.path[depth:], change.value)
    if mended is tool.raw or (bound := binding.of_tool(tool)) is None:
        return finding
    after = Tool(tool.path, as_object(mended))
    if _faults(after, binding, capabilities) <= _faults(tool, binding, capabilities):
        return finding
    is_api = binding.available[bound.source]["kind"] == "api"
    return finding._replace(
        fix=None,
        detail=sentences(finding.detail, _READ_THE_REPLY if is_api else _CHOOSE_ANOTHER),
        remedy=(*tool.path, ANSWERED_BY),
    )


def _faults(
    tool: Tool, binding: Binding, capabilities: Mapping[str, SourceCapabilities]
) -> set[str]:
    """Returns each output that cannot be given, and the message of every other gap."""
    bound = binding.of_tool(tool)
    gaps = {
        gap.message
        for gap in tool_gaps(tool, bound, capabilities)
        if gap.kind is not BindingGapKind.OUTPUT
    }
    return gaps | set(missing_outputs(tool, bound, capabilities.get(bound.source)) if bound else ())
