"""The names of outputs."""

from collections.abc import Iterator

from manifest_server.check.rule import ManifestNames, Problem, SetValue, Severity, fix, rule
from manifest_server.check.tool_kinds import is_data_tool, is_named, squeeze_name, takes_series
from manifest_server.common.messages import Message, Template, tr
from manifest_server.common.values import ABSENT
from manifest_server.common.words import nearest_spellings, quoted
from manifest_server.manifest import Tool, listed_words
from manifest_server.sources.tables.operations import PROVENANCE
from manifest_server.statistics import VOCABULARY

_OF_FIGURES = (
    *("OBS_VALUE", "TIME_PERIOD", "REF_AREA", "UNIT_MEASURE", "OBS_STATUS", "UNIT_MULT", "SERIES"),
    *("SOURCE_URL", "RELEASE", "observations"),
)
_OF_RECORDS = (
    *("idno", "name", "measurement_unit", "periodicity", "definition_long", "methodology"),
    *("limitation", "series_break"),
)
_ANYWHERE = {"val": "OBS_VALUE", "yr": "TIME_PERIOD", "licence": "license", "lic": "license"}
_BY_LETTERS = {squeeze_name(name): name for name in VOCABULARY}


@rule(
    Tool,
    "outputs-missing",
    Severity.WARNING,
    tr("The tool lists no outputs"),
    why=tr("A model plans its next call from the fields that it expects back."),
    bad={"outputs": ABSENT},
    good={"outputs": ["idno", "name"]},
)
def outputs_missing(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    if not tool.outputs and not tool.raw.get("outputSchema"):
        yield Problem((*tool.path, "outputs"), tr("choose the fields that come back."))


@rule(
    Tool,
    "output-invented",
    Severity.WARNING,
    tr("An output has a name of its own"),
    why=tr("Models know the SDMX and World Bank names, and the catalog documents what they mean."),
    bad={"outputs": ["series_id", "name"]},
    good={"outputs": ["idno", "name"]},
)
def output_invented(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    standards = _standards_for(tool)
    synonyms = _ANYWHERE | {
        word: standard for standard in standards for word in listed_words(f"for_{standard}")
    }
    # The vocabulary is for statistics: another kind of tool may spell source_url as it likes.
    known = _BY_LETTERS if standards or VOCABULARY.keys() & tool.outputs else {}
    for index, name in enumerate(tool.raw["outputs"] if tool.outputs else []):
        if not isinstance(name, str) or name in VOCABULARY:
            continue
        letters = squeeze_name(name)
        # One result is not a misspelling of many results.
        close = [
            known[spelling]
            for spelling in nearest_spellings(letters[:50], known, 1, 0.9)
            if spelling != f"{letters}s"
        ]
        standard = synonyms.get(letters) or "".join(close)
        if standard and standard not in tool.outputs:
            term, path = VOCABULARY[standard], (*tool.path, "outputs", index)
            # The commands print it in lower case. A translation keeps its own capitals.
            meaning = Message(term.meaning.lower(), Template(term.meaning), {})
            yield Problem(
                path,
                tr(
                    "for {name}, use {standard} ({origin}: {meaning}).",
                    name=quoted(name),
                    standard=standard,
                    origin=term.origin,
                    meaning=meaning,
                ),
                fix(tr("Use {standard}", standard=standard), SetValue(path, standard)),
            )


def _standards_for(tool: Tool) -> tuple[str, ...]:
    """Returns the standard outputs that a tool of this kind should use.

    Words such as year or unit are fine outputs of a tool about something else.
    """
    if is_data_tool(tool) or set(PROVENANCE) <= set(tool.outputs):
        return _OF_FIGURES
    about_series = takes_series(tool) or is_named(tool.name, "name_of_series")
    return _OF_RECORDS if about_series else ()
