"""Holds the texts that the studio writes into a design for a model to read.

They are written in the project's language, and recognised by their wording afterwards. A project
that holds an earlier wording of one, in any language, is no longer kept up to date in that place.
"""

from collections.abc import Sequence
from itertools import product

from manifest_server.common.messages import sentences, tr, trc, trn
from manifest_server.common.words import listed
from manifest_studio.design.draft import Address
from manifest_studio.design.own_wording import OwnWording

# The tools' names are parameters, so that a text is still recognised after a rename.
_TOOLS = {
    "search_series": "search_series",
    "get_series_metadata": "get_series_metadata",
    "get_observations": "get_observations",
    "list_code_values": "list_code_values",
    "search_docs": "search_docs",
    "query_docs": "query_docs",
}


def coverage(
    series: int, areas: int = 0, years: Sequence[str] = (), breakdowns: Sequence[str] = ()
) -> str:
    """Says what the server holds. `years` are in order, and empty where they are not known."""
    span = {"first": years[0], "last": years[-1]} if years else {}
    if areas > 1 and years:
        holdings = trn(
            "This server has {count:,} series, for {areas:,} areas, from {first} to {last}.",
            "This server has {count:,} series, for {areas:,} areas, from {first} to {last}.",
            series,
            areas=areas,
            **span,
        )
    elif areas > 1:
        holdings = trn(
            "This server has {count:,} series, for {areas:,} areas.",
            "This server has {count:,} series, for {areas:,} areas.",
            series,
            areas=areas,
        )
    elif years:
        holdings = trn(
            "This server has {count:,} series, from {first} to {last}.",
            "This server has {count:,} series, from {first} to {last}.",
            series,
            **span,
        )
    else:
        holdings = trn(
            "This server has {count:,} series.", "This server has {count:,} series.", series
        )
    if not breakdowns:
        return holdings
    return sentences(holdings, tr("Its breakdowns are {names}.", names=listed(breakdowns)))


def which_code_list(names: Sequence[str]) -> str:
    return tr("Which code list: {names}.", names=listed(names, "or"))


def breakdown_input(codelist: str) -> str:
    return tr(
        "A label or a code from the {codelist} code list, for series that have this breakdown. "
        "Join several with +, or give * for all. Leave it out for the total, or for every code "
        "where there is no total.",
        codelist=codelist,
    )


FILTER_INPUT = tr(
    "Selects by any breakdowns that the series has, written like SEX=Female; AGE=*. Each takes a "
    "label or a code. Join several with +, or give * for all. One that is left out gives its "
    "total. An answer's rows show the series' breakdowns."
)
LATEST_INPUT = tr(
    "How many of the newest periods with a value to return for each area. Give 1 for the latest "
    "figure."
)
AREAS_BY_NAME = tr(
    "A name will do too. Join several with +, give * for every area, or a name followed by /* for "
    "the areas directly inside it."
)
CODES_BY_NAME = tr("A name will do too. Join several with +, or give * for all.")
GUIDANCE_ON_DOCUMENTS = tr(
    "For how figures are made or what a term means, find the section with {search_docs}, and read "
    "it with {query_docs}.",
    **_TOOLS,
)


def _tool(name: str, title: str, description: str, **inputs: str) -> dict[Address, str]:
    tool = ("tools", f"@{name}")
    texts: dict[Address, str] = {(*tool, "title"): title, (*tool, "description"): description}
    for input_name, text in inputs.items():
        texts[*tool, "inputs", f"@{input_name}", "schema", "description"] = text
    return texts


_IDENTIFIER = tr("The identifier of the series, exactly as {search_series} gave it.", **_TOOLS)
_PROMPT = ("prompts", "@latest_figure")

AREA_INPUT = tr(
    "A place's name, or its code from the REF_AREA code list. Join several with +, give * "
    "for every area, or a name followed by /* for the areas directly inside it. Leave it "
    "out for the whole country, or where the series has only one area."
)
AREA_INPUT_AMONG_COUNTRIES = tr(
    "A place's name, or its code from the REF_AREA code list. Join several with +, give * for "
    "every area, or a name followed by /* for the areas directly inside it. Leave it out only "
    "where the series has one area."
)

