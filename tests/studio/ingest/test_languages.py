"""A load speaks its reader's language, and what it stores does not depend on that language."""

import re
from gettext import NullTranslations

import pytest
import xlsxwriter

from manifest_server.common.errors import InputError
from manifest_studio.i18n import Translator, bundled_translator, reading_with
from manifest_studio.ingest.choices import LoadRequest, OpenQuestions
from manifest_studio.ingest.documents.docs_folder import convert_documents
from manifest_studio.ingest.pipeline.file_batch import open_batch
from manifest_studio.ingest.pipeline.load import Load
from manifest_studio.ingest.sheet_view import corrections, sentences, window
from manifest_studio.ingest.sheet_view.parts import SheetMap
from manifest_studio.ingest.sheet_view.rows import CellRange, SheetRows
from manifest_studio.ingest.sheet_view.summary import summary_of
from manifest_studio.ingest.sheet_view.wording import period_in_words, table_name

# Its own words are Greek, so any small Latin letters that a reader gets are the studio's.
HARVEST = [
    ["Συγκομιδή"],
    [],
    ["", "Σιτάρι", "Σιτάρι", "Βρώμη", "Βρώμη"],
    ["", "2022-03", "2022-04", "2022-03", "2022-04"],
    ["Βορράς"],
    ["Άνω", 1.5, 2.5, "3.5 p", ".."],
    ["Κάτω", 4.5, "άγνωστο", 5.5, 6.5],
    ["Νότος"],
    ["Άνω", 7.5, 8.5, 9.5, 1.25],
    ["Κάτω", 2.25, 3.25, 4.25, 5.25],
    [],
    ["* Εκτίμηση"],
]
FRENCH, SPANISH = bundled_translator("fr"), bundled_translator("es")


class Wordless(NullTranslations):
    """Translates every message into nothing but its parameters."""

    def gettext(self, message):
        return " ".join(re.findall(r"\{.*?\}", message)).replace("%B", "%m")

    def ngettext(self, singular, plural, count):
        return self.gettext(singular)

    def pgettext(self, context, message):
        return self.gettext(message)


def english_in(texts):
    rendered = map(Translator("en", Wordless()).render, texts)
    return {word for text in rendered for word in re.findall("[a-z]{2,}", text)} - {"xlsx"}


@pytest.fixture
def harvest(tmp_path):
    with xlsxwriter.Workbook(file := tmp_path / "1.xlsx") as book:
        sheet = book.add_worksheet("Φύλλο")
        for number, row in enumerate(HARVEST):
            sheet.write_row(number, 0, row)
    return Load(tmp_path / "data", open_batch({file.name: file}, tmp_path), LoadRequest())


def planned(tmp_path, text):
    (file := tmp_path / "t.csv").write_text(text, encoding="utf-8")
    return Load(tmp_path / "data", open_batch({file.name: file}, tmp_path), LoadRequest())


def with_the_proposals(load, scratch):
    while True:
        try:
            return load.prepare(scratch)
        except OpenQuestions as asked:
            load = Load(scratch / "data", load.batch, load.request.accepting(asked.questions))


def sheet_map(load):
    sheet = load.batch.sheets[0]
    return SheetMap(SheetRows(sheet), load.tables[0], load.tables, load.sheet_choices(sheet))


def test_a_question_and_its_answers(tmp_path):
    (question,) = planned(
        tmp_path, "Series,Date,Value\nX,03/04/2020,1\nX,05/06/2020,2\n"
    ).questions()
    assert SPANISH.render(question.text) == "«03/04/2020» puede empezar por el día o por el mes."
    assert {answer: SPANISH.render(words) for answer, words in question.options.items()} == {
        "day-first": "Primero el día",
        "month-first": "Primero el mes",
    }


def test_a_refusal(tmp_path):
    with pytest.raises(InputError) as refusal:
        planned(tmp_path, "Series,Year,Value\nX,2020,1\nX,2020,2\n").prepare(tmp_path)
    assert SPANISH.render(str(refusal.value)) == (
        "t.csv, línea 3: X, NAT, 2020 tiene una cifra distinta en la línea 2 (2 y 1). "
        "Si una columna las distingue, conviértala en un desglose."
    )


def test_the_questions_and_the_report_of_a_workbook(harvest, tmp_path):
    questions = harvest.questions()
    report = with_the_proposals(harvest, tmp_path).report
    answers = [words for question in questions for words in question.options.values()]
    texts = [*(question.text for question in questions), *answers, *report.details()]
    assert questions
    assert english_in([*texts, report.summary()]) == set()
    assert SPANISH.render(report.details()[0]) == "1.xlsx, hoja Φύλλο: 7 filas leídas."


def test_everything_that_is_said_about_a_sheet(harvest):
    shown, table = sheet_map(harvest), harvest.tables[0]
    summary, drawn = summary_of(table, harvest.batch), window.window_of(shown, 1, 0)
    texts = [table_name(table), summary.size, *summary.facts, *summary.facts.values()]
    texts += [line["tag"] for line in (*drawn["rows"], *drawn["columns"])]
    texts += [level[part] for level in drawn["levels"] for part in ("name", "role")]
    cells = [CellRange.of_cell(row, column) for row in range(1, 13) for column in range(5)]
    for selection in (*cells, CellRange(6, 1, 7, 2)):
        texts += sentences.explain(shown, selection, harvest.batch)
        for correction in corrections.corrections_for(shown, selection):
            texts += correction.subject, correction.button, correction.prompt
            texts += correction.options.values()
    # The breakdowns' names are the project's data.
    assert english_in(texts) == {"ategory", "olumn", "ection"}


def test_a_levels_key_stays_as_it_is_stored_and_its_name_is_translated(harvest):
    legend = window.window_of(sheet_map(harvest), 1, 0)["levels"]
    names = {FRENCH.render(level["key"]): FRENCH.render(level["name"]) for level in legend}
    assert names["Header row 2"] == "Ligne d’en-tête 2"
    assert names["Section headings"] == "Titres de section"


def test_what_is_stored_does_not_depend_on_the_reader(harvest, tmp_path):
    def stored():
        load = Load(tmp_path / "data", harvest.batch, LoadRequest())
        changes = with_the_proposals(load, tmp_path).changes
        return changes | {"observations.csv": changes["observations.csv"].read_bytes()}

    in_english = stored()
    with reading_with(FRENCH):
        assert stored() == in_english


def test_a_report_on_documents(tmp_path):
    files = {"a.md": tmp_path / "a.md", "b.doc": tmp_path / "b.doc"}
    for file in files.values():
        file.write_text("# Méthode\n\nTexte.\n", encoding="utf-8")
    converted = convert_documents(files, tmp_path / "docs")
    assert [SPANISH.render(line) for line in (*converted.lines, *converted.remarks)] == [
        "a.md: 1 sección, nuevo.",
        "b.doc no está en formato Markdown, texto, HTML, Word (.docx), PDF u OpenAPI. "
        "Guárdelo como Word (.docx) o PDF.",
    ]


@pytest.mark.parametrize(
    ("period", "words"),
    [
        ("2017-Q2", "segundo trimestre de 2017"),
        ("2017-03-04", "4 de marzo de 2017"),
        ("2016-04/2017-03", "abril de 2016 a marzo de 2017"),
    ],
)
def test_a_period_in_words(period, words):
    assert SPANISH.render(period_in_words(period)) == words
