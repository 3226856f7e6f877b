"""Reads what a text tells a model about the order of its work, and about its duties.

A step is a tool's name, or a kind of work such as `step.search`, which stands for the tool that
does it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from manifest_server.check.prose import stems
from manifest_server.check.rule import ManifestText
from manifest_server.check.sentences import Cue, Sentence, family_members, read_name
from manifest_server.common.values import JsonPath
from manifest_server.manifest import listed_words

INTERPRETING, ANSWERING = "step.interpreting", "step.answering"
_WORK_OF_TOOLS = ("step.search", "step.metadata", "step.codes", "step.figures")
_FARTHEST_OBJECT = 3


class StepOrder(NamedTuple):
    """Says that a text puts one step before another."""

    earlier: str
    later: str
    path: JsonPath
    quote: str


class FirstClaim(NamedTuple):
    """Says that a text puts a step before all others."""

    step: str
    situation: frozenset[str]
    """What the words of its condition are about. Empty where it has none."""
    is_absolute: bool
    path: JsonPath
    quote: str


class Duty(NamedTuple):
    """Says that a text asks for something, such as citing, or waives it."""

    subject: str
    is_waived: bool
    path: JsonPath
    quote: str


def work_of(tool_name: str) -> str | None:
    """Returns the kind of work that a tool's name shows, such as `step.search`."""
    name = read_name(tool_name)
    return next((work for work in _WORK_OF_TOOLS if name.cues(work)), None)


class InstructionReader(NamedTuple):
    """Reads one text. `tool_name` is the tool that it describes, if it does."""

    text: ManifestText
    tool_name: str | None
    tools: frozenset[str]

    def orders(self) -> Iterator[StepOrder]:
        for sentence in self.text.sentences:
            # An order that holds only now and then can stand beside its opposite.
            if not (sentence.cues("hedge") or sentence.cues("either_order")):
                for earlier, later in self._pairs(sentence):
                    if earlier and later:
                        yield StepOrder(earlier, later, self.text.path, sentence.text)

    def sources(self) -> Iterator[StepOrder]:
        """Yields an input's orders: "the identifier from search_series" puts that tool first."""
        for sentence in self.text.sentences:
            for cue in sentence.affirmed("given_by"):
                for token in cue.after(cue.part).tokens[:1]:
                    if token.text in self.tools and self.tool_name:
                        yield StepOrder(token.text, self.tool_name, self.text.path, sentence.text)

    def _pairs(self, sentence: Sentence) -> Iterator[tuple[str | None, str | None]]:
        for cue in sentence.affirmed("before"):
            yield self._subject(cue), self._object(cue)
        for cue in sentence.affirmed("after"):
            yield self._object(cue), self._subject(cue)
        for cue in sentence.affirmed("then"):
            earlier = [step for _, step in self._steps(cue.before(sentence.whole))]
            later = self._object(cue)
            if later is None and len(earlier) > 1:  # "and read the metadata afterwards"
                later = earlier.pop()
            yield earlier[-1] if earlier else self.tool_name, later
        for cue in sentence.cues("until"):
            if cue.is_negated:  # "It does not work until"
                yield self._object(cue), self.tool_name
        for cue in [*sentence.affirmed("earlier"), *sentence.affirmed("needing")]:
            yield self._needed_tool(cue), self.tool_name

    def _steps(self, run: Cue) -> list[tuple[int, str]]:
        tokens = enumerate(run.tokens, run.start)
        named = [(position, token.text) for position, token in tokens if token.text in self.tools]
        named += [(cue.start, cue.name) for cue in run.cues("step.")]
        named += [(cue.start, self.tool_name) for cue in run.cues("this_tool") if self.tool_name]
        return sorted(named)

    def _object(self, cue: Cue) -> str | None:
        rest = cue.after(cue.part)
        end = min(
            (link.start for link in [*rest.cues("before"), *rest.cues("after")]), default=None
        )
        return next(
            (step for position, step in self._steps(rest) if end is None or position < end), None
        )

    def _subject(self, cue: Cue) -> str | None:
        part = cue.part
        if cue.start == part.start == cue.clause.start and part.end < cue.clause.end:
            return next((step for _, step in self._steps(part.after(cue.clause))), self.tool_name)
        steps = [step for _, step in self._steps(cue.before(part))]
        return steps[-1] if steps and self.tool_name not in steps else self.tool_name

    def _needed_tool(self, cue: Cue) -> str | None:
        """Returns the tool that must be called beforehand, if the cue names one.

        It reads "Call search_series first", but not "the first match" or "Use this first".
        """
        part = cue.part
        has_article = cue.start > 0 and cue.sentence.at(cue.start - 1).has_word("determiner")
        is_adjective = has_article and cue.name == "earlier"
        if is_adjective or part.cues("before") or part.cues("after"):
            return None
        for position, step in self._steps(part):
            claims = part.cues("first")
            is_own_claim = claims and (part.cues("this_tool") or claims[0].start < position)
            is_called = cue.name == "earlier" and part.cues("using")
            if step in self.tools and step != self.tool_name and not is_own_claim:
                return step if cue.start < position or is_called else None
        return None

    def first_claim(self) -> FirstClaim | None:
        """Returns a tool's own claim to be called first, and not merely before some other step."""
        sentences = self.text.sentences
        for number, sentence in enumerate(sentences):
            for cue in (cue for cue in sentence.cues("first") if not cue.is_negated):
                is_absolute = bool(sentence.cues("before_all"))
                others = self.tools.intersection(token.text for token in cue.part.tokens) - {
                    self.tool_name
                }
                if self.tool_name and (is_absolute or not (others or sentence.cues("before"))):
                    asked = [
                        earlier for earlier in sentences[:number][-1:] if earlier.text.endswith("?")
                    ]
                    situation = _situation(cue, asked)
                    return FirstClaim(
                        self.tool_name, situation, is_absolute, self.text.path, sentence.text
                    )
        return None

    def first_step(self) -> FirstClaim | None:
        """Returns the step that the guidance opens with, if it says that this comes first."""
        for sentence in self.text.sentences:
            for position, step in self._steps(sentence.whole)[:1]:
                part = sentence.at(position).part
                is_first = part.cues("earlier") and not (part.cues("before") or part.cues("after"))
                if is_first and not sentence.at(position).before(sentence.whole).has_word(
                    "condition"
                ):
                    return FirstClaim(step, frozenset(), True, self.text.path, part.text)
                return None
        return None

    def duties(self) -> Iterator[Duty]:
        for sentence in self.text.sentences:
            for cue in sentence.cues("duty."):
                is_waived = _is_waived(cue)
                is_asked = not cue.is_negated or cue.part.cues("dropping")
                is_limited = is_waived and cue.after(cue.part).cues("limiting")
                if not (cue.is_example or is_limited) and (is_waived or is_asked):
                    yield Duty(cue.name, is_waived, self.text.path, cue.part.text)
            if not any(map(sentence.whole.has_word, ("condition", "exception"))):
                yield from self._steps_asked_for(sentence)

    def _steps_asked_for(self, sentence: Sentence) -> Iterator[Duty]:
        for position, step in self._steps(sentence.whole):
            place = sentence.at(position)
            if _is_skipped(place):
                yield Duty(step, True, self.text.path, place.part.text)
            elif self.tool_name is None and not place.is_negated:
                yield Duty(step, False, self.text.path, place.part.text)


