"""The Search tab tries a search as an assistant would, and offers ways to mend it."""

from collections.abc import Callable
from enum import StrEnum

import streamlit as st

from manifest_server.common.errors import InputError
from manifest_server.common.values import JsonObject
from manifest_server.common.words import quoted
from manifest_server.sources.tables.search import is_headline
from manifest_studio.catalog import series_search
from manifest_studio.catalog.contents import contents_of
from manifest_studio.catalog.edits import search_words
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.i18n import tr
from manifest_studio.ingest.metadata import SeriesRecord
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import components, grid
from manifest_studio.ui.widgets.text import action, note

_RESULTS = 8
_CHOICES = 12
_THESAURUS = {"word": tr("When people search for"), "means": tr("Also look for")}


class _Verb(StrEnum):
    """Says what a button beside a series does."""

    ADD_WORD = "add"
    MARK = "mark"
    UNMARK = "unmark"


def draw(view: View) -> None:
    try:
        trying, own_words = st.columns([3, 2], gap="large")
        with trying:
            _draw_trial(view)
        with own_words:
            _draw_headlines(view)
            _draw_thesaurus(view)
    except InputError as error:
        st.html(note("error", str(error)))


def _draw_trial(view: View) -> None:
    query = st.text_input(
        tr("Search as an assistant would"),
        key=f"search-{view.project.id}",
        placeholder=tr("Such as food prices, or jobless women"),
        autocomplete="off",
        live=True,
    ).strip()
    if not query:
        st.caption(
            tr("Try the words that the public uses. The first result is the one that counts.")
        )
        return
    with st.spinner(tr("Searching")):
        answer = series_search.search(view.workspace, view.draft, query, _RESULTS)
    series = contents_of(view.workspace, view.draft).series
    is_doubtful = not answer["results"] or answer["unmatched_words"]
    rows = []
    for rank, result in enumerate(answer["results"]):
        addable = query if rank or is_doubtful else ""
        rows.append(
            _series_item(
                view, result["idno"], series[result["idno"]], addable, _matched_codes(result)
            )
        )
    notice = join_html(tag("strong", tr("The assistant is told:")), " ", answer["notice"] or "")
    components.markup(
        "search-results",
        join_html(
            note("warning", notice) if is_doubtful else "",
            tag("ol", *rows, css="ms-list", aria_label=tr("Results")),
            tag("p", notice, css="ms-quiet") if answer["notice"] and not is_doubtful else "",
        ),
        _button_handler(view, query),
    )
    if not view.is_read_only:
        with st.expander(tr("The right series is not here"), expanded=not answer["results"]):
            choose_series_for(view, query, "search")


def choose_series_for(
    view: View, word: str, place: str, then: Callable[[], object] = lambda: None
) -> None:
    """Lets the officer find the series that a word should lead to, and add the word to it."""
    series = contents_of(view.workspace, view.draft).series
    name = st.text_input(
        tr("Find the series by its name"), key=f"{place}-series-name", autocomplete="off", live=True
    ).strip()
    results = series_search.search(view.workspace, view.draft, name or word, _CHOICES)["results"]
    idnos = [result["idno"] for result in results]
    if not name:
        idnos += sorted(series, key=lambda idno: not is_headline(series[idno]))[:_CHOICES]
    lines = [
        tag("li", _row(idno, series[idno], _add_word_button(idno, series[idno], word)))
        for idno in list(dict.fromkeys(idnos))[:_CHOICES]
    ]

    def add(pressed: list[str]) -> None:
        _button_handler(view, word)(pressed)
        then()

    choices = tag("ul", *lines, css="ms-list") if lines else prose(tr("No series has that name."))
    components.markup(f"{place}-choices", choices, add)


def _draw_headlines(view: View) -> None:
    series = contents_of(view.workspace, view.draft).series
    lines = [
        _series_item(view, idno, record) for idno, record in series.items() if is_headline(record)
    ]
    hint = tr(
        "They come before others that match as well, and are named when a search finds nothing."
    )
    components.markup(
        "headline-series",
        join_html(
            tag("h2", tr("Headline series"), css="ms-title"),
            tag("p", hint, css="ms-quiet"),
            tag("ul", *lines, css="ms-list ms-scrolls")
            if lines
            else prose(tr("None yet. Search for one, and mark it there.")),
        ),
        _button_handler(view, ""),
    )


def _draw_thesaurus(view: View) -> None:
    hint = tr(
        "Search already knows the everyday words in English, French and Spanish. Add your own "
        "abbreviations and local words. Separate several with commas."
    )
    st.html(
        join_html(tag("h2", tr("Your own words"), css="ms-title"), tag("p", hint, css="ms-quiet"))
    )

    def save(before: list[SeriesRecord], after: list[SeriesRecord]) -> None:
        search_words.edit_thesaurus(view.editing, lambda now: grid.with_changes(now, before, after))

    rows = series_search.thesaurus_of(view.workspace, view.draft)
    grid.draw(view, "thesaurus", _THESAURUS, rows, save)


def _button_handler(view: View, word: str) -> Callable[[list[str]], None]:
    """Returns the handler of the buttons beside the series."""

    def act(pressed: list[str]) -> None:
        verb, idno = pressed
        if verb == _Verb.ADD_WORD:
            search_words.add_keyword(view.editing, idno, word)
        else:
            search_words.set_headline(view.editing, idno, verb == _Verb.MARK)

    return act


def _series_item(
    view: View, idno: str, record: SeriesRecord, word: str = "", detail: str = ""
) -> Html:
    buttons = []
    if not view.is_read_only:
        label, verb = (
            (tr("Unmark"), _Verb.UNMARK)
            if is_headline(record)
            else (tr("Mark as headline"), _Verb.MARK)
        )
        buttons = [
            _add_word_button(idno, record, word) if word else "",
            _button(label, verb, idno, record),
        ]
    return tag("li", _row(idno, record, *buttons, detail=detail))


def _add_word_button(idno: str, record: SeriesRecord, word: str) -> Html:
    """Returns the button that adds a word to a series, or a mark if it has the word."""
    if search_words.has_keyword(record, word):
        return tag("span", tr("Has these words"), css="ms-chip ms-good")
    label = (
        tr("Add {word}", word=quoted(search_words.as_keyword(word)))
        if len(word) < 24
        else tr("Add these words")
    )
    return _button(label, _Verb.ADD_WORD, idno, record)


def _button(label: str, verb: _Verb, idno: str, record: SeriesRecord) -> Html:
    return action(
        label,
        verb,
        idno,
        aria_label=tr("{label}: {name}", label=label, name=record.get("name", idno)),
    )


def _row(idno: str, record: SeriesRecord, *buttons: str, detail: str = "") -> Html:
    mark = tag("span", tr("Headline"), css="ms-chip ms-suggestion") if is_headline(record) else ""
    described = tag(
        "div",
        prose(tag("strong", record.get("name", idno)), " ", mark),
        tag("p", " · ".join(filter(None, [idno, detail])), css="ms-quiet"),
    )
    return tag("div", described, tag("div", *buttons, css="ms-chips ms-buttons"), css="ms-row")


def _matched_codes(result: JsonObject) -> str:
    codes = result.get("matched_codes", ())
    return ", ".join(f"{code['codelist']} {code['code']} ({code['label']})" for code in codes)
