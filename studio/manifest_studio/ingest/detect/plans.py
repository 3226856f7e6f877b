"""The plan for one table, from what its sheets show and what the officer has chosen."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from manifest_server.errors import InputError
from manifest_server.sources.tables.files import OBSERVATIONS
from manifest_server.words import fold, listed, quoted
from manifest_studio.ingest.choices import Choices, Question
from manifest_studio.ingest.detect import areas, timing
from manifest_studio.ingest.detect.captions import periods_in
from manifest_studio.ingest.detect.cells import Kind, first_label, kinds_in
from manifest_studio.ingest.detect.columns import Meaning
from manifest_studio.ingest.detect.header_levels import UNTITLED, add_header_levels
from manifest_studio.ingest.detect.hierarchy import add_indents, tell_repeated_labels_apart
from manifest_studio.ingest.detect.label_columns import HIDDEN, add_columns, fill_blanks
from manifest_studio.ingest.detect.period_headings import (
    complete_period_columns,
    set_apart_other_rows,
)
from manifest_studio.ingest.detect.regions import Window
from manifest_studio.ingest.detect.sections import add_sections
from manifest_studio.ingest.detect.sketch import Sketch, constant, samples_of
from manifest_studio.ingest.detect.tables import FoundTable, is_a_name
from manifest_studio.ingest.detect.values import number_style
from manifest_studio.ingest.notation.marks import is_a_note
from manifest_studio.ingest.notation.period_parts import is_period_word
from manifest_studio.ingest.notation.periods import is_period, parts_in, without_dates
from manifest_studio.ingest.notation.places import is_place, share_of_places
from manifest_studio.ingest.notation.titles import identifier, role_by_title, squeezed
from manifest_studio.ingest.notation.units import is_an_index_base, is_percent, is_unit, says_change
from manifest_studio.ingest.plan import Block, Level, Place, Plan
from manifest_studio.ingest.roles import Role

SHEET = "Sheet"
CORNER = "First cell of each block"
HEADER_AGAIN = "the header again"

_RESERVED = (*OBSERVATIONS.required, *OBSERVATIONS.optional, "OBS_FLAG", "OBS_CONF")
_WORDS_IN_AN_IDENTIFIER = 4
_JOINING_WORDS = frozenset("the and for por par des les los las del und der nach segun selon".split())


def propose(table: FoundTable, choices: Choices, table_id: str) -> Plan:
    """`table_id` is proposed for the series of a table that names none."""
    sketches = [Sketch(layout, table.declaration, choices) for layout in table.layouts]
    like_the_first: dict[int, Meaning] = {}
    for sketch in sketches:
        meanings = _add_levels(sketch, like_the_first if _is_aligned(sketch, sketches[0]) else {})
        if sketch is sketches[0]:
            first = min(sketch.figure_columns)
            like_the_first = {n: own for n, own in meanings.items() if n < first and own.role is not Role.LABEL}
    _agree_on_sections(sketches)
    _add_block_levels(table, sketches)
    _agree_on_the_area(sketches, bool(choices.area))
    blocks = []
    for sketch in sketches:
        timing.settle_periods(sketch, bool(choices.period))
        _name_levels(sketch)
        blocks.append(_block(sketch))
    numbers, is_decimal_settled = number_style(sketches)
    series = _series(table, sketches[0], table_id)
    _ask_about_the_unit(sketches[0])
    questions = _once_each([question for sketch in sketches for question in sketch.questions], table.key)
    for question in questions:
        choices = choices.choosing(question.setting, question.proposal, question.subjects)
    return Plan(
        table.key,
        tuple(blocks),
        table.declaration,
        choices,
        tuple(questions),
        numbers,
        is_decimal_settled,
        choices.title or _title(table, sketches[0]),
        series,
    )


def _is_aligned(sketch: Sketch, first: Sketch) -> bool:
    own, theirs = sketch.layout, first.layout
    is_in_place = own.region.window.columns.start == theirs.region.window.columns.start
    return is_in_place and own.header.first_figures == theirs.header.first_figures


def _add_levels(sketch: Sketch, like_the_first: Mapping[int, Meaning]) -> dict[int, Meaning]:
    meanings = add_columns(sketch, like_the_first)
    if not sketch.figure_columns:
        raise InputError(f"{sketch.layout.sheet.name} has no column of figures.")
    fill_blanks(sketch)
    complete_period_columns(sketch)
    add_sections(sketch)
    add_indents(sketch)
    add_header_levels(sketch)
    if not sketch.figure_columns:
        raise InputError(f"{sketch.layout.sheet.name} has no column of figures.")
    set_apart_other_rows(sketch)
    tell_repeated_labels_apart(sketch)
    return meanings


def _agree_on_sections(sketches: list[Sketch]) -> None:
    """A level is the same thing in every block, and a breakdown if any block needs it to be."""
    needed = {n.key for sketch in sketches for n in sketch.having(Role.BREAKDOWN) if n.place is Place.SECTION}
    first = {level.column: level for level in sketches[0].levels if level.column is not None}
    for sketch in sketches:
        for level in list(sketch.levels):
            if level.key in needed:
                sketch.change(level, role=Role.BREAKDOWN)
            elif _is_aligned(sketch, sketches[0]) and (own := first.get(level.column or 0)) and level.column is not None and own.role is level.role is not Role.LABEL:
                sketch.change(level, name=own.name, key=own.key)


def _add_block_levels(table: FoundTable, sketches: list[Sketch]) -> None:
    """What tells alike blocks apart: their sheets' names, their corners or their titles."""
    layouts = table.layouts
    tabs = [layout.sheet.tab if is_a_name(layout.sheet.tab) else "" for layout in layouts]
    corners = [" ".join(layout.header.corner) for layout in layouts]
    titles = [layout.caption.title.removeprefix(table.title).strip(" .,:;–-") for layout in layouts]
    if len({layout.caption.unit for layout in layouts}) > 1 and len(table.sheets) == 1:
        titles = [title or layout.caption.unit for title, layout in zip(titles, layouts, strict=True)]
    dates = ["".join(periods_in(reversed(layout.caption.lines))[:1]) for layout in layouts]
    lacks_years = not any(is_period(t) for n in sketches[0].having(Role.PERIOD) for t in n.samples)
    identities: list[tuple[str, ...]] = [()] * len(layouts)
    candidates = [(SHEET, tabs), (CORNER, corners), ("Title", titles)]
    if lacks_years and all(dates) and not all(map(parts_in, tabs)):
        candidates.insert(0, (timing.PERIOD_IN_THE_TITLE, dates))
    for key, texts in candidates:
        refined = [(*identity, squeezed(text)) for identity, text in zip(identities, texts, strict=True)]
        is_needed = len(set(refined)) > len(set(identities))
        is_needed = is_needed or (key == SHEET and all(tabs) and table.sheet_count > 1)
        identities = refined
        role = Role.BREAKDOWN if is_needed else Role.IGNORE
        if is_needed and all(map(parts_in, texts)) and (lacks_years or not any(map(is_period, texts))):
            role = Role.PERIOD
        elif is_needed and key == "Title" and len({(n.caption.unit, says_change(n.caption.title)) for n in layouts}) > 1:
            role = Role.MEASURE
        elif key == "Title" and len(set(texts)) > 1 and not is_needed and not all(map(is_place, tabs[-1:])):
            role = Role.NOTE
        if role is not Role.IGNORE or (key == SHEET and all(tabs)):
            for sketch, text in zip(sketches, texts, strict=True):
                level = constant(key, role, text, "SHEET" if key == SHEET else "TABLE")
                sketch.add(replace(level, samples=samples_of(texts)))
        if key == CORNER and len(set(texts)) > 1:
            _rename_first_column(sketches)


