"""What a number format or a superscript makes of a cell."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from manifest_studio.ingest.containers.sheet import Cell, CellType
from manifest_studio.ingest.containers.text_cells import TextRun, text_cell
from manifest_studio.ingest.containers.workbook.date_formats import EPOCH_1904
from manifest_studio.ingest.containers.workbook.number_formats import NumberFormat

ACCOUNTING = '_-* #,##0.00_-;\\-* #,##0.00_-;_-* "-"??_-;_-@_-'


def number(text, **fields):
    return Cell(text, CellType.NUMBER, **fields)


def day(text, **fields):
    return Cell(text, CellType.DATE, **fields)


@pytest.mark.parametrize(
    ("code", "value", "cell"),
    [
        ("General", 0.1 + 0.2, number("0.3")),
        ("General", 2020.0, number("2020")),
        ("General", -0.0, number("0")),
        ("General", 1.5e-7, number("0.00000015")),
        ("General", 1e17, number("100000000000000000")),
        ("@", 7.0, number("7")),
        ("0.0%", 0.0523, number("5.23", shown="5.2%", rounded="5.2", sign="%")),
        ("0%", 0.07, number("7", shown="7%", sign="%")),
        ('0.0"%"', 5.2, number("5.2", shown="5.2%", sign="%")),
        ("0.00", 1.005, number("1.005", shown="1.01", rounded="1.01")),
        ("0.00", 12.4, number("12.4", shown="12.40", rounded="12.40")),
        ("0.0", -0.01, number("-0.01", shown="0.0", rounded="0.0")),
        ("0.0#", -2.5, number("-2.5")),
        ("#,##0,", 706012.0, number("706.012", shown="706", rounded="706", power=3)),
        ('0.0,,"m"', 2.5e6, number("2.5", shown="2.5m", mark="m", power=6)),
        ("#\\ ###\\ ##0", 1234567.0, number("1234567", shown="1 234 567")),
        ("#,###", 0.0, number("0")),
        ("000", 4.0, number("004")),
        ("00\\.00", 111.0, "01.11"),
        ("#,##0;(#,##0)", -356.0, number("-356", shown="(356)")),
        ("#,##0;[Red]#,##0", -356.0, number("-356", shown="356")),
        ('0;"▲ "0', -3.0, number("-3", shown="▲ 3")),
        ("+0;-0", 3.0, number("3", shown="+3")),
        ("\\(0\\)", -3.0, number("-3", shown="-(3)", mark="()")),
        ('0.0" p"', 4.5, number("4.5", shown="4.5 p", mark="p")),
        ('0" days; est."', 4.0, number("4", shown="4 days; est.", mark="days; est.")),
        ("[$€-407]#,##0", 1200.0, number("1200", shown="€1,200", sign="€")),
        ('"R$" 0', 5.0, number("5", shown="R$ 5", sign="R$")),
        ("0.00E+00", 12345.0, number("12345", shown="1.23E+04", rounded="12300")),
        ("# ?/?", 1.5, number("1.5")),
        (ACCOUNTING, 0.0, number("0", shown="-")),
        (ACCOUNTING, -1234.56, number("-1234.56", shown="-1,234.56")),
        ('0;-0;".."', 0.0, ".."),
        ("0;-0;;@", 0.0, ""),
        ('[<5]"c";0', 3.0, "c"),
        ('[<5]"c";0', 5.0, number("5")),
        ('[=0]0;[<5]"<5";0', 4.0, "<5"),
        ('[>100]"many";0', -4.0, number("-4")),
        (";;;", 3.0, ""),
        ('"x"', 3.0, "x"),
        ("yyyy-mm-dd", 43831.75, day("2020-01-01")),
        ("d/m/yy h:mm", 43831.75, day("2020-01-01", shown="1/1/20 18:00")),
        ("[$-409]mmm\\-yy;@", 43862.0, day("2020-02-01", shown="Feb-20", frequency="month")),
        ("yyyy", 43831.0, day("2020-01-01", shown="2020", frequency="year")),
        ("yyyy-mm-dd", 1.0, day("1900-01-01")),
        ("yyyy-mm-dd", 1e9, Cell("########", CellType.ERROR)),
        ("[h]:mm", 1.5, "36:00"),
        ("mm:ss", 90 / 86400, "01:30"),
    ],
)
def test_a_number_in_its_format(code, value, cell):
    assert NumberFormat(code).number_cell(value) == cell


def test_dates_can_count_from_1904():
    assert NumberFormat("yyyy-mm-dd", EPOCH_1904).number_cell(42369.0) == day("2020-01-01")


@pytest.mark.parametrize(
    ("code", "cell"),
    [
        (";;;", ""),
        (ACCOUNTING, "Food"),
        ("0.0", "Food"),
        ('"   "@', Cell("Food", indent=3)),
        ("@*.", "Food"),
        ('@"*"', Cell("Food", shown="Food*", mark="*")),
    ],
)
def test_a_text_in_its_format(code, cell):
    assert NumberFormat(code).text_cell("Food", 0, False) == cell


@given(
    st.lists(st.sampled_from([*'0#?.,%;"\\_*@/-( ymdhsE[]', "[<5]", "E+0", "[h]", "General"])),
    st.floats(),
)
def test_any_format_gives_a_cell(pieces, value):
    number_format = NumberFormat("".join(pieces))
    assert isinstance(number_format.number_cell(value), str | Cell)
    assert isinstance(number_format.text_cell("a", 0, False), str | Cell)


@pytest.mark.parametrize(
    ("written", "cell"),
    [
        ("40.5^2^", Cell("40.5", shown="40.5²", mark="2")),
        ("10^3^", Cell("10", shown="10³", mark="3")),
        ("2023^e^", Cell("2023", shown="2023e", mark="e")),
        ("Farm^2^", Cell("Farm", shown="Farm²", mark="2")),
        ("Pay ^1^ and tax^a^", Cell("Pay and tax", shown="Pay ¹ and taxa", mark="1,a")),
        ("^2^", "2"),
        ("Area (km^2^)", "Area (km²)"),
        ("1000 m^3^", "1000 m³"),
        ("kg ha^-1^", "kg ha⁻¹"),
        ("10^6^ tonnes", "10⁶ tonnes"),
        ("1^er^ trimestre", "1er trimestre"),
        ("2^e^ trimestre", "2e trimestre"),
    ],
)
def test_a_superscript_is_a_mark_unless_it_belongs_to_the_text(written, cell):
    runs = [TextRun(text, index % 2 == 1) for index, text in enumerate(written.split("^"))]
    assert text_cell(runs) == cell
