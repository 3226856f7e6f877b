"""Applies a finding's fix, or accepts the finding with a reason."""

from collections.abc import Sequence
from typing import Any

from manifest_server.check import Finding, RenameKey, SetValue, Severity, acceptance_for
from manifest_server.common.messages import tr
from manifest_server.common.values import ABSENT, JsonPath, as_list, as_object, value_at, with_value
from manifest_studio.design.draft import NAME_KEYS, Draft, keyed_tool, plain_tool
from manifest_studio.design.edits import EditRefused, renames


def apply_fix(draft: Draft, finding: Finding) -> Draft:
    _require_current(finding, draft.findings)
    for change in finding.fix.changes if finding.fix else ():
        draft = (
            _set_value(draft, *change)
            if isinstance(change, SetValue)
            else _rename_key(draft, change)
        )
    return draft


def accept(
    draft: Draft, findings: Sequence[Finding], reason: str, current: Sequence[Finding]
) -> Draft:
    """`current` holds all of the draft's findings. Acceptances of any others have lapsed."""
    if any(finding.severity is not Severity.WARNING for finding in findings):
        raise EditRefused(tr("Only a warning can be accepted."))
    if not reason.strip():
        raise EditRefused(tr("Say why the warning does not apply here."))
    for finding in findings:
        _require_current(finding, current)
    added = [acceptance_for(finding, draft.manifest.raw) for finding in findings]
    entries = [entry | {"reason": reason.strip()} for entry in added]
    return draft.set(("server", "accepted"), [*_acceptances_of(draft, current), *entries])


def withdraw_acceptance(draft: Draft, finding: Finding, current: Sequence[Finding]) -> Draft:
    others = [other for other in current if other != finding]
    return draft.set(("server", "accepted"), _acceptances_of(draft, others) or ABSENT)


def _acceptances_of(draft: Draft, findings: Sequence[Finding]) -> list[Any]:
    """Returns the manifest's acceptances of these findings."""
    document = draft.manifest.raw
    wanted = [acceptance_for(finding, document) for finding in findings if finding.accepted_because]
    return [
        kept
        for kept in as_list(document.get("accepted"))
        if any(entry.items() <= as_object(kept).items() for entry in wanted)
    ]


def _require_current(finding: Finding, current: Sequence[Finding]) -> None:
    """A fix holds whole texts, and an old one would overwrite what has been typed since."""
    if finding not in current:
        raise EditRefused(
            tr("The text has changed since this finding was shown. Look at it again.")
        )


def _set_value(draft: Draft, path: JsonPath, value: Any) -> Draft:
    section = str(path[0])
    if section not in NAME_KEYS:
        return Draft(with_value(draft.content, ("server", *path), value))
    if len(path) == 1:
        whole = Draft.of(
            with_value(draft.manifest.raw, path, value), draft.binding, draft.files
        ).with_questions(draft.questions)
        return draft.set(("server",), whole.content["server"]).set(
            (section,), whole.content[section]
        )
    item = draft.address_of(path[:2])
    if section != "tools":
        return draft.set(item, with_value(draft.get(item), path[2:], value))
    changed = with_value(plain_tool(draft.get(item)), path[2:], value)
    return draft.set(item, keyed_tool(changed, draft.input_keys(item[1])))


def _rename_key(draft: Draft, change: RenameKey) -> Draft:
    path, name = change
    address = draft.address_of(path)
    if path[0] == "tools" and len(path) == 2:
        return renames.rename_tool(draft, address[1], name)
    if path[0] == "tools" and path[2:3] == ("inputs",) and len(path) == 4:
        return renames.rename_input(draft, address[1], address[3], name)
    value = value_at(draft.manifest.raw, path)
    return _set_value(_set_value(draft, path, ABSENT), (*path[:-1], name), value)
