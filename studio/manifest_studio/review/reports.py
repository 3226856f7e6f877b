"""Writes the differences between two projects for a pipeline, as English text and as JSON."""

from collections.abc import Iterator

from manifest_server.common.values import ABSENT, JsonObject
from manifest_server.common.words import printable
from manifest_server.manifest import write_json
from manifest_studio.catalog.figures.comparison import TableFigures
from manifest_studio.catalog.figures.pairs import FigureOutcome
from manifest_studio.catalog.figures.rows import ChangedFigure
from manifest_studio.design.diff import Change, overall_bump
from manifest_studio.design.diff.changes import DATA
from manifest_studio.design.diff.wording import release_note
from manifest_studio.review.comparing import ProjectDifferences
from manifest_studio.review.figures import HEADINGS, as_line, far_out_warning

_MOST_AS_TEXT = 10
_MOST_AS_JSON = 100


def as_text(differences: ProjectDifferences) -> str:
    bump = overall_bump(change.bump for change in differences.changes)
    tables = (
        "\n".join(map(printable, lines))
        for figures in differences.figures.values()
        if len(lines := [f"{figures.title}:", *_lines(figures)]) > 1
    )
    parts = (release_note(differences.changes), *tables, f"Version bump: {bump.word}\n")
    return "\n\n".join(filter(None, parts))


def _lines(figures: TableFigures) -> Iterator[str]:
    if figures.far_count:
        yield far_out_warning(figures.far_count)
        far = figures.far_out_of_line(_MOST_AS_TEXT)
        yield from (f"! {as_line(figure.within(figures.title))}" for figure in far)
    for outcome in (FigureOutcome.REVISED, FigureOutcome.REMOVED):
        if shown := figures.having(outcome, _MOST_AS_TEXT):
            yield f"{HEADINGS[outcome]} ({len(shown):,} of {figures.counts[outcome]:,}):"
            yield from (f"- {as_line(figure.within(figures.title))}" for figure in shown)


def as_json(differences: ProjectDifferences) -> str:
    return write_json(
        {
            "bump": overall_bump(change.bump for change in differences.changes).word,
            "changes": list(map(_change_as_json, differences.changes)),
            **({"tables": _tables_as_json(differences)} if differences.figures else {}),
        }
    )


def _change_as_json(change: Change) -> JsonObject:
    values = (("old", change.old), ("new", change.new))
    return {
        "bump": change.bump.word,
        "kind": change.kind,
        "tool": change.item if change.address[0] == "tools" and change.address[1:] else None,
        "message": change.summary,
        **({"table": change.address[1] or None} if change.address[0] == DATA else {}),
        **{key: value for key, value in values if value is not ABSENT},
    }


def _tables_as_json(differences: ProjectDifferences) -> list[JsonObject]:
    return [
        {
            "table": key,
            "title": figures.title,
            "new_periods": figures.new_periods,
            "counts": {outcome.name.lower(): figures.counts[outcome] for outcome in HEADINGS}
            | {"far_out_of_line": figures.far_count},
            "far_out_of_line": list(map(_figure_as_json, figures.far_out_of_line(_MOST_AS_JSON))),
            "revised": list(
                map(_figure_as_json, figures.having(FigureOutcome.REVISED, _MOST_AS_JSON))
            ),
            "removed": list(
                map(_figure_as_json, figures.having(FigureOutcome.REMOVED, _MOST_AS_JSON))
            ),
        }
        for key, figures in differences.figures.items()
    ]


def _figure_as_json(figure: ChangedFigure) -> JsonObject:
    return {
        "series": figure.series,
        "area": figure.area,
        "breakdowns": figure.breakdowns,
        "period": figure.period,
        "old": {key: text for key, text in figure.old._asdict().items() if text},
        "new": {key: text for key, text in figure.new._asdict().items() if text},
    }
