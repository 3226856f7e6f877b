"""Every message in the code can be extracted and filled in, and each catalogue translates it."""

import ast
import re
from string import Formatter

import pytest
from babel.messages import Catalog

from manifest_studio.i18n import BUNDLED, bundled_translator
from manifest_studio.i18n.languages import LOCALES
from manifest_studio.i18n.po_files import faults_in
from manifest_studio.ui.widgets import script_texts
from scripts.translations import is_translated, messages_in_code, read_catalogue
from tests.support import REPOSITORY

TRANSLATED = [code for code in BUNDLED if code != "en"]
# Each function's number of literal arguments, and the position of its first template among them.
MARKERS = {"tr": (1, 0), "trn": (2, 0), "trc": (2, 1)}
# Its functions of these names hand on what they are given.
READER = REPOSITORY / "studio/manifest_studio/i18n/reader.py"


@pytest.fixture(scope="module")
def in_code():
    return messages_in_code()


def keys_of(catalogue):
    return {(entry.context, entry.id) for entry in catalogue if entry.id}


def shortfalls(template, catalogue):
    """Returns a line for each way in which a catalogue falls short of the code's messages."""
    wanted, held = keys_of(template), keys_of(catalogue)
    unfinished = (entry for entry in catalogue if entry.id and not is_translated(entry))
    return [
        *(f"missing: {text}" for _, text in wanted - held),
        *(f"no longer used: {text}" for _, text in held - wanted),
        *(f"untranslated or fuzzy: {entry.id}" for entry in unfinished),
        *faults_in(catalogue),
    ]


def faulty_calls(source):
    """Yields the line and the fault of each marked text that could not be extracted or filled."""
    for call in ast.walk(ast.parse(source)):
        if not isinstance(call, ast.Call):
            continue
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
        if name not in MARKERS:
            continue
        literals, first_template = MARKERS[name]
        texts = [text.value for text in call.args[:literals] if isinstance(text, ast.Constant)]
        if len(texts) < literals:
            yield call.lineno, "the text is not a literal"
            continue
        fields = (field for text in texts[first_template:] for field in Formatter().parse(text))
        needed = {parameter for _, parameter, _, _ in fields if parameter is not None}
        if name == "trn":
            needed.discard("count")
        given = {keyword.arg for keyword in call.keywords}
        is_unpacked = None in given
        if (given - {None} - needed) or (needed - given and not is_unpacked):
            yield call.lineno, "the keywords are not the text's parameters"


@pytest.mark.parametrize("code", TRANSLATED)
def test_a_catalogue_translates_every_message_with_the_same_parameters(code, in_code):
    catalogue = read_catalogue(LOCALES / f"{code}.po")
    assert shortfalls(in_code, catalogue) == [], "run python -m scripts.translations"


def test_each_shortfall_of_a_catalogue_is_noticed():
    template, catalogue = Catalog(), Catalog("fr")
    for text in ("Absent", "Empty", "Unsure", "Has {name}", ("A row", "Rows"), "Fine"):
        template.add(text)
    catalogue.add("Empty", "")
    catalogue.add("Unsure", "Incertain", flags=["fuzzy"])
    catalogue.add("Has {name}", "A {nom}")
    catalogue.add(("A row", "Rows"), ("Une ligne", ""))
    catalogue.add("Fine", "Bien")
    catalogue.add("Old", "Ancien")
    assert shortfalls(template, catalogue) == [
        "missing: Absent",
        "no longer used: Old",
        "untranslated or fuzzy: Empty",
        "untranslated or fuzzy: Unsure",
        "untranslated or fuzzy: ('A row', 'Rows')",
        'the translation of "Has {name}" must have exactly these parameters: {name}.',
    ]


def test_every_marked_text_is_a_literal_with_its_own_parameters():
    files = (file for top in ("server", "studio") for file in (REPOSITORY / top).rglob("*.py"))
    faults = [
        f"{file}:{line}: {fault}"
        for file in files
        if file != READER
        for line, fault in faulty_calls(file.read_text(encoding="utf-8"))
    ]
    assert faults == []


@pytest.mark.parametrize(
    "call",
    [
        "tr(label)",
        'tr(f"Added {name}")',
        'tr("Added {name}")',
        'tr("Added", name=name)',
        'tr("Added {table.name}", table=table)',
        'trn("A row", plural, count)',
        'trn("A row", "{count} rows of {name}", count)',
        'messages.trc("a button", "Open {name}", title=title)',
    ],
)
def test_a_faulty_call_is_noticed(call):
    assert list(faulty_calls(call))


def test_the_scripts_ask_for_exactly_the_texts_that_they_are_sent():
    scripts = (REPOSITORY / "studio/manifest_studio/ui/assets").glob("*.js")
    source = "".join(file.read_text(encoding="utf-8") for file in scripts)
    first_arguments = " ".join(re.findall(r"\btext\(([^,)]*)", source))
    assert set(re.findall(r'"(\w+)"', first_arguments)) == {
        *script_texts.TEXTS,
        *script_texts.PLURALS,
    }


def test_a_script_is_sent_the_form_for_each_of_a_browsers_plural_categories():
    assert script_texts.in_language(bundled_translator("fr"))["texts"]["rows"] == {
        "one": "{count:,} ligne",
        "other": "{count:,} lignes",
        "many": "{count:,} lignes",
    }