def _rename_first_column(sketches: list[Sketch]) -> None:
    """A corner that names its block is no title for the labels below it."""
    for sketch in sketches:
        columns = [level for level in sketch.having(Role.BREAKDOWN, Role.AREA) if level.column is not None]
        if columns and ":" not in sketch.choices.roles.get(columns[0].key, ""):
            is_of_places = columns[0].role is Role.AREA and share_of_places(list(columns[0].samples)) > 0.5
            sketch.change(columns[0], name="ITEM", role=Role.AREA if is_of_places else Role.BREAKDOWN)


def _agree_on_the_area(sketches: list[Sketch], is_given: bool) -> None:
    areas.find_the_area(sketches[0], is_given)
    keys = {level.key for level in sketches[0].having(Role.AREA)}
    for sketch in sketches[1:]:
        for level in [level for level in sketch.levels if level.key in keys]:
            sketch.change(level, role=Role.AREA, name="")
        if areas.PLACE_IN_THE_TITLE in keys:
            areas.find_the_area(sketch, is_given)


def _name_levels(sketch: Sketch) -> None:
    """Gives each breakdown and note the name of its column in the project's table."""
    taken: Counter[tuple[bool, str]] = Counter()
    for level in sketch.having(Role.BREAKDOWN, Role.NOTE, Role.UNIT):
        is_a_unit = level.role is Role.UNIT
        if is_a_unit and level.place is not Place.COLUMN:
            continue
        name = "UNIT_MEASURE" if is_a_unit else level.name or identifier(level.key)
        name = f"{name}_2" if name in _RESERVED else name
        taken[level.role is Role.NOTE, name] += 1
        if (count := taken[level.role is Role.NOTE, name]) > 1:
            if level.role is not Role.NOTE and level.place is Place.COLUMN and sketch.chosen(level.key):
                raise InputError(
                    f"{sketch.layout.sheet.name} has two columns for {name}. Give one of them "
                    "another role or another name."
                )
            name = f"{name}_{count if level.column is None else level.column + 1}"
        sketch.change(level, name=name)
    for role in (Role.MULTIPLIER, Role.ACTION):
        if len(levels := sketch.having(role)) > 1:
            keys = listed(quoted(level.key) for level in levels)
            raise InputError(f"{sketch.layout.sheet.name}: only one of {keys} can be the {role}.")