STATISTICS: dict[Address, str] = {
    ("server", "description"): tr(
        "Published official statistics, with their metadata and sources."
    ),
    **_tool(
        "search_series",
        trc("a tool's title", "Search the series"),
        tr(
            "Find published series by topic. Returns the best matches first, each with its "
            "identifier, name, unit, frequency and the periods it covers, but no figures. Use this "
            "first, whenever you do not yet have a series identifier."
        ),
        query=tr(
            "A few words for the topic, such as unemployment or cost of living. Leave out places "
            "and dates."
        ),
        limit=tr("How many matches to return, from 1 to 20. The default is 5."),
    ),
    **_tool(
        "get_series_metadata",
        trc("a tool's title", "Describe a series"),
        tr(
            "Explain what one series measures. Returns its definition, method, coverage, unit, "
            "breakdowns, breaks, limits and terms of reuse, but no figures. Use this after "
            "{search_series}, when asked how something is measured or before comparing figures "
            "over time.",
            **_TOOLS,
        ),
        idno=_IDENTIFIER,
    ),
    **_tool(
        "get_observations",
        trc("a tool's title", "Get the figures"),
        tr(
            "Get the official figures of one series for one area, several or all. Returns each "
            "period's value and status, with the series' name, unit, caveats, release date, "
            "source, licence and citation. A null value is missing or suppressed, never zero. Use "
            "this when a question asks for a number, a comparison or a ranking, after "
            "{search_series} has given the identifier.",
            **_TOOLS,
        ),
        idno=_IDENTIFIER,
        ref_area=AREA_INPUT,
        start_period=tr(
            "The first period wanted, written like 2024, 2025-Q2 or 2025-06. Leave it out to start "
            "at the earliest."
        ),
        end_period=tr(
            "The last period wanted, written the same way. A year includes all its quarters and "
            "months."
        ),
        latest=LATEST_INPUT,
    ),
    **_tool(
        "list_code_values",
        trc("a tool's title", "Look up codes"),
        tr(
            "Look up the codes for areas, breakdowns and statuses. Returns each code with its "
            "label in the language asked for. Use this when {get_observations} does not know a "
            "name, or to see which places and groups exist.",
            **_TOOLS,
        ),
        codelist=which_code_list(["REF_AREA", "SEX", "AGE", "OBS_STATUS"]),
        language=tr("The language of the labels, as a two-letter code such as en or fr."),
        query=tr("Part of a name, to get only the codes that match it."),
    ),
    ("resources", "@stats://guidance", "description"): tr(
        "How to use the tools together, and how to report a figure."
    ),
    ("resources", "@stats://codelists", "description"): tr(
        "Every code list, with its labels in each language."
    ),
    ("resources", "@stats://release-calendar", "description"): tr(
        "When each series was last released, and the releases that are planned."
    ),
    (*_PROMPT, "title"): trc("a prompt template's title", "Latest figure"),
    (*_PROMPT, "description"): tr(
        "Ask for the newest published figure on a topic, with its source."
    ),
    (*_PROMPT, "arguments", "0", "description"): tr(
        "What the figure is about, such as unemployment."
    ),
    (*_PROMPT, "text"): tr(
        "What is the latest published figure on {{topic}}? Start with {search_series}. Give the "
        "period, the unit and whether the figure is provisional, and cite the source.",
        **_TOOLS,
    ),
}
STATISTICS_GUIDANCE = (
    coverage(0),
    tr(
        "1. Find the series with {search_series}. Never guess an identifier.\n"
        "2. Get the figures with {get_observations}, in one call. Give places and groups by name, "
        "several joined by +, or * for all, and ask for the latest period when the question is "
        "about now.\n"
        "3. If a name is not known, look it up with {list_code_values}.\n"
        "4. Read the answer's notice and caveats. Never rank a total among its parts.\n"
        "5. For how a series is defined and measured, read {get_series_metadata}.",
        **_TOOLS,
    ),
    tr(
        "Report each figure as published, with its period, unit and status. Where UNIT_MULT is "
        "given, the figure is in that power of ten: 3 means thousands. A null value is missing or "
        "suppressed; never report it as zero or estimate it. End with the citation and the source "
        "address."
    ),
)

