"""Finds the changes between two drafts, field by field."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from manifest_server.common.messages import join_texts, tr, trc
from manifest_server.common.values import (
    ABSENT,
    JsonObject,
    as_object,
    as_text,
    same_json,
    texts_in,
    with_sorted_keys,
)
from manifest_server.manifest import Prompt
from manifest_server.runtime import ANSWERED_BY
from manifest_studio.design.diff.alignment import align_keys
from manifest_studio.design.diff.schemas import keyword_bump, schema_bump
from manifest_studio.design.diff.summaries import ChangeKind, summary_of
from manifest_studio.design.diff.versions import Bump
from manifest_studio.design.draft import NAME_KEYS, SERVER, Address, Draft
from manifest_studio.design.edits import fields
from manifest_studio.design.labels import field_label, item_label

DATA = "data"
"""Starts the address of a change or a finding in the data. Its table's identifier comes next."""

_NOT_COMPARED_PLAINLY = {"id", "inputs", "required", "outputs", "example", ANSWERED_BY}
_QUESTION_COLUMNS = {
    "question": trc("a question's column", "question"),
    "expected": trc("a question's column", "expected"),
    "arguments": trc("a question's column", "arguments"),
    "figure": trc("a question's column", "figure"),
}


class Change(NamedTuple):
    address: Address
    """The address has the newer draft's keys."""
    kind: ChangeKind
    bump: Bump
    item: str
    field: str
    old: Any
    new: Any
    sentence: str = ""
    """This says what happened within a table. Other changes are worded from their fields."""

    @property
    def summary(self) -> str:
        if self.sentence:
            return tr("{table}: {change}", table=self.item, change=self.sentence)
        return summary_of(self.address, self.kind, self.item, self.field, self.old, self.new)


def changes_between(old: Draft, new: Draft, by_key: bool = False) -> list[Change]:
    """Works on designs with errors too."""
    return list(_Comparison(align_keys(old, new, by_key), new).changes())


