"""Acting on a finding: applying its fix, or accepting it with a reason."""

from typing import Any

from manifest_server.check import Finding
from manifest_server.check.findings import acceptance_for
from manifest_server.check.rule import Put, Rename
from manifest_server.values import ABSENT, JsonPath, as_list, as_object, value_at, with_value
from manifest_studio.draft import NAME_KEYS, Draft, keyed_tool, plain_tool
from manifest_studio.edits import EditRefused, renames


def apply_fix(draft: Draft, finding: Finding) -> Draft:
    _require_current(draft, finding)
    for change in finding.fix.changes if finding.fix else ():
        draft = _put(draft, *change) if isinstance(change, Put) else _renamed(draft, change)
    return draft


def accept(draft: Draft, finding: Finding, reason: str) -> Draft:
    if finding.severity != "warning":
        raise EditRefused("Only a warning can be accepted.")
    if not reason.strip():
        raise EditRefused("Say why the warning does not apply here.")
    _require_current(draft, finding)
    entry = acceptance_for(finding, draft.manifest.raw)
    entries = [*_without(draft, entry), entry | {"reason": reason.strip()}]
    return draft.set(("server", "accepted"), entries)


def withdraw_acceptance(draft: Draft, finding: Finding) -> Draft:
    entry = acceptance_for(finding, draft.manifest.raw)
    return draft.set(("server", "accepted"), _without(draft, entry) or ABSENT)


def _without(draft: Draft, entry: dict[str, Any]) -> list[Any]:
    """The acceptances less this one, and less those that have lapsed."""
    document = draft.manifest.raw
    holding = [acceptance_for(one, document) for one in draft.findings if one.accepted_because]
    return [
        kept
        for kept in as_list(document.get("accepted"))
        if any(one != entry and one.items() <= as_object(kept).items() for one in holding)
    ]


def _require_current(draft: Draft, finding: Finding) -> None:
    """A fix holds whole texts, and an old one would overwrite what has been typed since."""
    if finding not in draft.findings:
        raise EditRefused("The text has changed since this finding was shown. Look at it again.")


def _put(draft: Draft, path: JsonPath, value: Any) -> Draft:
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


def _renamed(draft: Draft, change: Rename) -> Draft:
    path, name = change
    address = draft.address_of(path)
    if path[0] == "tools" and len(path) == 2:
        return renames.rename_tool(draft, address[1], name)
    if path[0] == "tools" and path[2:3] == ("inputs",) and len(path) == 4:
        return renames.rename_input(draft, address[1], address[3], name)
    value = value_at(draft.manifest.raw, path)
    return _put(_put(draft, path, ABSENT), (*path[:-1], name), value)
