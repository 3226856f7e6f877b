"""Answers about what the tables hold: search, metadata, codes and the two documents."""

from manifest_server.errors import CallError
from manifest_server.sources.base import Call
from manifest_server.sources.tables.index import Index
from manifest_server.sources.tables.lookup import find_series
from manifest_server.values import JsonObject
from manifest_server.words import listed, nearest, quoted

USUAL_MATCHES = 5
MOST_MATCHES = 100
MOST_CODES = 500


def search(index: Index, call: Call) -> JsonObject:
    query, limit = call.arguments["query"], int(call.arguments.get("limit", USUAL_MATCHES))
    if limit < 1:
        name = call.input_name("limit")
        raise CallError(f"{name} must be at least 1, and is {limit}.", name)
    return index.search.answer(query, min(limit, MOST_MATCHES))


def metadata(index: Index, call: Call) -> JsonObject:
    return find_series(index, call).record


def codes(index: Index, call: Call) -> JsonObject:
    codelist, known = call.arguments["codelist"].upper(), index.facts["codelists"]
    if codelist not in known:
        ordered = dict.fromkeys([*nearest(codelist, known), *known])
        raise CallError(
            f"{call.input_name('codelist')} {quoted(call.arguments['codelist'])} is not a code "
            f"list. Use {listed(ordered, 'or')}.",
            call.input_name("codelist"),
        )
    query = call.arguments.get("query", "")
    found = index.codes(codelist, query)
    language, notices = _language(index, call.arguments.get("language", ""))
    if not found:
        notices.append(f"No code or label of {codelist} has {quoted(query)}. Try a shorter word.")
    if len(found) > MOST_CODES:
        notices.append(f"Cut after {MOST_CODES} of {len(found)} codes.")
        if "query" in call.input_names:
            notices.append(f"Give {call.input_name('query')} to look for a name.")
    found = found[:MOST_CODES]
    if language and any(code.labels and not {language, ""} & code.labels.keys() for code in found):
        notices.append(f"Some codes have no label in {language}, and show another.")
    return {
        "codelist": codelist,
        "language": language or None,
        "codes": [{"code": code.code, "label": code.label(language)} for code in found],
        "notice": " ".join(notices) or None,
    }


def _language(index: Index, asked: str) -> tuple[str, list[str]]:
    known = index.facts["languages"]
    tag = asked.lower().replace("_", "-")
    for language in (tag, tag.partition("-")[0]):
        if language and language in known:
            return language, []
    tagged = listed(filter(None, known))
    if not tagged:
        return "", []
    notices = [f"There are no labels in {quoted(asked)}, only in {tagged}."] if asked else []
    return known[0], notices


def codelists_document(index: Index) -> JsonObject:
    codelists = []
    for codelist in index.facts["codelists"]:
        found = index.codes(codelist)
        shown = [{"code": code.code, "labels": code.labels} for code in found[:MOST_CODES]]
        cut = f"Cut after {MOST_CODES} of {len(found)} codes."
        notice = {"notice": cut} if len(found) > MOST_CODES else {}
        codelists.append({"codelist": codelist, "codes": shown, **notice})
    return {"codelists": codelists}


def calendar_document(index: Index) -> JsonObject:
    latest = [
        {"SERIES": record["idno"], "name": record["name"], "RELEASE": record.get("RELEASE")}
        for record in index.records()
    ]
    planned = index.calendar()
    document: JsonObject = {"latest": latest[:MOST_CODES], "planned": planned[:MOST_CODES]}
    if max(len(latest), len(planned)) > MOST_CODES:
        document["notice"] = (
            f"Each list is cut after {MOST_CODES}. Figures come with their RELEASE."
        )
    return document
