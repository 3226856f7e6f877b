"""Editing and merging the places, or a breakdown's codes. Each change is one step of Undo."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from manifest_server.common.words import counted, listed, nearest_spellings, quoted
from manifest_server.sources.tables import files
from manifest_server.statistics import AREA, NATIONAL, TOTAL, Code, Codelist, normalized_label
from manifest_studio.catalog.code_merges import Clash, RecodedFigures
from manifest_studio.catalog.contents import Contents, contents_of
from manifest_studio.catalog.edits import tables
from manifest_studio.catalog.edits.code_mentions import with_codes_merged
from manifest_studio.catalog.observations import codes_in_use
from manifest_studio.catalog.places import codes_of, whole_country
from manifest_studio.design.edits import EditRefused
from manifest_studio.ingest.metadata import SeriesRecord, labels_in
from manifest_studio.ingest.store import code_rows
from manifest_studio.ingest.store.catalog import Catalog
from manifest_studio.people import Role
from manifest_studio.workspace.editing import Editing


def describe_codes(editing: Editing, codelist: str, typed: Mapping[str, SeriesRecord]) -> None:
    """Sets labels, `aliases` and `parent`, by code. A blank text removes what was there."""
    codes_of(contents_of(editing.workspace, editing.draft()), codelist)  # not inside the lock

    def edit(catalog: Catalog) -> None:
        codes = codes_of(contents_of(editing.workspace, editing.draft()), codelist)
        _require_present(list(typed), codes)
        known = _codelist_of(codes)
        owners = {
            normalized_label(alias): code.code
            for code in known.codes.values()
            for alias in code.aliases
        }
        for code, cells in typed.items():
            for column, text in cells.items():
                if column == "parent":
                    code_rows.set_parent(catalog, codelist, code, _code_named(text, known))
                elif column == "aliases":
                    aliases = files.aliases_in(text.replace("\n", "|"))
                    _require_free(aliases, known.codes[code], known, owners)
                    code_rows.set_aliases(catalog, codelist, code, aliases)
                else:
                    catalog.relabel(codelist, code, column, " ".join(text.split()))

    tables.edit_catalog(editing, f"Described {listed(typed, most=3)} in {codelist}", edit)


def _codelist_of(codes: Mapping[str, SeriesRecord]) -> Codelist:
    return Codelist(
        Code(code, labels_in(row), aliases=tuple(files.aliases_in(row.get("aliases", ""))))
        for code, row in codes.items()
    )


def _require_present(wanted: Sequence[str], codes: Mapping[str, SeriesRecord]) -> None:
    if gone := [code for code in wanted if code not in codes]:
        raise EditRefused(f"The list no longer has {listed(map(quoted, gone), most=3)}.")


def _code_named(text: str, known: Codelist) -> str:
    if not text:
        return ""
    match known.named(text):
        case [code]:
            return code
        case []:
            spellings = (spelling for code in known.codes.values() for spelling in code.spellings)
            close = listed(map(quoted, nearest_spellings(text, spellings)), "or")
            advice = f"Did you mean {close}?" if close else "Add it first."
            raise EditRefused(f"The list has no {quoted(text)}. {advice}")
        case several:
            raise EditRefused(f"{quoted(text)} may be {listed(several, 'or')}. Type the code.")


def _require_free(aliases: list[str], code: Code, known: Codelist, owners: dict[str, str]) -> None:
    """A spelling that meant another code would have that code's callers get this one's figures."""
    for alias in (alias for alias in aliases if alias not in code.aliases):
        meant = {*known.labelled(alias), owners.setdefault(normalized_label(alias), code.code)} - {
            code.code
        }
        if meant:
            raise EditRefused(
                f"{quoted(alias)} already names {quoted(min(meant))}. If the two are the same, "
                "merge them."
            )


def add_code(editing: Editing, codelist: str, name: str) -> None:
    """Adds a code without figures, such as a region that only holds other places."""
    name = " ".join(name.split())
    if not name:
        raise EditRefused("Type its code or its name first.")

    def edit(catalog: Catalog) -> None:
        codes = codes_of(contents_of(editing.workspace, editing.draft()), codelist)
        if meant := _codelist_of(codes).named(name):
            raise EditRefused(f"{quoted(name)} already names {quoted(meant[0])}.")
        catalog.labels[codelist, name] = {}

    tables.edit_catalog(editing, f"Added {name} to {codelist}", edit)


def with_former_country(codes: Mapping[str, SeriesRecord], chosen: Sequence[str]) -> list[str]:
    """NAT is the whole country by its meaning, so it joins whatever is said to be that."""
    joins = NATIONAL in codes and whole_country(codes) == NATIONAL
    return list(dict.fromkeys([*chosen, *([NATIONAL] if joins else [])]))


def merge_codes(
    editing: Editing,
    codelist: str,
    groups: Sequence[Sequence[str]],
    scratch: Path,
    is_whole_country: bool = False,
) -> None:
    """Merges each group into its first code. Unless all figures agree, nothing changes.

    `is_whole_country` says so of the first group, which may then be a single code.
    """
    editing.person.require(Role.EDITOR)
    workspace, start = editing.workspace, editing.draft()
    contents = contents_of(workspace, start)
    codes, catalog = codes_of(contents, codelist), tables.catalog_of(workspace, start)
    if is_whole_country:
        groups = [with_former_country(codes, groups[0]), *groups[1:]]
    _require_present([code for group in groups for code in group], codes)
    successors = {code: kept for kept, *others in groups for code in others}
    _require_mergeable(catalog, codelist, list(successors))
    parts = contents.data.of(files.OBSERVATIONS)
    figures = RecodedFigures(parts, codelist, {(codelist, c): k for c, k in successors.items()})
    if figures.clashes:
        raise EditRefused(_clash_message(figures.clashes, contents))
    _merge_rows(catalog, codelist, _codelist_of(codes), groups)
    country = groups[0][0] if is_whole_country else successors.get(whole_country(codes))
    if country and codelist == AREA:
        code_rows.set_whole_country(catalog, country)
    elsewhere = {code for name, code in (*contents.codes, *codes_in_use(parts)) if name != codelist}
    redesign = partial(
        with_codes_merged, codelist=codelist, successors=successors, elsewhere=elsewhere
    )
    what = (
        f"Merged {listed(successors, most=3)} into {listed((kept for kept, *_ in groups), most=3)}"
        if successors
        else f"Made {country} the whole country"
    )
    tables.replace_data(
        editing, what, start, catalog.changes() | figures.written(scratch), redesign
    )


def _require_mergeable(catalog: Catalog, codelist: str, merged: list[str]) -> None:
    fetched = {
        r.get("code") for r in catalog.dimensions if r.get("codelist", "").upper() == codelist
    }
    for code in merged:
        if code in fetched:
            raise EditRefused(
                f"An SDMX service is asked for {quoted(code)}, so that code must stay."
            )
        if code == TOTAL and codelist != AREA:
            raise EditRefused(f"{TOTAL} is the server's own code for a total, so it must stay.")
        if "|" in code:
            raise EditRefused(f"{quoted(code)} must stay, because a spelling cannot hold a |.")


def _clash_message(clashes: list[Clash], contents: Contents) -> str:
    series, period, (left, right), (first, second), _ = clashes[0]
    name = contents.series.get(series, {}).get("name", series)
    return (
        f"Nothing was merged, because {counted(len(clashes), 'figure')} would contradict another. "
        f"In {quoted(name)} for {period}, {quoted(left)} has {first} and {quoted(right)} has "
        f"{second}. Either the codes are not the same, or one of the figures is wrong."
    )


def _merge_rows(
    catalog: Catalog, codelist: str, known: Codelist, groups: Sequence[Sequence[str]]
) -> None:
    """The kept code's own labels and parent stand, and the others fill its gaps."""
    successors = {code: kept for kept, *others in groups for code in others}
    for (name, _), row in catalog.labels.items():
        if name == codelist and row.get("parent") in successors:
            row["parent"] = successors[row["parent"]]
    for record in catalog.series.values():
        if (total := record.get(files.OWN_TOTAL + codelist, "")) in successors:
            record[files.OWN_TOTAL + codelist] = successors[total]
    for group in groups:
        kept, *merged = group
        own = catalog.labels.setdefault((codelist, kept), {})
        rows = [catalog.labels.pop((codelist, code), {}) for code in merged]
        aliases = [*code_rows.aliases_of(catalog, codelist, kept), *merged]
        for row in rows:
            labels = labels_in(row)
            own |= {column: label for column, label in labels.items() if column not in own}
            aliases += files.aliases_in(row.get("aliases", ""))
            # A label that a third code has too would stop meaning that one.
            aliases += (
                label
                for label in labels.values()
                if label not in labels_in(own).values()
                and "|" not in label
                and set(known.labelled(label)) <= set(group)
            )
        parents = filter(None, [own.pop("parent", ""), *(row.get("parent") for row in rows)])
        outside = (p for p in parents if not code_rows.lies_in(catalog, codelist, p, kept))
        code_rows.set_parent(catalog, codelist, kept, next(outside, ""))
        code_rows.set_aliases(catalog, codelist, kept, aliases)