def _block(sketch: Sketch) -> Block:
    region, header, sample = sketch.layout.region, sketch.layout.header, sketch.layout.sample
    frequencies = timing.frequencies(sketch)
    first = min([region.sample[0][0], *region.among])
    hidden = (row for row in region.window.hidden_rows if first <= row <= region.last_row)
    left_out = dict.fromkeys(hidden, HIDDEN) | dict.fromkeys(region.repeated_header, HEADER_AGAIN)

    def finest_first(level: Level) -> tuple[int, ...]:
        is_ranked = level.role in (Role.AREA, Role.LABEL) and level.column is not None
        return tuple(-n for n in sample.fineness(level.column or 0)) if is_ranked else (0, 0)

    return Block(
        sketch.layout.sheet,
        first,
        region.last_row,
        range(region.window.columns.start, header.width),
        dict(enumerate(sample.titles)),
        tuple(sketch.figure_columns),
        tuple(sorted(sketch.levels, key=finest_first)),
        sketch.layout.caption,
        sketch.flag_columns,
        sketch.left_out_columns,
        left_out | sketch.left_out_rows,
        _strays(sketch),
        region.runs_to_the_end,
        region.window.columns.stop < Window.columns.stop,
        tuple(row.number for row in header.rows),
        frozenset(sketch.heading_rows),
        tuple(number for number, _ in header.title_lines),
        tuple(number for number, _ in region.below),
        *frequencies,
    )


