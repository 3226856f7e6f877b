"""A figure in a converted document reads as it does on the page."""

import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from manifest_studio.ingest.documents.conversion import convert_file
from tests.support.sample_documents import ROWS

TABLE = (
    "| Region | 2023 | 2024 |\n| --- | --- | --- |\n| North |  | 41.5 |\n| South | 38.0 | 39.2 |"
)


@pytest.fixture
def convert(tmp_path):
    def convert(name, content):
        (file := tmp_path / name).write_bytes(content)
        made = convert_file(name, file, "")
        return made.markdown.decode().split("---\n\n", 1)[1].strip(), made.remark

    return convert


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('900<span style="Vertical-Align: super">1</span>', "900^1^"),
        ('<span style="display: none">0042</span>41.5', "41.5"),
        ('<span style="visibility:hidden">00</span>7', "7"),
        ("41.5<sub>2</sub> t of CO<sub>2</sub>", "41.5_2 t of CO2"),
        ("1<br>200", "1; 200"),
        ("<p>1</p> <p>200</p>", "1; 200"),
        ("Labour<br>force", "Labour force"),
        ("<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "[Formula: (1/2)]"),
        (
            "<math><msup><mrow><mi>a</mi><mo>&lt;</mo><mi>b</mi></mrow><mn>2</mn></msup></math>",
            "[Formula: (a < b)^2]",
        ),
        ('<math><mi xlink:href="#x">x</mi></math>', "[Formula left out]"),
        ('<math alttext="x^2"><mtable></mtable></math>', "[Formula: x^2]"),
        ("<math><mfrac linethickness=0><mn>5</mn><mn>2</mn></mfrac></math>", "[Formula left out]"),
    ],
)
def test_a_cell_of_a_web_page(convert, html, expected):
    page = f"<table><tr><th>A<th>B<tr><td>3<td>{html}</table>"
    row = convert("t.html", page.encode())[0].splitlines()[-1]
    assert row.split() == f"| 3 | {expected} |".split()


def test_a_caption_stands_above_its_table(convert):
    rows = "".join(f"<tr><td>{'<td>'.join(row)}</tr>" for row in ROWS)
    page = f"<table><caption>Rates</caption><colgroup><col></colgroup>{rows}</table>"
    assert convert("t.html", page.encode())[0] == f"Rates\n\n{TABLE}"


def test_a_page_that_says_latin_1_is_read_as_browsers_do(convert):
    page = '<meta charset="iso-8859-1"><p>2019–2020: 5 €'.encode("cp1252")
    assert convert("t.html", page)[0] == "2019–2020: 5 €"


def test_a_row_that_starts_further_right_in_word_keeps_its_columns(convert):
    document = docx.Document()
    table = document.add_table(2, 3)
    for cell, text in zip(table._cells, [*ROWS[0], "", "38.0", "39.2"], strict=True):
        cell.text = text
    row = table.rows[1]._tr
    row.remove(row.tc_lst[0])
    row.get_or_add_trPr().append(parse_xml(f'<w:gridBefore {nsdecls("w")} w:val="1"/>'))
    assert convert("t.docx", saved(document))[0].endswith("\n|  | 38.0 | 39.2 |")


def test_hidden_text_in_word_is_not_published(convert):
    document = docx.Document()
    paragraph = document.add_paragraph("The rate is 4")
    paragraph.add_run("7 (embargoed)").font.hidden = True
    paragraph.add_run("%.").font.hidden = False
    assert convert("t.docx", saved(document))[0] == "The rate is 4%."


def test_formulas_in_word_are_written_out_or_reported(convert):
    def part(name, text):
        return f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>"

    total = (
        f'<m:nary><m:naryPr><m:chr m:val="∑"/></m:naryPr>{part("sub", "i=1")}<m:sup/>'
        f"<m:e><m:sSub>{part('e', 'w')}{part('sub', 'i')}</m:sSub></m:e></m:nary>"
    )
    root = f"<m:rad><m:deg/><m:e><m:d>{part('e', 'n-1')}</m:d></m:e></m:rad>"
    document = docx.Document()
    for math in (f"<m:f><m:num>{total}</m:num><m:den>{root}</m:den></m:f>", "<m:m/>"):
        xml = f"<m:oMathPara {nsdecls('m')}><m:oMath>{math}</m:oMath></m:oMathPara>"
        document.add_paragraph()._p.append(parse_xml(xml))
    assert convert("t.docx", saved(document)) == (
        "[Formula: ((∑_(i=1) (w_i))/(√((n-1))))]\n\n[Formula left out]",
        "t.docx has 1 formula that cannot be written on one line, left out.",
    )


def printed(rows, *rules):
    style = [(name, (0, 0), (-1, last), 0.5, "black") for name, last in rules]
    SimpleDocTemplate(file := io.BytesIO()).build([Table(rows, style=style)])
    return file.getvalue()


@pytest.mark.parametrize("under_header", [[], [("LINEBELOW", 0)]])
def test_a_pdf_table_that_rules_only_its_columns_keeps_its_rows(convert, under_header):
    pdf = printed(ROWS, ("BOX", -1), ("LINEAFTER", -1), *under_header)
    assert convert("t.pdf", pdf)[0].endswith(TABLE)


def test_a_pdf_cell_keeps_its_wrapped_words_and_its_footnote_apart(convert):
    noted = Paragraph("900<super>1</super>", getSampleStyleSheet()["BodyText"])
    pdf = printed([["Region", "Homes\n2024"], ["North\nand East", noted]], ("GRID", -1))
    assert convert("t.pdf", pdf)[0].endswith(
        "| Region | Homes 2024 |\n| --- | --- |\n| North and East | 900^1^ |"
    )
