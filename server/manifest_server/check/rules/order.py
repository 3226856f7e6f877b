"""The order of the tools, and instructions that go against each other."""

from collections.abc import Iterator
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from manifest_server.check.design import DesignSummary
from manifest_server.check.instructions import ANSWERING, INTERPRETING, Duty, FirstClaim, StepOrder
from manifest_server.check.prose import cite
from manifest_server.check.rule import ManifestNames, ManifestText, Problem, Severity, rule
from manifest_server.check.sentences import affirmed_in
from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject
from manifest_server.common.words import listed

_SELF_EVIDENT = StepOrder(INTERPRETING, ANSWERING, (), "")
_MOST_CIRCLES = 10


def _example_tools(**descriptions: str) -> JsonObject:
    return {"tools": [{"name": name, "description": text} for name, text in descriptions.items()]}


def _example_with_guidance(guidance: str, **descriptions: str) -> JsonObject:
    resource = {"uri": "stats://guidance", "description": guidance}
    return _example_tools(**descriptions) | {"resources": [resource]}


def _tools_by_work(design: DesignSummary) -> dict[str, str]:
    return {tool.work: tool.name for tool in reversed(design.tools) if tool.work}


@rule(
    DesignSummary,
    "two-tools-first",
    Severity.WARNING,
    tr("Two tools both claim to come first"),
    why=tr("A model can start with only one, and picks between them by chance."),
    bad=_example_tools(search_series=tr("Use this first."), list_topics=tr("Always start here.")),
    good=_example_tools(search_series=tr("Use this first."), list_topics=tr("Use this to browse.")),
)
def two_tools_first(design: DesignSummary, _: ManifestNames) -> Iterator[Problem]:
    claims = [tool.texts.first for tool in design.tools if tool.texts.first]
    by_work, guided = _tools_by_work(design), design.outside.first
    rightful = by_work.get(guided.step, guided.step) if guided else by_work.get("step.search")
    claims.sort(key=lambda claim: claim.step != rightful)
    for claim in claims[1:]:
        if claim.step != claims[0].step and _are_rivals(claims[0], claim):
            detail = tr(
                "this one says {quote}, and {other} says {other_quote}. Say in which situation "
                "each is the first.",
                quote=cite(claim.quote),
                other=claims[0].step,
                other_quote=cite(claims[0].quote),
            )
            yield Problem(claim.path, detail, explains=(claim.path,), cause=claim.quote)


def _are_rivals(leader: FirstClaim, other: FirstClaim) -> bool:
    """Tells whether two claims clash. Each tool may be first in a situation of its own."""
    if other.is_absolute or not other.situation:
        return True
    shared = leader.situation & other.situation
    return bool(shared) and len(shared) * 2 >= max(len(leader.situation), len(other.situation))


def _orders(design: DesignSummary) -> tuple[StepOrder, ...]:
    return tuple(order for summary in design.texts for order in summary.orders)


def _circles(design: DesignSummary) -> list[list[StepOrder]]:
    return _circles_in(_orders(design), tuple(_tools_by_work(design).items()))


@lru_cache(maxsize=16)
def _circles_in(
    orders: tuple[StepOrder, ...], by_work: tuple[tuple[str, str], ...]
) -> list[list[StepOrder]]:
    """Returns the circles among the orders.

    Each starts with the order to mend: a tool's description is the likeliest to be wrong.
    """
    tools = dict(by_work)
    steps = {
        (tools.get(order.earlier, order.earlier), tools.get(order.later, order.later)): order
        for order in (*orders, _SELF_EVIDENT)
    }
    steps = {pair: order for pair, order in steps.items() if pair[0] != pair[1]}
    circles: list[list[StepOrder]] = []
    while len(circles) < _MOST_CIRCLES and (pairs := _find_circle(list(steps))):
        pairs.sort(key=lambda pair: (steps[pair].path[:1] != ("tools",), len(steps[pair].path)))
        circles.append([steps[pair] for pair in pairs if steps[pair] is not _SELF_EVIDENT])
        del steps[pairs[0]]
    return circles


