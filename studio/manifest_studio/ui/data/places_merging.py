"""Lets an officer choose the whole country, and merge codes that mean the same."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from manifest_server.common.words import listed, quoted
from manifest_server.statistics import AREA
from manifest_studio.catalog.contents import Contents
from manifest_studio.catalog.edits import codes as code_edits
from manifest_studio.catalog.places import (
    codes_of,
    is_called_the_whole,
    proposed_merges,
    whole_country,
)
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.design.edits import EditRefused
from manifest_studio.i18n import tr
from manifest_studio.ingest.metadata import SeriesRecord, labels_in
from manifest_studio.ui.session.actions import run_slowly
from manifest_studio.ui.session.state import replace_state, set_widget_value, state_of, widget_value
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import components, controls
from manifest_studio.ui.widgets.text import action, note

_PROPOSALS_AT_FIRST = 4
_SCROLLING = "max-height: 20rem; overflow-y: auto"


class _Verb(StrEnum):
    """Says what a button beside a proposal does."""

    MERGE = "merge"
    DISMISS = "dismiss"


@dataclass
class _Answers:
    """Holds what was answered about merging some codes. None stands for no answer yet."""

    codes: frozenset[str] = frozenset()
    is_country: bool | None = None
    kept: str | None = None


@dataclass
class _ProposalList:
    shows_all: bool = False


@dataclass(frozen=True)
class Merging:
    """Draws the proposed merges of one code list, and the form that confirms one."""

    view: View
    codelist: str
    codes: Mapping[str, SeriesRecord]
    proposals: list[list[str]]

    @classmethod
    def of(cls, view: View, contents: Contents, codelist: str) -> "Merging":
        return cls(
            view, codelist, codes_of(contents, codelist), proposed_merges(contents, codelist)
        )

    def draw(self) -> None:
        if self.codelist == AREA:
            country, chooser = st.columns([2, 3])
            with country:
                self._draw_whole_country()
        else:
            chooser = st.container()
        if self.view.is_read_only or len(self.codes) < 2:
            return
        # A colleague may have merged a code that is chosen here.
        set_widget_value(self._key("chosen"), self._chosen())
        chosen = chooser.multiselect(
            tr("Merge"),
            list(self.codes),
            format_func=self._name,
            key=self._key("chosen"),
            placeholder=tr("Choose two or more that are the same"),
        )
        if len(chosen) > 1:
            with st.container(border=True):
                self._draw_confirmation(chosen)
        elif self.proposals:
            self._draw_proposals()

    def choose_proposal_with(self, code: str) -> None:
        self._choose(next((group for group in self.proposals if code in group), []))

    def _key(self, widget: str) -> str:
        return self.view.key(f"{widget} of {self.codelist}")

    def _name(self, code: str) -> str:
        label = next(iter(labels_in(self.codes.get(code, {})).values()), code)
        return code if label == code else f"{label} ({code})"

    def _chosen(self) -> list[str]:
        return [
            code for code in widget_value(self._key("chosen"), list[str]()) if code in self.codes
        ]

    def _choose(self, codes: Sequence[str], is_whole_country: bool | None = None) -> None:
        set_widget_value(self._key("chosen"), list(codes))
        replace_state(_Answers(frozenset(codes), is_whole_country), self._key("answers"))

    def _answers(self, chosen: Sequence[str]) -> _Answers:
        """Returns what was answered about these codes. Answers about other codes are dropped."""
        scope = self._key("answers")
        if state_of(_Answers, scope).codes != set(chosen):
            replace_state(_Answers(frozenset(chosen)), scope)
        return state_of(_Answers, scope)

    def _draw_whole_country(self) -> None:
        def choose(code: str) -> None:
            if not code:
                return
            if len(codes := code_edits.with_former_country(self.codes, [code])) > 1:
                self._choose(codes, is_whole_country=True)
            else:
                self._merge([codes], is_whole_country=True)

        present = whole_country(self.codes)
        options = [(code, self._name(code)) for code in self.codes]
        controls.choice(
            tr("The whole country, which a call with no area gets"),
            options if present in self.codes else [("", tr("None of these")), *options],
            present if present in self.codes else "",
            choose,
            key=self._key("country"),
            disabled=self.view.is_read_only,
        )

    def _draw_proposals(self) -> None:
        """Draws the proposals. All can be merged at once only while all are listed."""
        count, scope = len(self.proposals), self._key("proposals")
        shows_all = state_of(_ProposalList, scope).shows_all
        shown = self.proposals if shows_all else self.proposals[:_PROPOSALS_AT_FIRST]
        html = note(
            "suggestion",
            tag("strong", tr("These may be the same. Nothing is merged until you say so.")),
            tag("ul", *map(self._proposal, shown), css="ms-list", style=_SCROLLING),
        )
        components.markup(self._key("proposed"), html, self._act_on_proposal)
        if len(shown) < count:
            show = partial(replace_state, _ProposalList(shows_all=True), scope)
            controls.button(
                tr("Show all {count:,}", count=count), key=self._key("show"), on_click=show
            )
        elif count > 1:
            label = tr("Merge each of the {count:,} into its first code", count=count)
            controls.button(label, key=self._key("merge-all"), on_click=self._merge, args=(shown,))

    def _proposal(self, group: list[str]) -> Html:
        names = " · ".join(map(self._name, group))
        merge = action(
            tr("Merge…"), _Verb.MERGE, *group, aria_label=tr("Merge {names}", names=names)
        )
        dismiss = action(
            tr("Keep apart"),
            _Verb.DISMISS,
            *group,
            aria_label=tr("Keep apart: {names}", names=names),
        )
        buttons = tag("div", merge, dismiss, css="ms-chips ms-buttons")
        return tag("li", tag("span", names, dir="auto"), buttons, css="ms-row")

    def _act_on_proposal(self, pressed: list[str]) -> None:
        verb, *group = pressed
        if verb == _Verb.DISMISS:
            self._dismiss(group)
        else:
            self._choose(group)

    def _draw_confirmation(self, chosen: list[str]) -> None:
        answers = self._answers(chosen)
        kept = answers.kept or chosen[0]

        def keep(code: str) -> None:
            answers.kept = code

        controls.choice(
            tr("The code that stays"),
            [(code, self._name(code)) for code in chosen],
            kept,
            keep,
            key=self._key("kept"),
        )
        is_country = self.codelist == AREA and self._ask_about_the_country(chosen, answers)
        merged_codes = code_edits.with_former_country(self.codes, chosen) if is_country else chosen
        others = listed(quoted(code) for code in merged_codes if code != kept)
        st.html(
            join_html(
                prose(
                    tr("The figures of {codes} move to {kept}.", codes=others, kept=quoted(kept))
                ),
                tag(
                    "p",
                    tr(
                        "The old codes keep answering, and later releases may still use them. "
                        "Undo takes the merge back."
                    ),
                    css="ms-quiet",
                ),
            )
        )

        def merge() -> None:
            if set(self._chosen()) != set(chosen):
                raise EditRefused(tr("The choice has just changed. Look at it again."))
            is_marked = is_country if answers.is_country is None else answers.is_country
            group = list(dict.fromkeys([answers.kept or kept, *chosen]))
            self._merge([group], is_marked)

        with st.container(horizontal=True):
            controls.button(
                tr("Merge them"), key=self._key("merge"), type="primary", on_click=merge
            )
            if any(set(chosen) == set(group) for group in self.proposals):
                controls.button(
                    tr("Keep apart"),
                    key=self._key("dismiss"),
                    on_click=self._dismiss,
                    args=(chosen,),
                )
            controls.button(
                tr("Cancel"), key=self._key("cancel"), on_click=self._choose, args=([],)
            )

    def _ask_about_the_country(self, chosen: list[str], answers: _Answers) -> bool:
        present = whole_country(self.codes)
        if present in chosen:
            return True
        is_likely = present not in self.codes and any(
            is_called_the_whole(code, self.codes[code]) for code in chosen
        )
        is_country = is_likely if answers.is_country is None else answers.is_country

        def answer(is_on: bool) -> None:
            answers.is_country = is_on

        controls.switch(
            tr("This is the whole country"),
            is_country,
            answer,
            key=self._key("is-country"),
        )
        return is_country

    def _dismiss(self, group: Sequence[str]) -> None:
        code_edits.dismiss_merge(self.view.editing, self.codelist, group)
        self._choose([])

    def _merge(self, groups: Sequence[Sequence[str]], is_whole_country: bool = False) -> None:
        def work() -> None:
            with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                code_edits.merge_codes(
                    self.view.editing, self.codelist, groups, Path(scratch), is_whole_country
                )
            self._choose([])

        run_slowly(tr("Moving the figures"), work)
