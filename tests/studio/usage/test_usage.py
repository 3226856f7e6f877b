"""Reading a server's usage logs, mending the draft, and replaying the calls."""

import gzip
import io
import json

import pytest

from manifest_server.common.errors import InputError
from manifest_server.outbound.hosts import NO_HOSTS
from manifest_studio import cli
from manifest_studio.catalog import series_search
from manifest_studio.catalog.contents import contents_of
from manifest_studio.catalog.edits import search_words
from manifest_studio.common import bundled
from manifest_studio.design.edits import EditRefused
from manifest_studio.i18n import bundled_translator
from manifest_studio.usage import logs, remedies, reports
from manifest_studio.usage.replay import replay
from manifest_studio.usage.summary import ProblemKind, usage_in
from tests.support import type_into
from tests.support.usage_logs import CALLS, HOSTILE, write_log


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return write_log(tmp_path_factory.mktemp("usage") / "usage.jsonl")


def usage_of(*contents):
    return usage_in(("usage.jsonl", io.BytesIO(content)) for content in contents)


@pytest.fixture
def usage(log):
    return usage_of(log.read_bytes())


def replayed(usage, editing):
    return replay(usage, editing.workspace.laid_out(editing.draft()), NO_HOSTS)


def problem_about(usage, subject):
    return next(problem for problem in usage.problems() if problem.subject == subject)


