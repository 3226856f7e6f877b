"""A random cube of figures, in many layouts and languages, comes back or raises a question."""

import csv
import io
import random
from dataclasses import dataclass
from itertools import groupby, pairwise, product

import pytest
import xlsxwriter
from babel import Locale

from manifest_studio.ingest.choices import LoadRequest, OpenQuestions, TableChoices
from manifest_studio.ingest.pipeline.file_batch import open_batch
from manifest_studio.ingest.pipeline.load import Load

SEEDS = 300
WORDS = {
    "en": "Year|Month|Quarter|Region|Crop|Sex|Value|"
    "Source|Harvest|thousands|Wheat,Oats,Rye|Men,Women",
    "fr": "Année|Mois|Trimestre|Région|Culture|Sexe|Valeur|"
    "Source|Récolte|en milliers|Blé,Orge,Riz|Hommes,Femmes",
    "es": "Año|Mes|Trimestre|Provincia|Cultivo|Sexo|Valor|"
    "Fuente|Cosecha|en miles|Trigo,Avena,Maíz|Hombres,Mujeres",
    "de": "Jahr|Monat|Quartal|Bundesland|Frucht|Geschlecht|Wert|"
    "Quelle|Ernte|in Tausend|Weizen,Hafer,Mais|Männer,Frauen",
    "pl": "Rok|Miesiąc|Kwartał|Województwo|Uprawa|Płeć|Wartość|"
    "Source|Zbiory|w tys.|Żyto,Owies,Proso|Mężczyźni,Kobiety",
    "ru": "Год|Месяц|Квартал|Регион|Культура|Пол|Значение|"
    "Источник|Урожай|тыс. тонн|Рожь,Овёс,Рис|Мужчины,Женщины",
}
PLACES = ["Ontario", "Salta", "Bayern", "Mazowieckie", "Bretagne"]


@dataclass
class Dimension:
    role: str
    title: str
    labels: dict
    """The text of each member, by what it must be read as."""


