"""Reports usage as JSON and as text for the `usage` command, in words that the page shares."""

from collections.abc import Iterator

from manifest_server.common.messages import sentences, tr, trc
from manifest_server.common.values import JsonObject
from manifest_server.common.words import printable, shortened
from manifest_server.serving.usage_log import CallOutcome
from manifest_studio.usage.replay import Replay
from manifest_studio.usage.summary import ProblemKind, Usage, UsageProblem

TITLES: dict[ProblemKind, str] = {
    ProblemKind.NO_RESULT: tr("Searches without a result"),
    ProblemKind.PARTIAL_RESULT: tr("Searches that found only some of their words"),
    ProblemKind.UNKNOWN_CODE: tr("Places and codes that were not known"),
    ProblemKind.NO_FIGURES: tr("Calls that found no figures"),
    ProblemKind.WRONG_CALL: tr("Errors by tool and input"),
    ProblemKind.SERVER_FAULT: tr("Calls that the server failed at"),
}
OUTCOMES: dict[CallOutcome, str] = {
    CallOutcome.FOUND: trc("the outcome of calls", "Answered"),
    CallOutcome.PARTLY: tr("Partly answered"),
    CallOutcome.NOTHING: tr("Nothing found"),
    CallOutcome.ERROR: tr("Wrong call"),
    CallOutcome.FAILED: tr("Server fault"),
}

_JSON_KEYS = {
    ProblemKind.NO_RESULT: "searches_without_result",
    ProblemKind.PARTIAL_RESULT: "searches_with_partial_result",
    ProblemKind.UNKNOWN_CODE: "unknown_codes",
    ProblemKind.NO_FIGURES: "calls_without_figures",
    ProblemKind.WRONG_CALL: "errors",
    ProblemKind.SERVER_FAULT: "server_faults",
}
_LINES_IN_A_SECTION = 20


def as_json(usage: Usage, replay: Replay | None) -> JsonObject:
    outcomes = usage.outcomes
    return {
        "calls": usage.calls,
        "outcomes": {outcome.value: outcomes[outcome] for outcome in CallOutcome},
        "days": [
            {"date": str(day), "calls": usage.days[day].total()} for day in sorted(usage.days)
        ],
        "tools": [{"tool": tool, "count": count} for tool, count in usage.tools.most_common()],
        "series": [{"idno": idno, "count": count} for idno, count in usage.series.most_common()],
        **{
            key: [
                _problem_fields(problem) | {"count": problem.count}
                for problem in usage.problems(kind)
            ]
            for kind, key in _JSON_KEYS.items()
        },
        "replay": replay
        and {"failed": replay.failed, "replayed": replay.replayed, "succeeded": replay.succeeded},
        "unreadable_lines": usage.unreadable_lines,
    }


def _problem_fields(problem: UsageProblem) -> JsonObject:
    call = problem.example
    match problem.kind:
        case ProblemKind.NO_RESULT | ProblemKind.PARTIAL_RESULT:
            return {"query": problem.subject}
        case ProblemKind.UNKNOWN_CODE:
            return {"codelist": call.codelist, "spelling": problem.subject}
        case ProblemKind.NO_FIGURES:
            return {"tool": call.tool, "idno": problem.subject or None}
        case ProblemKind.WRONG_CALL:
            return {"tool": call.tool, "input": problem.subject or None, "message": call.message}
        case ProblemKind.SERVER_FAULT:
            return {"tool": call.tool}


def as_text(usage: Usage, replay: Replay | None) -> str:
    return "".join(f"{line}\n" for line in _lines(usage, replay))


def _lines(usage: Usage, replay: Replay | None) -> Iterator[str]:
    yield span_in_words(usage)
    sections = {
        "Outcomes": [(OUTCOMES[outcome], count) for outcome, count in usage.outcomes.most_common()],
        "Latest days": [(str(day), usage.days[day].total()) for day in sorted(usage.days)[::-1]],
        "Series most asked for": usage.series.most_common(),
        **{
            title: [
                ("  ".join(filter(None, _problem_fields(problem).values())), problem.count)
                for problem in usage.problems(kind)
            ]
            for kind, title in TITLES.items()
        },
    }
    for title, rows in sections.items():
        if rows:
            yield from ("", title)
        for text, count in rows[:_LINES_IN_A_SECTION]:
            yield f"{count:>9,}  {printable(shortened(text, 160))}"
        if len(rows) > _LINES_IN_A_SECTION:
            yield f"{'':>9}  More in --format json: {len(rows) - _LINES_IN_A_SECTION:,}"
    if replay and replay.failed:
        yield from ("", replay_in_words(replay))


def span_in_words(usage: Usage) -> str:
    """Says which days the logs cover, with their numbers of calls and of unreadable lines."""
    if usage.calls:
        span = tr(
            "Calls from {first:%Y-%m-%d} to {last:%Y-%m-%d} (UTC): {calls:,}.",
            first=min(usage.days),
            last=max(usage.days),
            calls=usage.calls,
        )
    else:
        span = tr("The logs hold no call yet.")
    if not usage.unreadable_lines:
        return span
    unreadable = tr("Lines that could not be read: {lines:,}.", lines=usage.unreadable_lines)
    return sentences(span, unreadable)


def replay_in_words(replay: Replay) -> str:
    result = tr(
        "Failed calls that now succeed: {succeeded:,} of {replayed:,}.",
        succeeded=replay.succeeded,
        replayed=replay.replayed,
    )
    if replay.failed == replay.replayed:
        return result
    left_out = tr(
        "Not replayed: {calls:,}. They are the rarest, had private or very long arguments, or are "
        "for a tool that cannot be called here.",
        calls=replay.failed - replay.replayed,
    )
    return sentences(result, left_out)
