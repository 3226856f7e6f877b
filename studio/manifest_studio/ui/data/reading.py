"""One table of an upload: how it is read, the questions about it, and its first figures."""

from dataclasses import replace

import streamlit as st

from manifest_server.errors import ExplainedError, InputError
from manifest_server.words import counted, listed
from manifest_studio.ingest.load import Load
from manifest_studio.ingest.preview import Preview, preview_of
from manifest_studio.ingest.reading.choices import ROLES, SETTINGS, Choices, Unclear
from manifest_studio.ingest.reading.columns import Columns
from manifest_studio.ingest.reading.dates import period_in_title
from manifest_studio.ingest.reading.frames import Frame
from manifest_studio.ingest.reading.roles import kind_of
from manifest_studio.markup import joined, literal, prose, tag
from manifest_studio.ui import figures
from manifest_studio.ui.text import note

_MOST_COLUMNS_SHOWN = 60
_ROWS_SHOWN = 50


def heading(frame: Frame, key: str, is_one_of_many: bool) -> bool:
    """Whether the table is to be loaded."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(tag("h2", frame.sheet.name, css="ms-title"))
        return not is_one_of_many or st.checkbox("Load this table", True, key=f"wanted-{key}")


def draw(
    load: Load,
    frame: Frame,
    chosen: dict[str, Choices],
    key: str,
    failure: ExplainedError | None,
) -> Preview | None:
    name, preview, problem = frame.sheet.name, None, None
    try:
        preview = preview_of(load.reader(frame))
    except InputError as error:
        problem = error
        st.html(note("warning" if isinstance(error, Unclear) else "error", str(error)))
    question = problem or (failure if getattr(failure, "sheet", None) == name else None)
    # A question that has been answered stays in its place, so that the answer can be changed.
    asked: list[str] = st.session_state.setdefault(f"asked-{key}", [])
    if isinstance(question, Unclear) and question.setting not in asked:
        asked.append(question.setting)
    for setting in asked:
        if setting in SETTINGS:
            _setting(load, frame, chosen, key, setting)
    if preview:
        _preview(preview, frame, is_familiar=load.is_familiar(frame))
    needs_columns = problem is not None and getattr(problem, "setting", "column") in (
        "column",
        "period",
    )
    with st.expander("How it is read", expanded=needs_columns or "column" in asked):
        _roles(load, frame, chosen, key)
        others = [one for one in SETTINGS if one not in (*asked, "earlier")]
        for at, setting in enumerate(others):
            if at % 3 == 0:
                row = st.columns(3)
            with row[at % 3]:
                _setting(load, frame, chosen, key, setting)
    return preview


def _preview(preview: Preview, frame: Frame, is_familiar: bool) -> None:
    layout = f"Recognised as {frame.layout}. " if frame.layout else ""
    remembered = "Read as the last file with these columns was. " if is_familiar else ""
    lines = [f"{layout}{remembered}{preview.roles_in_words}"]
    lines += [f"Above the header: {frame.title}"] if frame.title else []
    st.html(joined(*(prose(line, css="ms-quiet") for line in lines)))
    left, right = st.columns([3, 2])
    with left:
        st.caption("The first figures, as they will be served")
        figures.table(preview.rows[:_ROWS_SHOWN], height=250)
    with right:
        st.caption(literal(preview.line_name))
        figures.chart(preview.line, [])


def _setting(load: Load, frame: Frame, chosen: dict[str, Choices], key: str, name: str) -> None:
    setting, widget = SETTINGS[name], f"{name}-{key}"
    value = getattr(load.choices_for(frame), name)

    def keep() -> None:
        said = chosen.get(frame.sheet.name, Choices())
        chosen[frame.sheet.name] = replace(said, **{name: st.session_state[widget].strip()})

    if setting.options:
        options = {"": "Work it out"} | setting.options
        index = list(options).index(value) if value in options else 0
        st.selectbox(setting.title, options, index, options.__getitem__, key=widget, on_change=keep)
    else:
        st.text_input(setting.title, value, key=widget, on_change=keep, autocomplete="off")


def _roles(load: Load, frame: Frame, chosen: dict[str, Choices], key: str) -> None:
    roles = Columns(frame, load.choices_for(frame).roles).roles
    periods = [t for t, role in roles.items() if role == "value" and period_in_title(t)]
    titles = [title for title in roles if title not in periods]
    coded = [
        t for t in titles if kind_of(roles[t]) in ("series", "area", "breakdown", "unit", "status")
    ]
    for at, title in enumerate(titles[:_MOST_COLUMNS_SHOWN]):
        if at % 4 == 0:
            row = st.columns(4)
        with row[at % 4]:
            options = ROLES | {f"label:{one}": f"Names for {one}" for one in coded if one != title}
            _role(frame, chosen, f"role-{at}-{key}", title, roles[title], options)
    if periods:
        span = f"{periods[0]} to {periods[-1]}"
        st.html(prose(f"{counted(len(periods), 'column')} hold the figures for {span}."))
    if len(titles) > _MOST_COLUMNS_SHOWN:
        st.caption(f"The other {len(titles) - _MOST_COLUMNS_SHOWN} columns are read as proposed.")
    st.caption("To give a breakdown another name, type the name in its box.")


def _role(
    frame: Frame,
    chosen: dict[str, Choices],
    widget: str,
    title: str,
    role: str,
    options: dict[str, str],
) -> None:
    kind, _, detail = role.partition(":")
    words = {"breakdown": "The breakdown", "field": "The series'", "label": "Names for"}
    by_words = {text: one for one, text in options.items()}
    shown = options.get(role) or f"{words[kind]} {detail}"
    by_words.setdefault(shown, role)

    def keep() -> None:
        said, picked = chosen.get(frame.sheet.name, Choices()), st.session_state[widget] or ""
        is_a_name = picked not in by_words and any(map(str.isalnum, picked))
        new = f"breakdown:{picked}" if is_a_name else by_words.get(picked, role)
        chosen[frame.sheet.name] = replace(said, roles={**said.roles, title: new})

    st.session_state[widget] = shown
    st.selectbox(literal(title), by_words, key=widget, on_change=keep, accept_new_options=True)
    samples = listed(frame.distinct[frame.titles.index(title)][:3], "or") or "Empty"
    st.html(tag("p", samples, css="ms-quiet ms-hint ms-one-line"))