def _strays(sketch: Sketch) -> Counter[str]:
    layout, strays = sketch.layout, Counter[str]()
    for lines, is_above in ((layout.header.title_lines, True), (layout.region.below, False)):
        for _, row in lines:
            kinds = list(kinds_in(layout.region.window.seen(row)).values())
            # A number before a text is that of a table or a footnote, and one after it a fact.
            is_a_remark = Kind.TEXT in kinds and (is_above or kinds[-1] is Kind.TEXT) and len(kinds) == 2
            if not is_a_remark and not is_a_note(first_label(row)):
                strays[f"beside {quoted(first_label(row))}" if Kind.TEXT in kinds else "without a label"] += kinds.count(Kind.FIGURE)
    for column, reason in sketch.left_out_columns.items():
        if reason == UNTITLED:
            strays["in a column without a heading"] += sum(map(bool, layout.sample.texts[column]))
    return +strays


def _only_heading(sketch: Sketch) -> str:
    """The title of a table's one column of figures, where that names them."""
    header, titles = sketch.layout.header, sketch.layout.sample.written_titles
    texts = {text for level in sketch.having(Role.TITLE) if level.across for text in level.samples}
    title = min(texts) if len(texts) == 1 and len(header.main_rows) == 1 else ""
    if len(sketch.figure_columns) == 1 and header.main_rows and not any(n.across for n in sketch.having(Role.PERIOD)):
        title = titles[sketch.figure_columns[0]]
    return title if re.search(r"[^\W\d]{2}", title) and not role_by_title(title) else ""


def _series(table: FoundTable, sketch: Sketch, table_id: str) -> str:
    if sketch.having(Role.SERIES):
        return ""
    if known := sketch.choices.series or table.declaration.series or _only_heading(sketch):
        return known
    question = Question("series", "It does not say which series it holds.", table_id)
    return sketch.answer(question)


def identifier_for(table: FoundTable) -> str:
    """A short identifier made from the sheet's name, the title or the file's name."""
    for text in (table.tab if is_a_name(table.tab) else "", table.title, table.sheets[0].stem):
        words = without_dates(text).split()
        long = [word for word in words if len(word) > 2 and word not in _JOINING_WORDS and not (text == table.title and is_period_word(word))]
        if any(re.search(r"[^\W\d]", word) for word in words):
            return "_".join((long or words)[:_WORDS_IN_AN_IDENTIFIER]).upper()
    return "_".join(["TABLE", *re.findall(r"\w+", fold(table.sheets[0].stem))]).upper()


def _title(table: FoundTable, sketch: Sketch) -> str:
    """A line above the header that begins with the one column's title names its series."""
    heading = _only_heading(sketch)
    for line in sketch.layout.caption.lines if heading else ():
        if line.startswith(f"{heading} ") and heading.isupper():
            pieces = line.removeprefix(heading).strip().split(", ")
            return ", ".join(pieces[: next((n for n, p in enumerate(pieces) if is_unit(p)), None)])
    return table.title


def _ask_about_the_unit(sketch: Sketch) -> None:
    """A table of changes often repeats the base of the index that they are changes in."""
    caption = sketch.layout.caption
    about = [line for line in (*caption.lines, sketch.layout.sheet.tab) if says_change(line)]
    is_shared = any(is_an_index_base(line) or re.search(r"(?i)\b(and|y|et|e|und)\b.{0,20}(chang|var|évol|veränd)", line) for line in about)
    if about and is_an_index_base(caption.unit) and not is_shared and not is_percent(caption.unit):
        text = f"The title speaks of changes, and of the base {quoted(caption.unit)}. What is the unit?"
        sketch.answer(Question("unit", text, "%"))


def _once_each(questions: list[Question], table: str) -> list[Question]:
    every: dict[tuple[str, tuple[str, ...]], Question] = {}
    for question in questions:
        every.setdefault((question.setting, question.subjects), replace(question, table=table))
    return list(every.values())