@dataclass
class _Comparison:
    """Compares two drafts whose keys have been aligned."""

    old: Draft
    new: Draft

    def changes(self) -> Iterator[Change]:
        for key in self._keys(SERVER):
            if key not in ("draft", "formatVersion") and not (
                key in NAME_KEYS and self._is_list(key)
            ):
                bump = {"server": Bump.MAJOR, "version": Bump.NONE}.get(key, Bump.PATCH)
                if key == "server" and self.old.get((*SERVER, key)) is ABSENT:
                    bump = Bump.MINOR  # nobody can have called it under another name
                yield from self._field((*SERVER, key), bump, is_name=key == "server")
        for section in NAME_KEYS:
            yield from self._members((section,))
        for name in self._keys(("files",)):
            yield from self._field(("files", name), Bump.PATCH)
        for key in self._keys(("questions",)):
            old, new = (_row_text(side.get(("questions", key))) for side in (self.old, self.new))
            yield from self._compared(("questions", key), old, new, Bump.PATCH)
        settings = self.old.binding.sources, self.new.binding.sources
        yield from self._settings(("binding", "sources"), *settings)

    def _settings(self, address: Address, old: Any, new: Any) -> Iterator[Change]:
        if not (isinstance(old, dict) and isinstance(new, dict)):
            yield from self._compared(address, old, new, Bump.MINOR)
            return
        for key in old | new:
            yield from self._settings((*address, key), old.get(key, ABSENT), new.get(key, ABSENT))

    def _is_list(self, section: str) -> bool:
        return all(side.get((*SERVER, section)) in (ABSENT, []) for side in (self.old, self.new))

    def _keys(self, address: Address) -> list[str]:
        return list(dict.fromkeys([*self.new.keys(*address), *self.old.keys(*address)]))

    def _members(self, holder: Address) -> Iterator[Change]:
        """Compares the items of a section, or the inputs of a tool."""
        before, after = self.old.keys(*holder), self.new.keys(*holder)
        if [key for key in before if key in after] != [key for key in after if key in before]:
            yield self._change(holder, ChangeKind.MOVED, Bump.PATCH, ABSENT, ABSENT)
        for key in self._keys(holder):
            address = (*holder, key)
            old, new = self.old.get(address), self.new.get(address)
            if key not in after:
                yield self._change(address, ChangeKind.REMOVED, Bump.MAJOR, gist(old), ABSENT)
            elif key not in before:
                is_demanded = len(holder) > 1 and fields.read(self.new, (*address, "required"))
                yield self._change(
                    address,
                    ChangeKind.ADDED,
                    Bump.MAJOR if is_demanded else Bump.MINOR,
                    ABSENT,
                    gist(new),
                )
            elif len(holder) > 1:
                yield from self._input(address)
            elif isinstance(old, dict) and isinstance(new, dict):
                yield from self._item(address)
            else:
                yield from self._field(address, Bump.MAJOR)

    def _item(self, item: Address) -> Iterator[Change]:
        name_key = NAME_KEYS[item[0]]
        yield from self._field((*item, name_key), Bump.MAJOR, is_name=True)
        yield from self._inner_descriptions(item)
        for key in self._keys(item):
            if key != name_key and key not in _NOT_COMPARED_PLAINLY:
                yield from self._field((*item, key), self._bump_of(item, key))
        if item[0] == "tools":
            yield from self._members((*item, "inputs"))
            yield from self._outputs((*item, "outputs"))
            yield from self._example((*item, "example"))
        if item[0] != "prompts":
            yield from self._answered_by((*item, ANSWERED_BY))

    def _inner_descriptions(self, item: Address) -> Iterator[Change]:
        """Yields each as a change of its own, which then does not count against its schema."""
        if self.old.get(item) == self.new.get(item):
            return
        for address in dict.fromkeys(
            [*self.new.inner_descriptions(item), *self.old.inner_descriptions(item)]
        ):
            if all(isinstance(side.get(address[:-1]), dict) for side in (self.old, self.new)):
                yield from self._field(address, Bump.PATCH)
                self.old = self.old.set(address, self.new.get(address))

    def _bump_of(self, item: Address, key: str) -> Bump:
        old, new = (as_object(side.get(item)) for side in (self.old, self.new))
        if key == "readOnlyHint":
            return Bump.MAJOR if old.get(key) is True else Bump.MINOR
        if key == "outputSchema":
            return max(
                Bump.PATCH, schema_bump(old.get(key, ABSENT), new.get(key, ABSENT), is_output=True)
            )
        if key == "inputSchemaExtras":
            closed = {"additionalProperties": False}
            return max(Bump.PATCH, schema_bump(old.get(key, closed), new.get(key, closed)))
        if item[0] == "prompts" and key in ("text", "arguments"):
            return max(Bump.PATCH, schema_bump(_arguments_schema(old), _arguments_schema(new)))
        return Bump.PATCH

    def _input(self, address: Address) -> Iterator[Change]:
        yield from self._field((*address, "name"), Bump.MAJOR, is_name=True)
        is_required = fields.read(self.new, (*address, "required"))
        yield from self._field((*address, "required"), Bump.MAJOR if is_required else Bump.MINOR)
        for key in self._keys((*address, "schema")):
            field = (*address, "schema", key)
            yield from self._field(
                field, max(Bump.PATCH, keyword_bump(key, self.old.get(field), self.new.get(field)))
            )
        operations = [
            fields.read(side, (*address[:2], ANSWERED_BY)) for side in (self.old, self.new)
        ]
        if operations[0] == operations[1]:
            yield from self._answered_by((*address, ANSWERED_BY))

    def _outputs(self, address: Address) -> Iterator[Change]:
        old, new = (set(texts_in(side.get(address))) for side in (self.old, self.new))
        # With no list at all a tool gives everything, so a first list may take something away.
        loses = old - new or self.old.get(address) is ABSENT
        yield from self._field(
            address, Bump.MAJOR if loses else Bump.MINOR if new - old else Bump.PATCH
        )

    def _example(self, address: Address) -> Iterator[Change]:
        if all(isinstance(side.get(address), dict) for side in (self.old, self.new)):
            for key in self._keys(address):
                yield from self._field((*address, key), Bump.PATCH)
        else:
            old, new = (
                side.tool(address[1]).raw.get("example", ABSENT) for side in (self.old, self.new)
            )
            yield from self._compared(address, old, new, Bump.PATCH)

    def _answered_by(self, address: Address) -> Iterator[Change]:
        old, new = (fields.read(side, address) or ABSENT for side in (self.old, self.new))
        yield from self._compared(address, old, new, Bump.MINOR if old is ABSENT else Bump.MAJOR)

    def _field(self, address: Address, bump: Bump, is_name: bool = False) -> Iterator[Change]:
        old, new = fields.read(self.old, address), fields.read(self.new, address)
        yield from self._compared(
            address, old, new, bump, ChangeKind.RENAMED if is_name else ChangeKind.CHANGED
        )

    def _compared(
        self,
        address: Address,
        old: Any,
        new: Any,
        bump: Bump,
        kind: ChangeKind = ChangeKind.CHANGED,
    ) -> Iterator[Change]:
        if not same_json(with_sorted_keys(old), with_sorted_keys(new)):
            if old is ABSENT:
                kind = ChangeKind.ADDED
            elif new is ABSENT:
                kind = ChangeKind.REMOVED
            yield self._change(address, kind, bump, old, new)

    def _change(self, address: Address, kind: ChangeKind, bump: Bump, old: Any, new: Any) -> Change:
        item, field = (label(address, self.new, self.old) for label in (item_label, field_label))
        return Change(address, kind, bump, item, field, old, new)


def _row_text(row: Any) -> Any:
    if not isinstance(row, dict):
        return row
    cells = (
        tr("{name}: {text}", name=_QUESTION_COLUMNS.get(column, column), text=text)
        for column, text in sorted(row.items())
    )
    return join_texts("; ", cells)


def gist(part: Any) -> Any:
    """Returns what a reviewer should read of a part that came or went whole."""
    if not isinstance(part, dict):
        return part
    described = as_object(part.get("schema")) or part
    texts = (as_text(described.get(key)) for key in ("description", "text"))
    inputs = (
        f"{entry['name']}: {gist(entry)}"
        for entry in as_object(part.get("inputs")).values()
        if isinstance(entry, dict) and "name" in entry
    )
    return "\n".join([*filter(None, texts), *inputs])


def _arguments_schema(prompt: JsonObject) -> JsonObject:
    arguments = Prompt((), prompt).arguments
    required = [argument["name"] for argument in arguments if argument["required"]]
    return {"properties": {argument["name"]: {} for argument in arguments}, "required": required}
