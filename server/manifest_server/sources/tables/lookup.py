"""Finding what a call names, or telling the model the nearest thing that exists."""

from manifest_server.errors import CallError, UnknownCodeError
from manifest_server.sources.base import Call
from manifest_server.sources.statistics import CODES, SEARCH
from manifest_server.sources.tables.codelists import Code
from manifest_server.sources.tables.index import Index, Series
from manifest_server.words import fold, listed, nearest, quoted


def find_series(index: Index, call: Call) -> Series:
    idno, name = call.arguments["idno"], call.input_name("idno")
    if series := index.series(idno):
        return series
    close = [f"{other} ({index.record(other)['name']})" for other in index.search.nearest(idno)]
    raise CallError(
        f"{name} {quoted(idno)} is not a series."
        + (f" The nearest: {listed(close, 'or')}." if close else "")
        + call.advice(SEARCH.name, "to find the identifier"),
        name,
    )


def find_code(
    index: Index, call: Call, parameter: str, codelist: str, spelling: str, uncoded: list[str]
) -> str:
    known, name = index.codelist(codelist), call.input_name(parameter)
    found = known.named(spelling)
    if len(found) > 1:
        candidates = listed((_with_label(known.codes[code]) for code in found), "or")
        raise CallError(f"{name} {quoted(spelling)} may be {candidates}. Give the code.", name)
    if found or codelist in uncoded:
        return found[0] if found else spelling
    codes = index.codes(codelist)
    close = _nearest_codes(spelling, codes)
    offered = "The nearest" if close else "The codes"
    raise UnknownCodeError(
        f"{name} {quoted(spelling)} is not in the code list {codelist}. "
        f"{offered}: {listed(map(_with_label, close or codes), 'or', most=12)}."
        + call.advice(CODES.name, f"for the codes of {codelist}"),
        name,
        codelist,
        spelling,
    )


def _nearest_codes(word: str, codes: list[Code]) -> list[Code]:
    by_spelling = {spelling: code for code in codes for spelling in code.spellings}
    containing = [one for one in by_spelling if len(word) > 2 and fold(word) in fold(one)]
    close = [by_spelling[one] for one in (*nearest(word, by_spelling), *containing)]
    return list({code.code: code for code in close}.values())[:5]


def _with_label(code: Code) -> str:
    return f"{code.code} ({code.label()})" if code.label() else code.code
