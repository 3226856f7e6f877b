"""Widgets that are bound to a field of the draft.

The store is the truth. A widget is given the stored value only when that differs from what the
widget last had, and it writes only from its callback. Any other way loses key presses.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from manifest_server.errors import ExplainedError
from manifest_server.manifest.schemas import main_type
from manifest_server.values import ABSENT, JsonObject, as_list, same, texts_in
from manifest_studio.draft import Address, digest_of
from manifest_studio.edits import fields as stored
from manifest_studio.edits.typed import fits_a_form, from_text, to_text
from manifest_studio.markup import tag
from manifest_studio.ui import unsaved
from manifest_studio.ui.text import note
from manifest_studio.ui.typing_route import open_form
from manifest_studio.ui.view import View

_VALUES_REMEMBERED = 50


@dataclass
class _State:
    seen: Any
    """The stored value that the widget was last given or last saved."""
    replaced: tuple[Any, ...] = ()
    """Its earlier values since it was last typed in, the oldest first."""
    failure: str = ""
    is_behind: bool = False
    giving: int = 0
    """How many values this browser's widgets had been given, up to and including `seen`."""

    def given(self, value: Any) -> "_State":
        earlier = (*self.replaced[:1], *self.replaced[1:][-_VALUES_REMEMBERED:], self.seen)
        st.session_state["givings"] = st.session_state.get("givings", 0) + 1
        return _State(value, earlier, giving=st.session_state["givings"])

    def is_echo(self, value: Any) -> bool:
        """An earlier value, sent by a browser that had not yet been given the new one."""
        is_in_transit = st.session_state.get("received", 0) < self.giving
        return is_in_transit and any(same(value, earlier) for earlier in self.replaced)

    def base_of(self, began_with: str | None) -> Any:
        """A field with unsent typing ignores a new value, so its writer may never have seen it."""
        missed = began_with is not None and began_with.split() != to_text(self.seen).split()
        return self.replaced[0] if missed and self.replaced else self.seen


def key_of(view: View, address: Address) -> str:
    return f"field-{digest_of([view.project.id, address])[:16]}"


def wanted_keys(view: View) -> list[str]:
    """The widget that a finding leads to, then the parts that hold it."""
    address = st.session_state.pop("wanted_field", ())
    shortest = len(view.item)
    return [key_of(view, address[:length]) for length in range(len(address), shortest, -1)]


def value_of(view: View, address: Address) -> Any:
    held = unsaved.of(view).get(address) or view.conflicts.get(address)
    return held.value if held else stored.read(view.draft, address)


def _bound(
    view: View,
    address: Address,
    kind: str,
    shown: Callable[[Any], Any],
    meant: Callable[[Any], Any],
) -> dict[str, Any]:
    """The arguments that bind a widget. `shown` and `meant` convert to and from its content."""
    key, value = f"{key_of(view, address)}-{kind}", value_of(view, address)
    states: dict[str, _State] = st.session_state.setdefault("field_states", {})
    st.session_state.setdefault("fields_drawn", set()).add(key)
    old = states.get(key) if key in st.session_state else None
    if old is None or old.is_behind or not same(old.seen, value):
        st.session_state[key] = shown(value)
        states[key] = old.given(value) if old else _State(value)
    form = open_form(view.editing, view.item)
    form.widgets[key] = address, meant

    def save() -> None:
        began_with = form.typing_began_with.pop(key, None)
        if (state := states.get(key)) is None:
            return  # the browser still reports a widget that has left the page
        typed = meant(st.session_state[key])
        if same(typed, state.seen):
            state.failure = ""
        elif began_with is None and state.is_echo(typed):
            state.is_behind = True
        else:
            try:
                unsaved.write(view, address, state.base_of(began_with), typed)
                states[key] = _State(typed)
            except ExplainedError as error:
                state.failure = str(error)

    return {"key": key, "on_change": save, "disabled": view.is_read_only}


def end_run() -> None:
    _forget_undrawn()
    # A browser sends all its widgets' values together, so this hidden one tells how old they are.
    if st.session_state.get("received") != (givings := st.session_state.get("givings", 0)):
        st.session_state["received"] = givings
    st.number_input("Values received", step=1, key="received")