DOCUMENTS: dict[Address, str] = {
    ("server", "description"): tr("The office's methods, classifications and release notes."),
    **_tool(
        "search_docs",
        trc("a tool's title", "Search the documents"),
        tr(
            "Find the sections of the office's methods, classifications and release notes that "
            "bear on a question. Returns the best matches first, each with a short summary and the "
            "command that reads it. Use this first when asked how something is defined, measured "
            "or revised, then pass that command to {query_docs}.",
            **_TOOLS,
        ),
        query=tr("The question or a few words from it, such as who counts as unemployed."),
        limit=tr("How many sections to return, from 1 to 20. The default is 3."),
    ),
    **_tool(
        "query_docs",
        trc("a tool's title", "Read the documents"),
        tr(
            "Read or browse the office's documents with a shell-like command. Returns the text "
            "that it prints, cut at 30 KB. Use this after {search_docs}, with the command that it "
            "suggested, or to list the files or look for an exact phrase. Read a range of lines "
            "rather than a whole file. Every call starts in the top folder, and nothing can be "
            "changed.",
            **_TOOLS,
        ),
        command=tr(
            "One line made of cat, head, tail, sed -n, grep, rg, ls, tree, jq or cd, with their "
            "usual flags, globs, | and &&. Paths start at /."
        ),
    ),
    ("resources", "@docs://guidance", "description"): tr(
        "How to use the tools together, and how to quote a document."
    ),
}
DOCUMENTS_GUIDANCE = (
    tr("This server holds the office's documents."),
    tr(
        "1. Find the section with {search_docs}.\n"
        "2. Read it with {query_docs}, using the suggested command. A summary is not enough to "
        "answer from.\n"
        "3. If the section does not answer, search with other words, or read the lines around it.",
        **_TOOLS,
    ),
    tr(
        "Answer only from what you have read, and cite the document and the section as the source. "
        "If the documents do not say, tell the user so."
    ),
)

# The examples are written in English. These texts of theirs follow a change of language too.
_ONLY_IN_THE_EXAMPLES = (
    tr(
        "The published figures of Statistics Marenia, a fictional office. The country and every "
        "figure are invented, for trying the software."
    ),
    tr(
        "The methods, classifications and release notes of Statistics Marenia, a fictional office. "
        "Every document is invented, for trying the software."
    ),
    tr("Statistics Marenia is a fictional office. Say so whenever you quote it."),
    tr(
        "A place's name, or its code from the REF_AREA code list. Join several with +, give * for "
        "every area, or a name followed by /* for the areas directly inside it. Leave it out for "
        "the whole country."
    ),
    tr(
        "A label or a code from the {codelist} code list, for series that have this breakdown. "
        "Join several with +, or give * for all. Leave it out for the total.",
        codelist="SEX",
    ),
    tr(
        "Look up the codes for areas, sexes, age groups and statuses. Returns each code with its "
        "label in the language asked for. Use this when {get_observations} does not know a name, "
        "or to see which places and groups exist.",
        **_TOOLS,
    ),
)

EXAMPLE_VALUES = {
    "query": trc("an example of a search for series", "unemployment"),
    # Translators: the two-letter code of the language that you translate into.
    "language": trc("an example of a language's code", "en"),
}
"""These example values, by the parameter that they feed, show a model which language to ask in."""

# `listed` words one name, a few names and very many names differently.
_LISTS = [["A"] * length for length in (1, 2, 100)]
_COVERAGES = [coverage(*shape) for shape in product((1, 2), (0, 2), ([], ["2024"]), ([], *_LISTS))]
_CODE_LISTS = [which_code_list(names) for names in _LISTS]

COVERAGE_WORDING = OwnWording(*_COVERAGES)
CODE_LIST_WORDING = OwnWording(*_CODE_LISTS)
AREA_WORDING = OwnWording(AREA_INPUT, AREA_INPUT_AMONG_COUNTRIES)
ALL_WORDING = OwnWording(
    *STATISTICS.values(),
    *STATISTICS_GUIDANCE,
    *DOCUMENTS.values(),
    *DOCUMENTS_GUIDANCE,
    *_ONLY_IN_THE_EXAMPLES,
    *_COVERAGES,
    *_CODE_LISTS,
    breakdown_input("A"),
    AREA_INPUT_AMONG_COUNTRIES,
    FILTER_INPUT,
    GUIDANCE_ON_DOCUMENTS,
)