def _situation(claim: Cue, questions: list[Sentence]) -> frozenset[str]:
    sentence = claim.sentence
    whole = sentence.whole
    is_limited = (
        whole.has_word("condition") or sentence.cues("purpose") or sentence.cues("limiting")
    )
    if not (is_limited or questions):
        return frozenset()
    context = questions or [sentence]
    if family_members(context, "situation."):
        return frozenset(family_members(context, "situation."))
    wording = " ".join(source.text for source in context)
    return stems(wording) - stems(claim.text) - stems(" ".join(listed_words("empty", "condition")))


def _is_waived(duty: Cue) -> bool:
    """Tells whether a text lets the model off a duty.

    To drop it waives it, unless that is forbidden, as in "never answer without citing".
    """
    part = duty.part
    ahead = Cue(duty.sentence, "", duty.clause.start, duty.start + 1)
    waivers = [cue for cue in part.cues("waiver") if cue.start <= duty.start]
    if drops := {cue.start for cue in part.cues("dropping") if cue.start <= duty.start}:
        forbids = (cue for cue in [*ahead.cues("negation"), *waivers] if cue.start not in drops)
        return not (any(forbids) or duty.after(part).cues("denied"))
    return any(not cue.is_emphasis for cue in waivers) or bool(duty.after(part).cues("waived"))


def _is_skipped(step: Cue) -> bool:
    """Tells whether a text lets the model skip a step outright.

    "No need to call it for the whole country" leaves the step standing.
    """
    part = step.part
    rest = step.after(part)
    if any(cue.start - step.end <= _FARTHEST_OBJECT for cue in rest.cues("waived")):
        return not rest.cues("limiting")
    is_skipped = any(
        cue.start <= step.start <= cue.end + _FARTHEST_OBJECT and not cue.is_negated
        for cue in part.cues("skipping")
    )
    return is_skipped and not part.cues("limiting")
