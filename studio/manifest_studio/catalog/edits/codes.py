"""Edits and merges the places, or a breakdown's codes. Each change is one step of Undo."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from manifest_server.common.messages import sentences, tr, trn
from manifest_server.common.words import listed, nearest_spellings, quoted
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
from manifest_studio.ingest.store.stored_plans import StoredPlans
from manifest_studio.people import Role
from manifest_studio.workspace.editing import Editing


def describe_codes(editing: Editing, codelist: str, typed: Mapping[str, SeriesRecord]) -> None:
    """Sets labels, `aliases` and `parent`, by code. A blank text removes what was there."""
    # Fills the caches, so that colleagues' saves do not wait while the figures are read.
    codes_of(contents_of(editing.workspace, editing.draft()), codelist)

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

    tables.edit_catalog(
        editing,
        tr("Described {codes} in {codelist}", codes=listed(typed, most=3), codelist=codelist),
        edit,
    )


def _codelist_of(codes: Mapping[str, SeriesRecord]) -> Codelist:
    return Codelist(
        Code(code, labels_in(row), aliases=tuple(files.aliases_in(row.get("aliases", ""))))
        for code, row in codes.items()
    )


def _require_present(wanted: Sequence[str], codes: Mapping[str, SeriesRecord]) -> None:
    if gone := [code for code in wanted if code not in codes]:
        raise EditRefused(
            tr("The list no longer has {codes}.", codes=listed(map(quoted, gone), most=3))
        )


def _code_named(text: str, known: Codelist) -> str:
    """Returns the one code that a typed code, label or spelling names."""
    if not text:
        return ""
    match known.named(text):
        case [code]:
            return code
        case []:
            spellings = (spelling for code in known.codes.values() for spelling in code.spellings)
            close = listed(map(quoted, nearest_spellings(text, spellings)), "or")
            advice = (
                tr("Did you mean {spellings}?", spellings=close) if close else tr("Add it first.")
            )
            raise EditRefused(sentences(tr("The list has no {text}.", text=quoted(text)), advice))
        case several:
            raise EditRefused(
                tr(
                    "{text} may be {codes}. Type the code.",
                    text=quoted(text),
                    codes=listed(several, "or"),
                )
            )


def _require_free(aliases: list[str], code: Code, known: Codelist, owners: dict[str, str]) -> None:
    """Refuses a spelling of another code, whose callers would get this one's figures."""
    for alias in (alias for alias in aliases if alias not in code.aliases):
        owner = owners.setdefault(normalized_label(alias), code.code)
        if meant := {*known.labelled(alias), owner} - {code.code}:
            raise EditRefused(
                tr(
                    "{spelling} already names {code}. If the two are the same, merge them.",
                    spelling=quoted(alias),
                    code=quoted(min(meant)),
                )
            )


def add_code(editing: Editing, codelist: str, name: str) -> None:
    """Adds a code without figures, such as a region that only holds other places."""
    name = " ".join(name.split())
    if not name:
        raise EditRefused(tr("Type its code or its name first."))

    def edit(catalog: Catalog) -> None:
        codes = codes_of(contents_of(editing.workspace, editing.draft()), codelist)
        if meant := _codelist_of(codes).named(name):
            raise EditRefused(
                tr("{spelling} already names {code}.", spelling=quoted(name), code=quoted(meant[0]))
            )
        catalog.labels[codelist, name] = {}

    tables.edit_catalog(
        editing, tr("Added {code} to {codelist}", code=name, codelist=codelist), edit
    )


def with_former_country(codes: Mapping[str, SeriesRecord], chosen: Sequence[str]) -> list[str]:
    """Adds NAT to the codes chosen as the whole country, if NAT has been that so far."""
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
    figures = RecodedFigures(
        parts, codelist, {(codelist, code): kept for code, kept in successors.items()}
    )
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
    summary = (
        tr(
            "Merged {codes} into {kept}",
            codes=listed(successors, most=3),
            kept=listed((kept for kept, *_ in groups), most=3),
        )
        if successors
        else tr("Made {code} the whole country", code=country)
    )
    tables.replace_data(
        editing, summary, start, catalog.changes() | figures.write_changes(scratch), redesign
    )


