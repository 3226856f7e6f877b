"""Finds what a column titled only "Code" or "Name" is the code or the name of."""

from collections.abc import Iterator
from itertools import takewhile

from manifest_studio.ingest.detect.sample import BlockSample
from manifest_studio.ingest.notation.titles import (
    role_by_title,
    says_code,
    says_only_code,
    says_only_label,
    subject_of,
)
from manifest_studio.ingest.roles import AssignedRole, LevelRole


def roles_around(sample: BlockSample, subject: int) -> dict[int, AssignedRole]:
    """Returns the roles of a column of series or areas, and of its code and name beside it.

    It returns nothing for any other column, or where the rows do not show that they belong to it.
    """
    titles = sample.written_titles
    role = role_by_title(titles[subject])
    if role is not LevelRole.SERIES and role is not LevelRole.AREA:
        return {}
    beside = [*_belonging(sample, subject, -1), *_belonging(sample, subject, 1)]
    if not beside or not _stands_alone(sample, subject, role):
        return {}
    # A row with no code would lose its series, while an area then goes by its name.
    codes = [
        column
        for column in beside
        if says_only_code(titles[column])
        and not says_code(titles[subject])
        and (role is LevelRole.AREA or "" not in sample.texts[column])
    ]
    coded = codes[0] if codes else subject
    names = [column for column in beside if says_only_label(titles[column])]
    if role is LevelRole.AREA and not sample.holds_codes(subject):
        names = []  # its places have their names already
    if not (codes or names):
        return {}
    return {
        subject: AssignedRole(LevelRole.NOTE),  # unless it is the code or the name
        coded: AssignedRole(role),
        names[0] if names else subject: AssignedRole(LevelRole.LABEL, sample.titles[coded]),
    }


def _stands_alone(sample: BlockSample, subject: int, role: LevelRole) -> bool:
    """Tells whether the column has labels, and no other title says that it has the same."""
    titles = sample.written_titles
    alike = [
        title
        for title in titles
        if subject_of(title) == subject_of(titles[subject])
        or role is role_by_title(title) is LevelRole.SERIES
    ]
    return len(alike) == 1 and not (sample.holds_periods(subject) or sample.holds_measures(subject))


def _belonging(sample: BlockSample, subject: int, step: int) -> Iterator[int]:
    """Yields the bare columns on one side that match the subject, and not the column beyond."""
    titles = sample.written_titles
    side = range(subject + step, len(titles) if step > 0 else -1, step)
    bare = list(takewhile(lambda column: _is_bare(sample, column), side))
    rivals = [column for column in side[len(bare) :][:1] if _may_have_codes(sample, column)]
    for column in bare:
        is_contested = any(_match(sample, column, rival) for rival in rivals)
        if _match(sample, column, subject) and not is_contested:
            yield column


def _is_bare(sample: BlockSample, column: int) -> bool:
    title = sample.written_titles[column]
    if says_only_label(title):
        return not sample.holds_figures(column)  # in French, "Nombre" is a count
    return says_only_code(title)


def _may_have_codes(sample: BlockSample, column: int) -> bool:
    role = role_by_title(sample.written_titles[column])
    if role is None:
        return not sample.holds_figures(column)
    return role in (LevelRole.SERIES, LevelRole.AREA, LevelRole.BREAKDOWN)


def _match(sample: BlockSample, column: int, other: int) -> bool:
    """Tells whether the texts of two columns go together one to one."""
    is_filled = bool(sample.distinct[column] and sample.distinct[other])
    return is_filled and sample.follows_from(column, other) and sample.follows_from(other, column)
