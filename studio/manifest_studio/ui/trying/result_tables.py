"""Lays out a trial's results as tables: by question, and by the tools that were confused."""

from manifest_server.common.values import as_text
from manifest_server.common.words import listed
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.design.draft import Address, Draft
from manifest_studio.design.labels import item_label
from manifest_studio.i18n import tr, trc
from manifest_studio.trial import mending, tallies
from manifest_studio.trial.records import Trial
from manifest_studio.trial.results import VERDICTS, Speaker, TranscriptLine, TrialResult, Verdict
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets.text import action

ResultRow = tuple[TrialResult | None, TrialResult]
"""A question has its result in the baseline, if that graded it, and its result in the trial."""

_TONES = {Verdict.RIGHT: "good", Verdict.WRONG_TOOL: "error", Verdict.NOT_RUN: "plain"}
_SPEAKERS = {
    Speaker.ASSISTANT: trc("in a transcript", "Assistant:"),
    Speaker.CALL: trc("in a transcript", "Call:"),
    Speaker.SERVER: trc("in a transcript", "Server:"),
    Speaker.STUDIO: trc("in a transcript", "Studio:"),
}
_NO_CALL = tr("no call")


def question_table(view: View, trial: Trial, baseline: Trial | None, rows: list[ResultRow]) -> Html:
    """Returns a row for each question, with buttons that report the addresses to mend."""
    tried = view.workspace.draft(trial.revision)
    titles = (tr("Question"), *_result_titles(trial, baseline), tr("To mend"))
    head = tag("tr", *(tag("th", title, scope="col") for title in titles))
    body = []
    for earlier, result in rows:
        expected = tr("Expected: {tools}", tools=listed(result.expected, "or") or _NO_CALL)
        buttons = (
            action(_owner_of(address, view.draft, tried), *address)
            for address in mending.fields_behind(result, tried)
            if address[1] in view.draft.keys("tools")
        )
        cells = [
            join_html(prose(result.question), prose(expected, css="ms-quiet")),
            *map(_result_cell, (earlier, result) if baseline else (result,)),
            tag("div", *buttons, css="ms-actions"),
        ]
        body.append(tag("tr", *(tag("td", cell) for cell in cells)))
    # It takes the focus, so that it scrolls by keyboard even when it holds no button.
    return tag("table", tag("thead", head), tag("tbody", *body), css="ms-table", tabindex="0")


def _result_titles(trial: Trial, baseline: Trial | None) -> list[str]:
    if baseline is None:
        return [trial.title]
    if baseline.has_same_picker(trial) and baseline.id < trial.id:
        return [tr("Before"), tr("After")]
    return [baseline.title, trial.title]


def _owner_of(description: Address, draft: Draft, tried: Draft) -> str:
    """Names the tool or the input that has this description, by today's names if it can."""
    tool = item_label(description, draft, tried)
    if description[2] != "inputs":
        return tool
    name_address = (*description[:4], "name")
    name = as_text(draft.get(name_address)) or as_text(tried.get(name_address))
    return tr("the input {name} in {tool}", name=name, tool=tool)


def _result_cell(result: TrialResult | None) -> Html:
    if result is None:
        return prose(tr("Not graded"), css="ms-quiet")
    chips = [_chip(VERDICTS[result.verdict], _TONES.get(result.verdict, "warning"))]
    for is_given, given, missing in (
        (result.figure_given, tr("✓ figure"), tr("No figure")),
        (result.source_given, tr("✓ source"), tr("No source")),
    ):
        if is_given is not None:
            chips.append(_chip(given, "good") if is_given else _chip(missing, "error"))
    parts = [tag("div", *chips, tag("span", result.picked or "", css="ms-name"), css="ms-chips")]
    if result.detail:
        parts.append(prose(result.detail, css="ms-quiet"))
    if result.transcript:
        parts.append(_transcript(result.transcript))
    return join_html(*parts)


def _chip(text: str, tone: str) -> Html:
    return tag("span", text, css=f"ms-chip ms-{tone}")


def _transcript(lines: list[TranscriptLine]) -> Html:
    paragraphs = (prose(tag("strong", _SPEAKERS[speaker]), " ", text) for speaker, text in lines)
    return tag("details", tag("summary", tr("Transcript"), css="ms-quiet"), *paragraphs)


def confusion_table(results: list[TrialResult]) -> Html:
    """Returns a row for each expected tool and a column for each picked one, shaded by count."""
    counts = tallies.confusions(results)
    names = sorted(
        {name for pair in counts for name in pair}, key=lambda name: (name is None, name)
    )
    highest = max(counts.values(), default=1)

    def cell(expected: str | None, picked: str | None) -> Html:
        count, tone = counts[expected, picked], "good" if expected == picked else "error"
        shade = round(12 + 43 * count / highest) if count else 0
        return tag("td", str(count or ""), css=f"ms-{tone}", style=f"--share: {shade}%")

    head = tag(
        "tr",
        tag("th", tr("Expected ↓ picked →")),
        *(tag("th", name or _NO_CALL, scope="col") for name in names),
    )
    rows = (
        tag(
            "tr",
            tag("th", expected or _NO_CALL, scope="row"),
            *(cell(expected, picked) for picked in names),
        )
        for expected in names
        if any(pair[0] == expected for pair in counts)
    )
    return tag("div", tag("table", head, *rows, css="ms-table ms-matrix"), css="ms-wide")
