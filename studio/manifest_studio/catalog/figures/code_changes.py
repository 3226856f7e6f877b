"""Words the changes to the places and to the codes of the breakdowns."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from manifest_server.common.messages import tr
from manifest_server.common.words import listed, quoted
from manifest_server.sources.tables import files
from manifest_server.statistics import AREA, NATIONAL, TOTAL, normalized_label
from manifest_studio.catalog.contents import Contents
from manifest_studio.catalog.figures.comparison import DataComparison
from manifest_studio.catalog.figures.fields import FieldChange, field_changes
from manifest_studio.catalog.observations import CodeKey
from manifest_studio.catalog.places import whole_country
from manifest_studio.design.diff import Bump, ChangeKind
from manifest_studio.ingest.metadata import SeriesRecord, labels_in

_MOST_NAMED = 8


class CodeChange(NamedTuple):
    codelist: str
    kind: ChangeKind
    bump: Bump
    sentence: str


def code_changes(comparison: DataComparison) -> Iterator[CodeChange]:
    """Yields the changes. It is a breaking one if a call is no longer answered.

    A merge breaks nothing, because the merged codes keep answering.
    """
    old, new, merges = comparison.old, comparison.new, comparison.merges
    if not comparison.changed_files and old.codes == new.codes:
        return
    before, after = comparison.codes_in_use
    merged: dict[CodeKey, list[str]] = defaultdict(list)
    for (codelist, code), kept in merges.items():
        merged[codelist, kept].append(code)
    for (codelist, kept), codes in merged.items():
        sentence = tr(
            "Merged {codes} into {kept}, in {codelist}. Calls that name a merged code "
            "still get their answer.",
            codes=_quoted_list(codes),
            kept=quoted(kept),
            codelist=codelist,
        )
        yield CodeChange(codelist, ChangeKind.CHANGED, Bump.PATCH, sentence)
    understood = _spellings(new)
    lost = [key for key in before if key not in after and key not in merges and key[1] != TOTAL]
    unlisted = [key for key in old.codes if key not in new.codes and key not in merges]
    dropped = [key for key in _aliases(old) if (key[0], normalized_label(key[1])) not in understood]
    known = {*before, *old.codes, *merged}
    known_spellings = {*_aliases(old), *merges}
    groups: list[tuple[Iterable[CodeKey], ChangeKind, Bump, Callable[[str, str], str]]] = [
        (
            lost,
            ChangeKind.REMOVED,
            Bump.MAJOR,
            lambda codelist, codes: tr(
                "These codes of {codelist} no longer have any figures: {codes}.",
                codelist=codelist,
                codes=codes,
            ),
        ),
        (
            (key for key in dropped if key not in after),
            ChangeKind.REMOVED,
            Bump.MAJOR,
            lambda codelist, codes: tr(
                "These spellings in {codelist} are no longer understood: {codes}.",
                codelist=codelist,
                codes=codes,
            ),
        ),
        (
            (key for key in unlisted if key not in before or key in after),
            ChangeKind.REMOVED,
            Bump.PATCH,
            lambda codelist, codes: tr(
                "These codes of {codelist} are no longer described: {codes}.",
                codelist=codelist,
                codes=codes,
            ),
        ),
        (
            (key for key in dict.fromkeys([*new.codes, *after]) if key not in known),
            ChangeKind.ADDED,
            Bump.MINOR,
            lambda codelist, codes: tr(
                "Added these codes to {codelist}: {codes}.", codelist=codelist, codes=codes
            ),
        ),
        (
            (key for key in _aliases(new) if key not in known_spellings),
            ChangeKind.ADDED,
            Bump.MINOR,
            lambda codelist, codes: tr(
                "These spellings in {codelist} are now understood: {codes}.",
                codelist=codelist,
                codes=codes,
            ),
        ),
    ]
    for keys, kind, bump, describe in groups:
        for codelist, codes in _by_codelist(keys).items():
            yield CodeChange(codelist, kind, bump, describe(codelist, _quoted_list(codes)))
    yield from _country_changes(comparison)


def _country_changes(comparison: DataComparison) -> Iterator[CodeChange]:
    old_country, new_country = (
        whole_country(side.codes_in(AREA)) for side in (comparison.old, comparison.new)
    )
    if old_country != new_country:
        is_replaced = (
            old_country != NATIONAL and comparison.merges.get((AREA, old_country)) != new_country
        )
        sentence = tr(
            "The whole country is now {code}, which a call with no area gets.",
            code=quoted(new_country),
        )
        yield CodeChange(
            AREA, ChangeKind.CHANGED, Bump.MAJOR if is_replaced else Bump.MINOR, sentence
        )


def code_field_changes(comparison: DataComparison) -> list[tuple[str, FieldChange]]:
    """Returns the changes of labels and parents, each with the name of its code."""
    old, new = comparison.old.codes, comparison.new.codes
    if old == new:
        return []
    undescribed: dict[CodeKey, SeriesRecord] = {key: {} for key in comparison.codes_in_use[0]}
    return [
        (f"{codelist} {code}", change)
        for (codelist, code), change in field_changes(undescribed | old, new)
        if change.field not in ("aliases", "national")
    ]


def _aliases(contents: Contents) -> list[CodeKey]:
    return [
        (codelist, alias)
        for (codelist, _), record in contents.codes.items()
        for alias in files.aliases_in(record.get("aliases", ""))
    ]


def _spellings(contents: Contents) -> set[CodeKey]:
    """Returns every code, label and alias that a call may use, in normalised form."""
    labelled = (
        (codelist, text)
        for (codelist, code), record in contents.codes.items()
        for text in (code, *labels_in(record).values())
    )
    return {
        (codelist, normalized_label(text)) for codelist, text in (*labelled, *_aliases(contents))
    }


def _by_codelist(keys: Iterable[CodeKey]) -> dict[str, list[str]]:
    codes = defaultdict(list)
    for codelist, code in keys:
        codes[codelist].append(code)
    return codes


def _quoted_list(codes: list[str]) -> str:
    return listed(map(quoted, codes), most=_MOST_NAMED)
