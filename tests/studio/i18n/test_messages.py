"""A message is English text to a program, and its reader's language on a page."""

import copy
import json
import pickle
from datetime import datetime

import pytest

from manifest_server.common.errors import InputError
from manifest_server.common.messages import join_texts, sentences, tr, trc, trn
from manifest_server.common.words import listed, quoted
from manifest_studio import i18n
from manifest_studio.common.markup import literal, tag

POLISH = """
msgid ""
msgstr "Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2);\\n"

msgid "{count:,} row"
msgid_plural "{count:,} rows"
msgstr[0] "jeden wiersz"
msgstr[1] "{count:,} wiersze"
msgstr[2] "{count:,} wierszy"

msgid "Read {rows} of {name} on {day:%b %d}."
msgstr "{day:%d %B}: {name} <{rows}>."

msgctxt "a state"
msgid "Open"
msgstr "Otwarty"
"""


def languages(folder, **files):
    for code, text in files.items():
        (folder / f"{code}.po").write_text(text, encoding="utf-8")
    return i18n.Languages(folder)


@pytest.fixture
def polish(tmp_path):
    return languages(tmp_path, pl=POLISH).translators["pl"]


def rows(count):
    return trn("{count:,} row", "{count:,} rows", count)


def report(name="{a}.csv"):
    day = datetime(2025, 3, 4, 9, 30)
    return tr("Read {rows} of {name} on {day:%b %d}.", rows=rows(12345), name=name, day=day)


def test_a_program_sees_english_text():
    assert json.dumps(report()) == '"Read 12,345 rows of {a}.csv on Mar 04."'


def test_plurals_numbers_dates_and_contexts_follow_the_language(polish):
    assert [polish.render(rows(n)) for n in (1, 3, 5)] == ["jeden wiersz", "3 wiersze", "5 wierszy"]
    assert polish.render(report()) == "04 marca: {a}.csv <12\xa0345 wierszy>."
    assert [polish.render(text) for text in (trc("a state", "Open"), tr("Open"))] == [
        "Otwarty",
        "Open",
    ]
    assert i18n.bundled_translator("fr").number(0.1234, ".1%") == "12,3\xa0%"


def test_a_persons_text_is_never_taken_for_a_message(polish):
    assert polish.render("{count:,} row") == "{count:,} row"
    assert polish.render(join_texts("{", [rows(1), "}"])) == "jeden wiersz{}"


@pytest.mark.parametrize(
    "carry",
    [
        lambda text: str(InputError(text)),
        lambda text: pickle.loads(pickle.dumps(text)),
        copy.deepcopy,
        lambda text: sentences("", text),
        lambda text: i18n.load_message(str(text), i18n.dump_message(text)),
    ],
)
def test_a_message_outlasts_being_raised_copied_and_stored(carry, polish):
    assert carry(report()) == report()
    assert polish.render(carry(report())) == polish.render(report())


def test_what_one_reader_stored_is_shown_in_the_next_readers_language(polish):
    with i18n.reading_with(polish):
        shown = i18n.trn("{count:,} row", "{count:,} rows", 3)
    assert (shown, i18n.in_english(shown), i18n.translated(shown)) == ("3 wiersze", *["3 rows"] * 2)
    assert i18n.load_message("", i18n.dump_message(shown)) == "3 rows"
    assert i18n.load_message("Changed a title", None) == "Changed a title"


def test_markup_escapes_a_translation_and_keeps_the_html_in_its_parameters(polish):
    with i18n.reading_with(polish):
        assert tag("p", report(tag("b", "<i>")), title=rows(1)) == (
            '<p title="jeden wiersz">04 marca: <b>&lt;i&gt;</b> &lt;12\xa0345 wierszy&gt;.</p>'
        )
        assert literal(rows(1)) == "` jeden wiersz `"


def test_lists_and_quotation_marks_follow_the_language():
    names = listed(map(quoted, "abc"), "or")
    assert names == '"a", "b" or "c"'
    assert i18n.bundled_translator("es").render(names) == "«a», «b» o «c»"


def test_an_office_corrects_one_text_and_keeps_the_rest(tmp_path):
    correction = 'msgid "{items} or {last}"\nmsgstr "{items} ou bien {last}"'
    french = languages(tmp_path, fr=correction).translators["fr"]
    assert [french.render(listed("ab", last)) for last in ("or", "and")] == [
        "a ou bien b",
        "a et b",
    ]


@pytest.mark.parametrize(
    ("code", "text", "cause"),
    [
        ("fr", 'msgid "{items} or {last}"\nmsgstr "{items} ou {dernier}"', "{items} and {last}"),
        ("fr", 'msgid "{items} or {last}"\nmsgstr "{items} ou {last"', "brace"),
        ("fr", 'msgid "{share:.0%}"\nmsgstr "{share:d}"', "parameters"),
        ("fr", "Bonjour", "cannot be read"),
        ("french", "", "named for its language"),
    ],
)
def test_a_faulty_translation_is_refused_with_its_cause(code, text, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        languages(tmp_path, **{code: text})


@pytest.mark.parametrize(
    ("preferred", "code"),
    [(["fr-CA", "en"], "fr"), (["de", "ES-419"], "es"), (["pt-br"], "pt_BR"), (["de", ""], "en")],
)
def test_the_first_language_on_offer_is_taken(preferred, code, tmp_path):
    assert languages(tmp_path, pt_BR="").best_for(preferred).code == code