def _forget_undrawn() -> None:
    """So that a field which comes back is filled from the store."""
    drawn, states = (
        st.session_state.pop("fields_drawn", set()),
        st.session_state.get("field_states", {}),
    )
    for key in states.keys() - drawn:
        del states[key]


def _below(key: str, hint: str) -> None:
    if failure := st.session_state["field_states"][key].failure:
        st.html(tag("div", note("error", failure), css="ms-hint"))
    elif hint:
        st.html(tag("p", hint, css="ms-quiet ms-hint"))


def text(
    view: View,
    address: Address,
    label: str,
    hint: str = "",
    *,
    long: bool = False,
    optional: bool = False,
    placeholder: str = "",
) -> None:
    """One line, or a box that grows. An optional text that is emptied leaves the manifest."""

    def meant(typed: str) -> Any:
        typed = typed.strip() if stored.is_name(address) else typed
        return ABSENT if optional and not typed else typed

    _text_widget(_bound(view, address, "text", to_text, meant), label, hint, long, placeholder)


def typed_value(
    view: View, address: Address, label: str, schema: JsonObject, hint: str = ""
) -> None:
    """A value of the schema's type, such as a default or a value in the example."""
    kind = main_type(schema)
    if not fits_a_form(value_of(view, address)):
        kept_as_it_is(label, value_of(view, address))
    elif kind == "boolean" or (kind != "array" and as_list(schema.get("enum"))):
        options = as_list(schema.get("enum")) or [True, False]
        choice(
            view, address, label, [(ABSENT, "Not given"), *((o, to_text(o)) for o in options)], hint
        )
    else:
        binding = _bound(view, address, kind, to_text, lambda typed: from_text(typed, schema))
        if kind == "array":
            _text_widget(binding, label, f"{hint} One on each line.".lstrip(), long=True)
        else:
            _text_widget(binding, label, hint)


def _text_widget(
    binding: dict[str, Any], label: str, hint: str, long: bool = False, placeholder: str = ""
) -> None:
    if long:
        st.text_area(label, height="content", placeholder=placeholder, **binding)
    else:
        st.text_input(label, autocomplete="off", placeholder=placeholder, **binding)
    _below(binding["key"], hint)


def choice(
    view: View,
    address: Address,
    label: str,
    options: Sequence[tuple[Any, str]],
    hint: str = "",
    *,
    or_typed: bool = False,
) -> None:
    """`options` pairs each value with its words. A stored value that is not among them is kept."""
    value = value_of(view, address)
    by_words = {words: option for option, words in options}
    if not any(same(option, value) for option in by_words.values()):
        by_words[to_text(value) if to_text(value) not in by_words else repr(value)] = value

    def shown(value: Any) -> str:
        return next(words for words, option in by_words.items() if same(option, value))

    # An option's words may change while its value stays, and the widget knows only the words.
    if st.session_state.get(key := f"{key_of(view, address)}-choice") not in by_words:
        st.session_state.pop(key, None)
    binding = _bound(
        view, address, "choice", shown, lambda words: by_words.get(words, words or ABSENT)
    )
    st.selectbox(label, list(by_words), accept_new_options=or_typed, **binding)
    _below(binding["key"], hint)


def switch(view: View, address: Address, label: str) -> None:
    binding = _bound(view, address, "switch", lambda value: value is True, bool)
    st.checkbox(label, **binding)
    _below(binding["key"], "")


def names(view: View, address: Address, label: str, meanings: Mapping[str, str], hint: str) -> None:
    """Several names, picked by their meanings or typed."""
    chosen = list(dict.fromkeys(texts_in(value_of(view, address))))
    binding = _bound(view, address, "names", lambda _: chosen, list)
    st.multiselect(
        label,
        list(dict.fromkeys([*meanings, *chosen])),
        format_func=lambda name: f"{name}: {meanings[name]}" if name in meanings else name,
        accept_new_options=True,
        select_all=False,
        placeholder="Pick a field, or type a name",
        **binding,
    )
    _below(binding["key"], hint)


def kept_as_it_is(what: str, value: Any) -> None:
    with st.expander(f"{what}: kept as it is", icon=":material/lock:", type="compact"):
        st.caption("The forms cannot show this part. It is saved and exported untouched.")
        st.json(value if isinstance(value, dict | list) else [value])
