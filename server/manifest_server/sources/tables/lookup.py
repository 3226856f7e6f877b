"""Finding what a call names, or telling the model the nearest thing that exists."""

from manifest_server.errors import CallError
from manifest_server.sources.base import Call
from manifest_server.sources.statistics import CODES, SEARCH
from manifest_server.sources.tables.index import Code, Index, Series
from manifest_server.words import fold, listed, nearest, quoted


def find_series(index: Index, call: Call) -> Series:
    idno = call.arguments["idno"]
    if series := index.series(idno):
        return series
    names = {record["idno"]: record["name"] for record in index.records()}
    by_meaning = [record["idno"] for record in index.search(idno, 3)[0]]
    in_order = dict.fromkeys(
        [*nearest(idno, names, cutoff=0.8), *by_meaning, *nearest(idno, names)]
    )
    close = [f"{one} ({names[one]})" for one in in_order][:3]
    raise CallError(
        f"{call.input_name('idno')} {quoted(idno)} is not a series."
        + (f" The nearest: {listed(close, 'or')}." if close else "")
        + call.advice(SEARCH.name, "to find the identifier")
    )


def require_code(
    index: Index, call: Call, parameter: str, codelist: str, code: str, uncoded: list[str]
) -> None:
    if codelist in uncoded or index.code(codelist, code):
        return
    codes = index.codes(codelist)
    close = _nearest_codes(code, codes)
    offered = "The nearest" if close else "The codes"
    raise CallError(
        f"{call.input_name(parameter)} {quoted(code)} is not in the code list {codelist}. "
        f"{offered}: {listed(map(_with_label, close or codes), 'or', most=12)}."
        + call.advice(CODES.name, f"for the codes of {codelist}")
    )


def _nearest_codes(word: str, codes: list[Code]) -> list[Code]:
    by_spelling = {
        spelling: code for code in codes for spelling in (*code.labels.values(), code.code)
    }
    containing = [one for one in by_spelling if len(word) > 2 and fold(word) in fold(one)]
    close = [by_spelling[one] for one in (*nearest(word, by_spelling), *containing)]
    return list({code.code: code for code in close}.values())[:5]


def _with_label(code: Code) -> str:
    return f"{code.code} ({code.label()})" if code.label() else code.code