def dismiss_merge(editing: Editing, codelist: str, group: Sequence[str]) -> None:
    """Records that some namesakes are different, so that they are no longer proposed as one."""

    def edit(plans: StoredPlans) -> None:
        groups = plans.distinct_codes.setdefault(codelist, [])
        if sorted(group) not in groups:
            groups.append(sorted(group))

    summary = tr("Kept {codes} apart", codes=listed(group, most=3))
    tables.edit_plans(editing, summary, edit)


def _require_mergeable(catalog: Catalog, codelist: str, merged: list[str]) -> None:
    fetched = {
        row.get("code") for row in catalog.dimensions if row.get("codelist", "").upper() == codelist
    }
    for code in merged:
        if code in fetched:
            raise EditRefused(
                tr(
                    "An SDMX service is asked for {code}, so that code must stay.",
                    code=quoted(code),
                )
            )
        if code == TOTAL and codelist != AREA:
            raise EditRefused(
                tr("{code} is the server's own code for a total, so it must stay.", code=TOTAL)
            )
        if "|" in code:
            raise EditRefused(
                tr("{code} must stay, because a spelling cannot hold a |.", code=quoted(code))
            )


def _clash_message(clashes: list[Clash], contents: Contents) -> str:
    series, period, (code, other_code), (value, other_value), _ = clashes[0]
    name = contents.series.get(series, {}).get("name", series)
    return sentences(
        trn(
            "Nothing was merged, because {count:,} figure would contradict another.",
            "Nothing was merged, because {count:,} figures would contradict another.",
            len(clashes),
        ),
        tr(
            "In {series} for {period}, {code} has {value} and {other_code} has {other_value}.",
            series=quoted(name),
            period=period,
            code=quoted(code),
            value=value,
            other_code=quoted(other_code),
            other_value=other_value,
        ),
        tr("Either the codes are not the same, or one of the figures is wrong."),
    )


def _merge_rows(
    catalog: Catalog, codelist: str, known: Codelist, groups: Sequence[Sequence[str]]
) -> None:
    """Merges the rows of codes.csv. The kept code's cells stand, and the others fill its gaps."""
    successors = {code: kept for kept, *others in groups for code in others}
    for (name, _), row in catalog.labels.items():
        if name == codelist and row.get("parent") in successors:
            row["parent"] = successors[row["parent"]]
    for record in catalog.series.values():
        if (total := record.get(files.OWN_TOTAL + codelist, "")) in successors:
            record[files.OWN_TOTAL + codelist] = successors[total]
    for group in groups:
        kept, *merged = group
        kept_row = catalog.labels.setdefault((codelist, kept), {})
        rows = [catalog.labels.pop((codelist, code), {}) for code in merged]
        aliases = [*code_rows.aliases_of(catalog, codelist, kept), *merged]
        for row in rows:
            labels = labels_in(row)
            kept_row |= {
                column: label for column, label in labels.items() if column not in kept_row
            }
            aliases += files.aliases_in(row.get("aliases", ""))
            # A label that a third code has too would stop meaning that one.
            aliases += (
                label
                for label in labels.values()
                if label not in labels_in(kept_row).values()
                and "|" not in label
                and set(known.labelled(label)) <= set(group)
            )
        parents = filter(None, [kept_row.pop("parent", ""), *(row.get("parent") for row in rows)])
        outside = (
            parent for parent in parents if not code_rows.lies_in(catalog, codelist, parent, kept)
        )
        code_rows.set_parent(catalog, codelist, kept, next(outside, ""))
        code_rows.set_aliases(catalog, codelist, kept, aliases)
