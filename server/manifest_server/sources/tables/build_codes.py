"""Reads codes.csv, and refuses the entries that could give a figure for the wrong place."""

from collections import defaultdict
from collections.abc import Iterator

from manifest_server.common.messages import tr
from manifest_server.common.words import quoted
from manifest_server.sources.tables.files import TidyTable, aliases_in, fault_at, place_of, says_yes
from manifest_server.statistics import AREA, NATIONAL, TOTAL, Code, Codelist

_OUR_LABELS = {TOTAL: "Total", NATIONAL: "The whole country"}


class CodeCollector:
    """Gathers the codes that codes.csv describes and those that the other tables only use."""

    def __init__(self) -> None:
        self._lists: dict[str, dict[str, Code]] = defaultdict(dict)
        self._places: dict[tuple[str, str], tuple[str, int]] = {}
        """The file and the line of each code that is described."""
        self._national = ""
        self.languages: dict[str, None] = {}

    @property
    def whole_country(self) -> list[str]:
        """Returns the areas that stand for the whole country, the national code first.

        A figure that names no area is kept under NAT. So NAT counts too, unless codes.csv
        describes it as a place apart from the national one.
        """
        if not self._national or (AREA, NATIONAL) in self._places:
            return [self._national or NATIONAL]
        return [self._national, NATIONAL]

    def read(self, table: TidyTable) -> None:
        columns = [name for name in table.columns if name.partition("@")[0] == "label"]
        languages = {name: name.partition("@")[2] for name in columns}
        self.languages |= dict.fromkeys(languages.values())
        for record in table.records():
            if "codelist" not in record or "code" not in record:
                raise table.fault(tr("the row needs both a codelist and a code"))
            codelist = record["codelist"].upper()
            code = Code(
                record["code"],
                {languages[name]: record[name] for name in columns if name in record},
                record.get("parent", ""),
                tuple(aliases_in(record.get("aliases", ""))),
            )
            if (earlier := self._lists[codelist].setdefault(code.code, code)) != code:
                raise table.fault(_contradiction(codelist, earlier, code))
            self._places[codelist, code.code] = table.name, table.line
            self._read_national(table, codelist, code.code, record.get("national", ""))

    def _read_national(self, table: TidyTable, codelist: str, code: str, cell: str) -> None:
        is_national = says_yes(cell)
        if is_national is None:
            raise table.fault(
                tr("national is {cell}. Write yes, or leave it empty", cell=quoted(cell))
            )
        if not is_national:
            return
        if codelist != AREA:
            raise table.fault(tr("only a code of {codelist} can be national", codelist=AREA))
        if self._national not in ("", code):
            raise table.fault(
                tr(
                    "both {first} and {second} are marked national. Mark only the whole country",
                    first=quoted(self._national),
                    second=quoted(code),
                )
            )
        self._national = code

    def use(self, codelist: str, code: str) -> None:
        """Adds a code that a table uses, unless it is described already."""
        if code not in self._lists[codelist]:
            self._lists[codelist][code] = Code(code, {})

    def finished(self) -> Iterator[tuple[str, Code]]:
        """Yields every code after its code list, with a parent that is a code of that list."""
        for codelist in self._lists:
            self._settle_parents(codelist)
            self._refuse_cycles(codelist)
            for code in self._lists[codelist].values():
                our_labels = {"": _OUR_LABELS[code.code]} if code.code in _OUR_LABELS else {}
                yield codelist, code if code.labels else code._replace(labels=our_labels)

    def _settle_parents(self, codelist: str) -> None:
        """Resolves each parent as an input's name is resolved. One that names nothing is a code."""
        known = Codelist(self._lists[codelist].values())
        for code in known.codes.values():
            if code.parent and code.parent not in known.codes:
                parent, *others = known.named(code.parent) or [code.parent]
                if others:
                    cause = tr(
                        "the parent {parent} may be {first} or {second}. Write its code",
                        parent=quoted(code.parent),
                        first=quoted(parent),
                        second=quoted(others[0]),
                    )
                    raise fault_at(place_of(*self._places[codelist, code.code]), cause)
                self.use(codelist, parent)
                self._lists[codelist][code.code] = code._replace(parent=parent)

    def _refuse_cycles(self, codelist: str) -> None:
        """Refuses a code that is its own ancestor."""
        codes, sound = self._lists[codelist], {""}
        for code in codes:
            trail, step = set(), code
            while step not in sound:
                if step in trail:
                    cause = tr(
                        "the code {code} of {codelist} lies inside itself, by way of its parent",
                        code=quoted(step),
                        codelist=codelist,
                    )
                    raise fault_at(place_of(*self._places[codelist, step]), cause)
                trail.add(step)
                step = codes[step].parent
            sound |= trail


def _contradiction(codelist: str, earlier: Code, later: Code) -> str:
    code = quoted(later.code)
    if earlier.labels != later.labels:
        return tr(
            "the code {code} of {codelist} has two different labels", code=code, codelist=codelist
        )
    return tr(
        "the code {code} of {codelist} has two different parents or aliases",
        code=code,
        codelist=codelist,
    )