def _find_circle(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    sorter = TopologicalSorter[str]()
    for earlier, later in pairs:
        sorter.add(later, earlier)
    try:
        sorter.prepare()
    except CycleError as error:
        return list(pairwise(error.args[1]))
    return []


def _is_of_the_guidance(order: StepOrder) -> bool:
    return order.path[0] != "tools"


@rule(
    DesignSummary,
    "order-circular",
    Severity.WARNING,
    tr("Tools each need the other first"),
    why=tr("No order of calls obeys both texts, so a model goes round in a circle or gives up."),
    bad=_example_tools(
        get_record=tr("Call get_figures before this tool."),
        get_figures=tr("Use this after get_record."),
    ),
    good=_example_tools(
        get_record=tr("Use this before get_figures."), get_figures=tr("Use this after get_record.")
    ),
)
def order_circular(design: DesignSummary, _: ManifestNames) -> Iterator[Problem]:
    for order, *others in _circles(design):
        if others and not any(map(_is_of_the_guidance, others)):
            quotes = cite(others[0].quote)
            for other in others[1:]:
                quotes = listed([quotes, cite(other.quote)])
            detail = tr(
                "this one says {quote}, against {quotes}. Keep one order.",
                quote=cite(order.quote),
                quotes=quotes,
            )
            yield Problem(order.path, detail, explains=(order.path,))


@rule(
    DesignSummary,
    "against-guidance",
    Severity.WARNING,
    tr("The text goes against the guidance"),
    why=tr("A model reads both, and cannot know which to obey."),
    bad=_example_with_guidance(
        tr("Use the tools, and cite the source."), get_figures=tr("No need to cite the source.")
    ),
    good=_example_with_guidance(
        tr("Use the tools, and cite the source."), get_figures=tr("Always cite the source.")
    ),
)
def against_guidance(design: DesignSummary, _: ManifestNames) -> Iterator[Problem]:
    pairs = (*_orders_against(design), *_against_the_first_step(design), *_duties_against(design))
    for path, (quote, guidance) in {
        claim.path: (claim.quote, other) for claim, other in pairs
    }.items():
        detail = tr(
            "it says {quote}, and the guidance says {guidance}. Make them agree.",
            quote=cite(quote),
            guidance=cite(guidance),
        )
        yield Problem(path, detail, cause=quote)


_Clash = tuple[StepOrder | FirstClaim | Duty, str]
"""What a tool says, and the words of the guidance that it goes against."""


def _orders_against(design: DesignSummary) -> Iterator[_Clash]:
    for order, *others in _circles(design):
        yield from ((order, other.quote) for other in others if _is_of_the_guidance(other))


def _against_the_first_step(design: DesignSummary) -> Iterator[_Clash]:
    by_work, guided = _tools_by_work(design), design.outside.first
    if guided is None:
        return
    first, names = by_work.get(guided.step, guided.step), {tool.name for tool in design.tools}
    is_claimed = any(tool.texts.first for tool in design.tools if tool.name == first)
    for tool in design.tools if first in names else ():
        claim = tool.texts.first
        if tool.name == first and tool.last_claim:
            yield Duty(first, True, (*tool.path, "description"), tool.last_claim), guided.quote
        elif claim and not is_claimed and (tool.work == "step.search" or not claim.situation):
            yield claim, guided.quote
        for order in tool.texts.orders:
            earlier, later = (by_work.get(step, step) for step in (order.earlier, order.later))
            if later == first != earlier and earlier in names:
                yield order, guided.quote


def _duties_against(design: DesignSummary) -> Iterator[_Clash]:
    by_work = _tools_by_work(design)
    asked: dict[str, dict[bool, str]] = {}
    for duty in design.outside.duties:
        asked.setdefault(by_work.get(duty.subject, duty.subject), {})[duty.is_waived] = duty.quote
    for tool in design.tools:
        for duty in tool.texts.duties:
            stances = asked.get(by_work.get(duty.subject, duty.subject), {})
            if stances.keys() == {not duty.is_waived}:
                yield duty, stances[not duty.is_waived]
        if asked.get(tool.name, {}).keys() == {True}:
            needed = (order for order in tool.texts.orders if order.earlier == tool.name)
            if claim := tool.texts.first or next(needed, None):
                yield claim, asked[tool.name][True]


@rule(
    ManifestText,
    "invites-guessing",
    Severity.WARNING,
    tr("The text tells the model to guess"),
    why=tr("A guessed code gets the wrong figure, and a guessed figure carries the office's name."),
    bad={"description": tr("Official figures. If a year is missing, estimate it from the others.")},
    good={"description": tr("Official figures. If a year is missing, say so.")},
)
def invites_guessing(text: ManifestText, _: ManifestNames) -> Iterator[Problem]:
    if text.is_for_a_model and (cue := next(affirmed_in(text.sentences, "guessing"), None)):
        detail = tr(
            "it says {quote}. Say where to look it up, or to tell the user.",
            quote=cite(cue.part.text),
        )
        yield Problem(text.path, detail)