def test_the_command_reports_in_json(log, capsys):
    assert cli.main(["usage", str(bundled.EXAMPLE), str(log), str(log), "--format", "json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["calls"] == sum(day["calls"] for day in report["days"]) == len(CALLS)
    assert report["searches_without_result"][0] == {"query": "dole", "count": 2}
    assert {"query": "bitcoin price", "count": 1} in report["searches_with_partial_result"]
    assert report["series"] == [{"idno": "NA_GDP", "count": 2}, {"idno": "POP_TOTAL", "count": 1}]
    assert report["unknown_codes"] == [{"codelist": "REF_AREA", "spelling": "Uplands", "count": 1}]
    assert {(error["tool"], error["input"]) for error in report["errors"]} == {
        ("get_observations", "ref_area"),
        ("get_observations", "start_period"),
        ("get_series_metadata", "idno"),
    }
    assert report["replay"] == {"failed": 8, "replayed": 7, "succeeded": 0}


def test_the_text_report_hides_nothing_from_a_terminal(log, capsys):
    assert cli.main(["usage", str(bundled.EXAMPLE), str(log)]) == 0
    text = capsys.readouterr().out
    assert "        2  dole\n" in text
    assert "\\x1b[2J\\u202e" in text
    assert text.replace("\n", "").isprintable()


def test_the_command_names_a_file_that_is_missing(tmp_path, capsys):
    assert cli.main(["usage", str(bundled.EXAMPLE), str(tmp_path / "gone")]) == 2
    assert "gone cannot be read" in capsys.readouterr().err


@pytest.mark.parametrize(
    "saved",
    [
        gzip.compress,
        lambda data: data.decode().encode("utf-16"),
        lambda data: data.decode().encode("utf-8-sig"),
        lambda data: data.replace(b"\n", b"\r\n\r\n"),
        lambda data: data + data,
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(log, usage, saved):
    again = usage_of(saved(log.read_bytes()))
    assert reports.as_json(again, None) == reports.as_json(usage, None)


def test_replicas_add_up_and_broken_lines_are_counted(log):
    other = log.read_bytes().replace(b'"id":"', b'"id":"other')
    broken = [b"[]", b"[" * 9000, b'{"time":"9999-12-31T23:59-05:00","outcome":"found"}', b'{"ti']
    usage = usage_of(log.read_bytes(), other + b"\n".join(broken), b"")
    assert (usage.calls, usage.unreadable_lines) == (2 * len(CALLS), 4)


def test_half_a_surrogate_pair_can_be_shown(log):
    usage = usage_of(log.read_bytes().replace(b"bitcoin", b"\\ud83d"))
    assert problem_about(usage, "? price").count == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"time":"2026-01-01T00:00:00","tool":"t","outcome":"ok","ms":1}', "standard error"),
        (gzip.compress(b"x" * 100)[:-9], "damaged"),
        (gzip.compress(b"\n" * 2000), "Split it"),
    ],
    # A gzip header holds the time, so as an id it would differ between workers.
    ids=["the call log", "cut short", "too long"],
)
def test_a_file_that_will_not_do_is_refused_with_its_cause(monkeypatch, content, cause):
    monkeypatch.setattr(logs, "_MOST_BYTES", 1000)
    with pytest.raises(InputError, match=cause):
        usage_of(content)


def test_remedies_make_the_replay_succeed(usage, editing):
    search_words.add_keyword(editing, "LF_UNEMP_PCT", "dole")
    assert remedies.codes_like(editing, "REF_AREA", "Uplands", "")[0] == ("HIGH", "Highlands")
    remedies.add_spelling(editing, "REF_AREA", "HIGH", "Uplands")
    result = replayed(usage, editing)
    assert (result.succeeded, result.replayed) == (3, 7)
    assert result.result_of(problem_about(usage, "dole")) == (2, 2)
    assert result.result_of(problem_about(usage, "start_period")) == (0, 1)


def test_the_page_gets_the_report_in_the_readers_language(log):
    line = json.loads(log.read_text().splitlines()[0]) | {"time": "2026-03-01T10:00:00", "id": ""}
    usage = usage_of(f"{json.dumps(line)}\n".encode() * 12_000 + b"broken")
    span = reports.span_in_words(usage)
    assert span.startswith("Calls from 2026-03-01 to 2026-03-01 (UTC): 12,000.")
    assert bundled_translator("es").render(span) == (
        "Llamadas del 01/03/2026 al 01/03/2026 (UTC): 12.000. Líneas que no se pudieron leer: 1."
    )


def test_a_tool_that_may_write_is_not_replayed(usage, editing):
    key = editing.draft().keys("tools")[0]
    assert editing.draft().name_of("tools", key) == "search_series"
    editing.apply("Made it write", lambda draft: draft.set(("tools", key, "readOnlyHint"), False))
    assert {call.tool for call in replayed(usage, editing).outcomes} == {"get_observations"}


def test_a_spelling_of_another_place_is_refused(editing):
    with pytest.raises(EditRefused, match="already stands for NORTH"):
        remedies.add_spelling(editing, "REF_AREA", "HIGH", "northern region")


def test_a_strangers_text_enters_as_one_plain_keyword_and_once(editing):
    for _ in range(2):
        search_words.add_keyword(editing, "NA_GDP", f"{HOSTILE};\nmore")
    record = contents_of(editing.workspace, editing.draft()).series["NA_GDP"]
    assert record["keywords"].split("; ")[3:] == [
        "national accounts",
        '<img src=x onerror="document.title=1"> ![x](http://127.0.0.1:9/x) [2J more',
    ]


def test_remedies_follow_a_renamed_tool(usage, editing):
    draft = editing.draft()
    keys = {draft.name_of("tools", key): key for key in draft.keys("tools")}
    type_into(editing, ("tools", keys["search_series"], "name"), "find_series")
    for _ in range(2):
        remedies.add_question(editing, usage.problems(ProblemKind.NO_RESULT)[0])
    added = editing.draft().questions[len(draft.questions) :]
    assert added == [{"question": "dole", "expected": "find_series"}]
    address = remedies.field_to_reword(draft, problem_about(usage, "start_period"))
    described = draft.tool(keys["get_observations"]).inputs["start_period"].raw["description"]
    assert draft.get(address) == described


def test_the_offices_own_words_are_saved_and_removed(editing):
    def best():
        results = series_search.search(editing.workspace, editing.draft(), "dole", 1)["results"]
        return [result["idno"] for result in results]

    before = editing.draft().files
    search_words.edit_thesaurus(editing, lambda rows: [*rows, {"word": "dole", "means": "jobless"}])
    assert best() == ["LF_UNEMP_PCT"]
    search_words.edit_thesaurus(editing, lambda rows: [])
    assert (best(), editing.draft().files) == ([], before)
