"""The design check beside the form, as HTML."""

from collections import Counter

from manifest_server.check import Finding
from manifest_server.check.rule import SEVERITIES
from manifest_server.words import counted
from manifest_studio.draft import NAME_KEYS, SERVER, Address, Draft, digest_of
from manifest_studio.labels import item_label
from manifest_studio.markup import Html, joined, tag
from manifest_studio.ui.text import action, note

_MOST_SHOWN = 12

ByItem = dict[Address, list[Finding]]


def by_item(draft: Draft) -> ByItem:
    """The findings, accepted ones included, under the tool, resource or prompt they are about."""
    items: ByItem = {}
    keys = {section: draft.keys(section) for section in NAME_KEYS}
    for finding in draft.findings:
        match finding.place:
            case (str(section), int(index), *_) if section in keys:
                items.setdefault((section, keys[section][index]), []).append(finding)
            case _:
                items.setdefault(SERVER, []).append(finding)
    return items


def identity(draft: Draft, finding: Finding) -> str:
    """Not its position: a click must not land on the finding that has moved into its place."""
    address = draft.address_of(finding.place)
    return digest_of([finding.rule, address, finding.place[2:], finding.cause or finding.detail])[
        :16
    ]


def panel(draft: Draft, findings: ByItem, item: Address, can_edit: bool) -> Html:
    shown = dict.fromkeys((item, SERVER))
    here = _by_severity([one for key in shown for one in findings.get(key, [])])
    elsewhere = _by_severity([one for key in findings if key not in shown for one in findings[key]])
    unsettled = [one for one in here if not one.accepted_because]
    parts = [_finding(draft, one, can_edit) for one in unsettled[:_MOST_SHOWN]]
    if len(unsettled) > _MOST_SHOWN:
        parts.append(tag("p", f"And {len(unsettled) - _MOST_SHOWN} more here.", css="ms-quiet"))
    parts = parts or [note("good", "Nothing to mend here.")]
    parts += [_accepted(draft, one, can_edit) for one in here if one.accepted_because]
    if following := next((one for one in elsewhere if not one.accepted_because), None):
        where = item_label(draft.address_of(following.place), draft)
        link = action(f"Next: {following.severity} in {where}", "go", identity(draft, following))
        parts.append(tag("div", link, css="ms-actions"))
    heading = tag("h2", "Design check"), _totals([*here, *elsewhere])
    return joined(tag("div", *heading, css="ms-chips ms-panel-head"), *parts)


def _by_severity(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda one: SEVERITIES.index(one.severity))


def _totals(findings: list[Finding]) -> Html:
    counts = Counter(one.severity for one in findings if not one.accepted_because)
    chips = [
        tag(
            "span",
            counted(counts[name], name),
            css=f"ms-chip ms-{name if counts[name] else 'plain'}",
        )
        for name in SEVERITIES
        if counts[name] or name != "suggestion"
    ]
    return tag(
        "div", *chips, tag("span", "in the project", css="ms-quiet"), css="ms-chips", role="status"
    )


def _finding(draft: Draft, finding: Finding, can_edit: bool) -> Html:
    key = identity(draft, finding)
    actions = [action("Go to the field", "go", key)]
    if finding.fix and can_edit:
        actions.append(action(finding.fix.label, "fix", key))
    if finding.severity == "warning" and can_edit:
        actions.append(action("Accept", "accept", key))
    return note(
        finding.severity,
        tag("strong", f"{finding.title}:"),
        f" {finding.detail}",
        tag("p", f"{finding.severity.capitalize()}. {finding.why}", css="ms-quiet"),
        tag("div", *actions, css="ms-actions"),
    )


def _accepted(draft: Draft, finding: Finding, can_edit: bool) -> Html:
    text = tag(
        "p", f"Accepted: {finding.title}. Reason: {finding.accepted_because}", css="ms-quiet"
    )
    reopen = action("Reopen", "reopen", identity(draft, finding)) if can_edit else ""
    return tag("div", text, reopen, css="ms-actions")
