"""The second reader, on scripted endpoints."""

import json

import pytest

from manifest_server.common.errors import InputError
from manifest_studio.design.edits import EditRefused
from manifest_studio.people import NotAllowed, Role
from manifest_studio.settings import Assistant
from manifest_studio.trial.assistants import NotRun
from manifest_studio.trial.second_reader import asking, remarks
from manifest_studio.workspace import second_readings
from tests.support import acting_as, type_into
from tests.support.nested_tool import SECOND_OPTION, import_into
from tests.support.scripted_assistant import Says, scripted
from tests.support.scripted_reader import remarking

SEARCH = ("tools", "@search_series", "description")
RECORD = ("tools", "@get_series_metadata", "description")
TEXT = "Find the office’s series.  Use this last of all. It is quick, and it is free."
LAST = {"in": "Find the office", "quote": "last of all", "remark": "It comes first."}


@pytest.fixture(autouse=True)
def _known_text(editing):
    type_into(editing, SEARCH, TEXT)


def read(editing, script, api="openai"):
    with scripted(script) as service:
        asking.ask(editing, Assistant("Ours", api, service.url, "small", "s3cret"))
    return service


def current(editing):
    return remarks.current_remarks(editing, editing.draft())


@pytest.mark.parametrize("api", ["openai", "anthropic"])
def test_a_remark_stands_at_its_field_and_changes_nothing_until_it_is_accepted(editing, api):
    before = editing.draft()
    service = read(editing, remarking(LAST | {"replacement": "first"}), api)
    (remark,) = current(editing)
    assert (remark.address, remark.model, remark.comment) == (SEARCH, "small", "It comes first.")
    assert editing.draft().content == before.content
    assert len(service.asked) == 1
    remarks.accept(editing, remark)
    assert editing.draft().get(SEARCH) == TEXT.replace("last of all", "first")
    assert "small (a model)" in editing.next_undo()
    assert current(editing) == []


def test_every_text_is_sent_and_nothing_of_the_binding(editing):
    import_into(editing)
    address = ("binding", "sources", "inner")
    editing.apply("Bound", lambda draft: draft.set(address, {"url": "https://inner.example.org"}))
    remark = {"in": "A span of", "quote": "wanted values", "remark": "Of what?"}
    (asked,) = read(editing, remarking(remark)).asked
    fields = json.loads(json.loads(asked.body)["messages"][-1]["content"])["fields"]
    assert editing.draft().get(("resources", "@stats://guidance", "text")) in [
        field["text"] for field in fields
    ]
    assert "inner.example.org" not in str(asked.body)
    assert [remark.address for remark in current(editing)] == [SECOND_OPTION]


@pytest.mark.parametrize(
    "change",
    [
        {"quote": "last of them all"},
        {"quote": "ast of al"},
        {"quote": "Explain what one series measures"},
        {"quote": "."},
        {"quote": ""},
        {"quote": ["last of all"]},
        {"field": "f999"},
        {"remark": " "},
        {"other_in": "Explain what", "other_quote": "words that are not there"},
    ],
    ids=str,
)
def test_a_remark_that_does_not_quote_its_field_is_dropped_and_counted(editing, change):
    read(editing, remarking(LAST | change, LAST | {"quote": "quick"}))
    assert [remark.passages[0].quote for remark in current(editing)] == ["quick"]
    assert second_readings.last_reading(editing)[2:] == (1, 1)


def test_a_quote_may_differ_in_spaces_and_apostrophes_and_is_shown_as_written(editing):
    read(editing, remarking(LAST | {"quote": "office's series. Use"}))
    assert current(editing)[0].passages[0].quote == "office’s series.  Use"


@pytest.mark.parametrize(
    ("quote", "replacement", "ending"),
    [("is", "was", None), ("quick", "quick", None), ("It is quick, and it is free.", "", "all.")],
)
def test_a_wording_is_suggested_only_where_its_place_is_clear(editing, quote, replacement, ending):
    read(editing, remarking(LAST | {"quote": quote, "replacement": replacement}))
    (remark,) = current(editing)
    assert (remark.suggestion and remark.suggestion[-4:]) == ending


@pytest.mark.parametrize("changed", [SEARCH, RECORD])
def test_a_remark_lapses_when_either_of_its_texts_changes(editing, colleague, changed):
    other = {"other_in": "Explain what", "other_quote": "one series", "replacement": "first"}
    read(editing, remarking(LAST | other))
    (remark,) = current(editing)
    type_into(colleague, changed, f"{editing.draft().get(changed)} More.")
    assert current(editing) == []
    with pytest.raises(EditRefused, match="changed since"):
        remarks.accept(editing, remark)


def test_a_text_that_changes_during_the_reading_gets_no_remark(editing, colleague):
    def script(question, body):
        type_into(colleague, SEARCH, f"{TEXT} More.")
        return remarking(LAST)(question, body)

    read(editing, script)
    assert current(editing) == []


def test_a_new_reading_replaces_the_last_and_does_not_repeat_what_was_dismissed(editing):
    read(editing, remarking(LAST, LAST | {"quote": "quick"}))
    second_readings.set_dismissed(editing, current(editing)[0], True)
    read(editing, remarking(LAST, LAST | {"quote": "free"}))
    assert [remark.passages[0].quote for remark in current(editing)] == ["free"]


@pytest.mark.parametrize(
    "wrapping", ["Here it is [1]:\n```json\n%s\n```", '<think>{"remarks": []}</think>%s Done.']
)
def test_json_is_found_inside_a_chatty_reply(editing, wrapping):
    read(editing, lambda *asked: Says(wrapping % remarking(LAST)(*asked).text))
    assert len(current(editing)) == 1


@pytest.mark.parametrize(
    "reply", [Says("All is well."), Says('{"remarks": [{"fi'), Says('{"rem', is_cut=True)]
)
def test_a_reply_that_cannot_be_used_is_explained_and_the_last_remarks_stay(editing, reply):
    read(editing, remarking(LAST))
    with pytest.raises(NotRun, match="reply"):
        read(editing, lambda *_: reply)
    assert len(current(editing)) == 1


def test_nothing_is_sent_for_a_viewer_or_for_a_design_past_the_limit(editing):
    with scripted(remarking()) as service:
        assistant = Assistant("Ours", "openai", service.url, "small")
        with pytest.raises(NotAllowed):
            asking.ask(acting_as(editing, "Guest", min(Role)), assistant)
        type_into(editing, SEARCH, "x" * asking.LONGEST_REQUEST)
        with pytest.raises(InputError, match="Nothing was sent"):
            asking.ask(editing, assistant)
    assert service.asked == []
