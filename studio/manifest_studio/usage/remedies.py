"""A remedy is an edit that the officer chooses in answer to a problem in the usage log."""

from manifest_server.common.messages import tr
from manifest_server.common.values import as_text
from manifest_server.common.words import fold, listed, nearest_spellings, quoted
from manifest_server.sources.tables import cache
from manifest_server.sources.tables.files import aliases_in
from manifest_studio.catalog.contents import data_folder
from manifest_studio.catalog.edits import tables
from manifest_studio.catalog.edits.search_words import as_plain_line
from manifest_studio.design.draft import Address, Draft
from manifest_studio.design.edits import EditRefused
from manifest_studio.ingest.store.catalog import Catalog
from manifest_studio.usage.summary import ProblemKind, UsageProblem
from manifest_studio.workspace.editing import Editing

_MOST_CODES = 12
_SERIES_SEARCH = "search_series"


def is_for_series(problem: UsageProblem) -> bool:
    """Tells a search of series from one of documents or of another service."""
    return problem.example.operation == _SERIES_SEARCH


def codes_like(editing: Editing, codelist: str, spelling: str, name: str) -> list[tuple[str, str]]:
    """Returns the codes that match `name` with their labels, the nearest to `spelling` first."""
    with cache.opened(data_folder(editing.workspace, editing.draft())) as index:
        codes = index.codes(codelist, name)
    by_spelling = {known: code for code in codes for known in code.spellings}
    nearest = [
        by_spelling[known] for known in nearest_spellings(spelling, by_spelling, 5, cutoff=0.4)
    ]
    labels = {code.code: code.label() or code.code for code in (*nearest, *codes)}
    return list(labels.items())[:_MOST_CODES]


def add_spelling(editing: Editing, codelist: str, code: str, spelling: str) -> None:
    """Refuses a spelling that another code has, since its figures would be served for this one."""
    alias = " ".join(aliases_in(as_plain_line(spelling)))
    if not alias:
        raise EditRefused(tr("There is no spelling to add."))
    with cache.opened(data_folder(editing.workspace, editing.draft())) as index:
        if index.code(codelist, code) is None:
            raise EditRefused(tr("The draft no longer has the code {code}.", code=quoted(code)))
        named_codes = index.codelist(codelist).named(alias)
    if named_codes == [code]:
        return
    if named_codes:
        raise EditRefused(
            tr(
                "{spelling} already stands for {codes}.",
                spelling=quoted(alias),
                codes=listed(named_codes),
            )
        )

    def add(catalog: Catalog) -> None:
        aliases = aliases_in(catalog.labels.get((codelist, code), {}).get("aliases", ""))
        catalog.relabel(codelist, code, "aliases", "|".join(dict.fromkeys([*aliases, alias])))

    history_entry = tr("Added the spelling {spelling} to {code}", spelling=quoted(alias), code=code)
    tables.edit_catalog(editing, history_entry, add)


def field_to_reword(draft: Draft, problem: UsageProblem) -> Address | None:
    """Returns the description of the input at fault, or else of its tool, if the draft has it."""
    if (key := _tool_key(draft, problem.example.tool)) is None:
        return None
    input_key = draft.input_keys(key).get(problem.subject)
    if problem.kind is ProblemKind.WRONG_CALL and input_key:
        return "tools", key, "inputs", input_key, "schema", "description"
    return "tools", key, "description"


def _tool_key(draft: Draft, name: str) -> str | None:
    """Finds a tool by its name, or by the name that it had before it was renamed."""
    keys = draft.keys("tools")
    by_name = (key for key in keys if draft.name_of("tools", key) == name)
    by_former_name = (key for key in keys if as_text(draft.tool(key).raw.get("id")) == name)
    return next(by_name, None) or next(by_former_name, None)


def can_become_a_question(draft: Draft, problem: UsageProblem) -> bool:
    asked = {fold(as_plain_line(row.get("question", ""))) for row in draft.questions}
    text = fold(as_plain_line(problem.subject))
    return bool(text and text not in asked and _tool_key(draft, problem.example.tool))


def add_question(editing: Editing, problem: UsageProblem) -> None:
    """Makes a search a question of the trial, which expects the tool that was called."""
    text = as_plain_line(problem.subject)

    def add(draft: Draft) -> Draft:
        key = _tool_key(draft, problem.example.tool)
        if key is None or not can_become_a_question(draft, problem):
            return draft
        row = {"question": text, "expected": draft.name_of("tools", key)}
        return draft.with_questions([*draft.questions, row])

    editing.apply(tr("Added the trial question {question}", question=quoted(text)), add)