class Drawing:
    def __init__(self, seed):
        self.random = rng = random.Random(seed)
        self.language = rng.choice(list(WORDS))
        *self.titles, self.value, self.source, self.title, self.unit, crops, sexes = WORDS[
            self.language
        ].split("|")
        self.dimensions = self._periods() + self._others(crops.split(","), sexes.split(","))
        self.is_workbook = rng.random() < 0.6
        self.decimal = rng.choice(".,") if not self.is_workbook else "."
        self.has_merges = self.is_workbook and rng.random() < 0.5
        self.repeats_labels = rng.random() < 0.4
        low, high = rng.choice([(1, 99), (-50, 50), (100, 99_999), (1900, 2100)])
        self.decimals = rng.choice([0, 1, 2])
        self.cube = {
            key: round(rng.uniform(low, high), self.decimals) if rng.random() > 0.05 else None
            for key in product(*(dimension.labels for dimension in self.dimensions))
        }
        self._place_dimensions()

    def _periods(self):
        rng, locale = self.random, Locale(self.language)
        first = rng.randrange(1995, 2024)
        years = {str(year): str(year) for year in range(first, first + rng.randint(2, 3))}
        years = dict(reversed(years.items())) if rng.random() < 0.2 else years
        width = rng.choice(["wide", "abbreviated"])
        months = {f"{n:02}": locale.months["stand-alone"][width][n] for n in range(9, 13)}
        quarters = {f"Q{n}": locale.quarters["stand-alone"][width][n] for n in range(1, 5)}
        title, parts = rng.choice([("", {}), (self.titles[1], months), (self.titles[2], quarters)])
        if parts and rng.random() < 0.4:
            whole = {f"{y}-{p}": f"{name} {y}" for y in years for p, name in parts.items()}
            return [Dimension("period", title, whole)]
        return [
            Dimension("period", self.titles[0], years),
            *[Dimension("period", title, parts)] * bool(parts),
        ]

    def _others(self, crops, sexes):
        every = [
            Dimension(role, title, {name: name for name in names})
            for role, title, names in (
                ("area", self.titles[3], self.random.sample(PLACES, 3)),
                ("other", self.titles[4], crops),
                ("other", self.titles[5], sexes),
            )
        ]
        return self.random.sample(every, self.random.randint(1, 3))

    def _place_dimensions(self):
        """A year is always further out than its parts, or on the other side of the table."""
        rng, order = self.random, list(range(len(self.dimensions)))
        periods = [n for n in order if self.dimensions[n].role == "period"]
        groups = [periods, *([n] for n in order if n not in periods)]
        rng.shuffle(groups)
        order = [n for group in groups for n in group]
        self.outer = ""
        if len(order) > 2 and rng.random() < 0.5:
            self.outer = rng.choice(["section", "block", *["sheet"] * self.is_workbook])
        self.first, order = (order[0], order[1:]) if self.outer else (None, order)
        count = rng.randint(1, len(order))
        self.down, self.across = (order[:count], order[count:])
        if self.across and rng.random() < 0.5:
            self.down, self.across = self.across, self.down

    def _keys(self, positions):
        return list(product(*(self.dimensions[n].labels for n in positions)))

    def _labels(self, positions, keys):
        """A list of texts for each key, blank where the table does not repeat an outer label."""
        return [
            [
                self.dimensions[n].labels[key[depth]]
                if self.repeats_labels or not row or keys[row - 1][: depth + 1] != key[: depth + 1]
                else ""
                for depth, n in enumerate(positions)
            ]
            for row, key in enumerate(keys)
        ]

    def _header(self):
        corner = [self.dimensions[n].title for n in self.down]
        if not self.across:
            return [[*corner, self.value]]
        rows = list(zip(*self._labels(self.across, self._keys(self.across)), strict=True))
        return [[*(corner if row is rows[-1] else [""] * len(corner)), *row] for row in rows]

    def _body(self, member):
        keys = self._keys(self.down)
        for key, labels in zip(keys, self._labels(self.down, keys), strict=True):
            figures = []
            for column in self._keys(self.across):
                members = dict(
                    zip(
                        [self.first, *self.down, *self.across], [member, *key, *column], strict=True
                    )
                )
                value = self.cube[tuple(members[n] for n in range(len(self.dimensions)))]
                figures.append(".." if value is None else value)
            yield [*labels, *figures]

    def sheets(self):
        top = self.random.choice([[], [[f"Table 3. {self.title}"], [f"({self.unit})"], []]])
        self.has_unit = bool(top)
        foot = self.random.choice([[], [[], [f"{self.source}: Office"]]])
        members = self.dimensions[self.first].labels if self.outer else {None: ""}
        if self.outer == "sheet":
            return {
                name: [*top, *self._header(), *self._body(key), *foot]
                for key, name in members.items()
            }
        rows = [*top, *self._header() * (self.outer != "block")]
        for key, name in members.items():
            rows += [[name]] * bool(name) + self._header() * (self.outer == "block")
            rows += [*self._body(key), *[[]] * (self.outer == "block")]
        return {"Sheet1": rows + foot}

    def file(self):
        sheets = self.sheets()
        if not self.is_workbook:
            text = io.StringIO()
            rows = [[self._written(cell) for cell in row] for row in sheets["Sheet1"]]
            csv.writer(text, delimiter=self.random.choice(",;\t")).writerows(rows)
            return "table.csv", text.getvalue().encode()
        with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
                    if self.has_merges and row in self._header()[:-1]:
                        self._merge(sheet, number, row)
        return "table.xlsx", file.getvalue()

    def _merge(self, sheet, number, row):
        starts = [n for n, cell in enumerate(row) if cell] + [len(row)]
        for left, stop in pairwise(starts):
            if stop - left > 1:
                sheet.merge_range(number, left, number, stop - 1, row[left])

    def _written(self, cell):
        return (
            cell
            if isinstance(cell, str)
            else f"{cell:.{self.decimals}f}".replace(".", self.decimal)
        )

    def expected(self):
        found = set()
        for key, value in self.cube.items():
            pairs = sorted(
                zip((d.role for d in self.dimensions), key, strict=True), key=lambda pair: pair[0]
            )
            by_role = {
                role: [m for _, m in members]
                for role, members in groupby(pairs, lambda pair: pair[0])
            }
            if value is not None:
                others = frozenset(by_role.get("other", []))
                found.add(
                    ("-".join(by_role["period"]), *by_role.get("area", ["NAT"]), others, value)
                )
        return found


def loaded(drawing, folder):
    """The figures, and whether anything was asked. Each proposed answer is taken."""
    name, content = drawing.file()
    (folder / name).write_bytes(content)
    batch, request = (
        open_batch({name: folder / name}, folder),
        LoadRequest(common=TableChoices(series="S")),
    )
    while True:
        try:
            prepared = Load(folder / "data", batch, request).prepare(folder)
            break
        except OpenQuestions as asked:
            if (answered := request.accepting(asked.questions)) == request:
                return None, True
            request = answered
    members = {member for d in drawing.dimensions if d.role == "other" for member in d.labels}
    with prepared.changes["observations.csv"].open(encoding="utf-8") as stream:
        rows = [row for row in csv.DictReader(stream) if row["OBS_VALUE"]]
    series = list(csv.DictReader(io.StringIO(prepared.changes["series.csv"].decode())))
    assert {row.get("measurement_unit", "") for row in series} == {drawing.unit * drawing.has_unit}
    found = set()
    for row in rows:
        words = (
            " ".join(text for column, text in row.items() if ":" not in column)
            .replace(".", " ")
            .split()
        )
        found.add(
            (
                row["TIME_PERIOD"],
                row["REF_AREA"],
                frozenset(members & set(words)),
                float(row["OBS_VALUE"]),
            )
        )
    return found, bool(request.tables)


@pytest.mark.parametrize("start", range(0, SEEDS, 50))
def test_a_cube_comes_back_or_raises_a_question(start, tmp_path):
    right = 0
    for seed in range(start, start + 50):
        drawing = Drawing(seed)
        figures, was_asked = loaded(drawing, tmp_path)
        assert was_asked or figures == drawing.expected(), f"seed {seed}"
        right += figures == drawing.expected()
    # Asking about everything would pass the first assertion.
    assert right >= 48
