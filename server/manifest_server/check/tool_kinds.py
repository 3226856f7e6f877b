"""What a tool or an input is for, told from its names, so that a rename evades no rule."""

from manifest_server.check import lexicon
from manifest_server.check.prose import verb_in_name, words_of
from manifest_server.manifest.model import Input, Tool
from manifest_server.sources.statistics import OBSERVATIONS

_FIGURE_OUTPUTS = {"observations", "observation", "obsvalue", "obs", "datapoints", "figures"}
_VAGUE_FIGURE_OUTPUTS = {"value", "values", "val", "vals", "data", "rows", "points", "records"}
_PERIOD_WORDS = {"period", "periods", "date", "quarter", "month", "periode", "periodo", "fecha"}
_PERIOD_NAMES = {"time", "since", "until", "starttime", "endtime", "timefrom", "timeto"}
_AREA_WORDS = {"area", "region", "country", "province", "district", "geo", "geography", "place"}
_AREA_WORDS |= {
    "areas",
    "regions",
    "countries",
    "municipality",
    "county",
    "territory",
    "pays",
    "pais",
}
_BREAKDOWN_WORDS = {"sex", "gender", "age", "industry", "occupation", "sexe", "sexo", "edad"}
_SERIES_WORDS = {"idno", "series", "indicator", "dataflow", "serie", "indicateur", "indicador"}
_QUERY_WORDS = {"query", "q", "keyword", "keywords", "text", "term", "terms", "words", "topic"}
_QUERY_WORDS |= {"search", "question", "requete", "mots", "consulta"}
_LIMIT_WORDS = {
    "limit",
    "most",
    "many",
    "results",
    "hits",
    "matches",
    "max",
    "maximum",
    "top",
    "count",
    "size",
    "first",
    "limite",
    "num",
    "rows",
}


def squeezed(name: str) -> str:
    return "".join(words_of(name))


def is_period(one: Input) -> bool:
    words = words_of(one.name)
    about_format = {"format", "type", "field", "frequency", "name"}.intersection(words)
    named = _PERIOD_WORDS.intersection(words) or squeezed(one.name) in _PERIOD_NAMES
    return bool(named) and not about_format


def is_coded_concept(one: Input) -> bool:
    """An area or a breakdown: what a statistics office keeps a code list for."""
    words = [word for word in words_of(one.name) if word not in ("name", "names", "group")]
    return bool(words) and words[-1] in _AREA_WORDS | _BREAKDOWN_WORDS


def is_search(tool: Tool) -> bool:
    """To find by an identifier is no search."""
    if tool.name.startswith("search"):
        return True
    takes_words = any(_QUERY_WORDS.intersection(words_of(name)) for name in tool.inputs)
    return takes_words and verb_in_name(tool.name) in lexicon.SEARCHING_VERBS


def has_limit(tool: Tool) -> bool:
    return "limit" in tool.inputs or any(
        one.type in ("integer", "number")
        and (_LIMIT_WORDS.intersection(words_of(name)) or squeezed(name) in ("perpage", "n", "k"))
        for name, one in tool.inputs.items()
    )


def takes_series(tool: Tool) -> bool:
    return any(_SERIES_WORDS.intersection(words_of(name)) for name in tool.inputs)


def is_data_tool(tool: Tool) -> bool:
    outputs = set(map(squeezed, tool.outputs))
    if outputs & _FIGURE_OUTPUTS:
        return True
    if not outputs or is_search(tool):
        return False
    if OBSERVATIONS.name == tool.id or "observations" in words_of(tool.name):
        return True
    by_time = any(map(is_period, tool.inputs.values()))
    by_subject = takes_series(tool) or any(map(is_coded_concept, tool.inputs.values()))
    with_figures = outputs & _VAGUE_FIGURE_OUTPUTS or {"refarea", "unitmeasure"} <= outputs
    return bool(by_time and by_subject and with_figures)
