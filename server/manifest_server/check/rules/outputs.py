"""The names of outputs."""

from collections.abc import Iterator

from manifest_server.check.rule import Names, Problem, Put, fix, rule
from manifest_server.check.tool_kinds import is_data_tool, squeezed, takes_series
from manifest_server.manifest.model import Tool
from manifest_server.sources.statistics import PROVENANCE
from manifest_server.sources.vocabulary import VOCABULARY
from manifest_server.values import ABSENT
from manifest_server.words import nearest, quoted


def _synonyms(**standard: str) -> dict[str, str]:
    return {word: name for name, words in standard.items() for word in words.split()}


_FOR_FIGURES = _synonyms(
    OBS_VALUE="val value v figure amount number num measure valeur valor",
    TIME_PERIOD="yr year period time date quarter month t annee periode periodo ano",
    REF_AREA="area region country geo place location iso3 countrycode areacode regioncode pays",
    UNIT_MEASURE="unit units uom measurementunit unite unidad",
    OBS_STATUS="status flag flags stat",
    UNIT_MULT="multiplier scale mult",
    SERIES="indicator seriesid seriescode indicatorid indicatorcode",
    SOURCE_URL="url link source src",
    RELEASE="released releasedate published vintage",
    observations="values vals data rows points obs datapoints figures",
)
_FOR_RECORDS = _synonyms(
    idno="id seriesid seriescode indicatorid indicatorcode identifier sid",
    name="seriesname indicatorname seriestitle nm",
    measurement_unit="unit units uom unite unidad",
    periodicity="frequency frequence frecuencia",
    definition_long="definition def desc",
    methodology="method methods",
    limitation="caveats",
    series_break="breaks",
)
_ANYWHERE = _synonyms(OBS_VALUE="val", TIME_PERIOD="yr", license="licence lic")
_BY_LETTERS = {squeezed(name): name for name in VOCABULARY}


@rule(
    Tool,
    "outputs-missing",
    "warning",
    "The tool lists no outputs",
    why="A model plans its next call from the fields that it expects back.",
    bad={"outputs": ABSENT},
    good={"outputs": ["idno", "name"]},
)
def outputs_missing(tool: Tool, _: Names) -> Iterator[Problem]:
    if not tool.outputs and not tool.raw.get("outputSchema"):
        yield Problem((*tool.path, "outputs"), "choose the fields that come back.")


@rule(
    Tool,
    "output-invented",
    "warning",
    "An output has a name of its own",
    why="Models know the SDMX and World Bank names, and the catalog documents what they mean.",
    bad={"outputs": ["series_id", "name"]},
    good={"outputs": ["idno", "name"]},
)
def output_invented(tool: Tool, _: Names) -> Iterator[Problem]:
    synonyms = _synonyms_for(tool)
    for index, name in enumerate(tool.raw["outputs"] if tool.outputs else []):
        if not isinstance(name, str) or name in VOCABULARY:
            continue
        letters = squeezed(name)
        close = [_BY_LETTERS[one] for one in nearest(letters[:50], _BY_LETTERS, 1, 0.9)]
        standard = synonyms.get(letters) or "".join(close)
        if standard and standard not in tool.outputs:
            term, path = VOCABULARY[standard], (*tool.path, "outputs", index)
            yield Problem(
                path,
                f"for {quoted(name)}, use {standard} ({term.origin}: {term.meaning.lower()}).",
                fix(f"Use {standard}", Put(path, standard)),
            )


def _synonyms_for(tool: Tool) -> dict[str, str]:
    """Words such as year or unit are fine outputs of a tool about something else."""
    if is_data_tool(tool) or set(PROVENANCE) <= set(tool.outputs):
        return _ANYWHERE | _FOR_FIGURES
    about_series = takes_series(tool) or any(w in tool.name for w in ("series", "indicator"))
    return _ANYWHERE | _FOR_RECORDS if about_series else _ANYWHERE
