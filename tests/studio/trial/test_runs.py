"""Both SDKs against scripted endpoints, through the command and in the background."""

import csv
import json
import threading

import pytest

from manifest_server import read_project
from manifest_server.outbound.hosts import NO_HOSTS
from manifest_studio.cli import main
from manifest_studio.design.preview.apis import preview
from manifest_studio.people import NotAllowed, Role
from manifest_studio.publishing.readiness import maturity, readiness
from manifest_studio.review import threads
from manifest_studio.review.approvals import Review
from manifest_studio.settings import Assistant, Settings, read_settings
from manifest_studio.trial import assistants, background, mending, own_assistants, records
from tests.support import acting_as, example_manifest, type_into
from tests.support.loopback import serving
from tests.support.scripted_assistant import Says, calls, scripted

SEARCH = calls("search_series", query="rain")
DESCRIPTION = ("tools", "@search_series", "description")
both_apis = pytest.mark.parametrize("api", ["openai", "anthropic"])


@pytest.fixture(autouse=True)
def _no_waiting_and_no_real_key(monkeypatch):
    monkeypatch.setattr(assistants, "RETRIES", 0)
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def trial(example, capsys):
    def run(rows, script, *options, status=0):
        with (example / "questions.csv").open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([["question", "expected", "arguments", "figure"], *rows])
        with scripted(script) as service:
            found = main(
                [
                    "trial",
                    str(example),
                    "--endpoint",
                    service.url,
                    "--model",
                    "m",
                    "--format",
                    "json",
                    *options,
                ]
            )
        printed = capsys.readouterr()
        assert found == status, printed
        return json.loads(printed.out or "{}") | {
            "asked": service.asked,
            "printed": "".join(printed),
        }

    return run


@both_apis
def test_every_verdict(trial, api, example):
    figures = "get_observations"
    cases = [
        ("right", "search_series|list_code_values", "", SEARCH),
        ("right", "none", "", Says("I cannot help with that.")),
        ("right", figures, "idno=pop_total", calls(figures, idno="POP_TOTAL", sex=None, age="_T")),
        ("right", "search_series", "", Says("Two.", (*SEARCH.calls, (figures, {"idno": "X"})))),
        (
            "wrong_tool",
            "search_series",
            "",
            Says("Two.", ((figures, {"idno": "X"}), *SEARCH.calls)),
        ),
        ("wrong_tool", "none", "", SEARCH),
        ("wrong_tool", "search_series", "", calls("web_search", query="x")),
        ("no_call", "search_series", "", Says("It is 5%.")),
        ("invalid_arguments", "search_series", "", Says(calls=(("search_series", '{"query": '),))),
        ("invalid_arguments", "search_series", "", Says(calls=(("search_series", "[1]"),))),
        ("invalid_arguments", "search_series", "", calls("search_series", words="x")),
        ("invalid_arguments", "search_series", "", calls("search_series", query="x", limit=99)),
        (
            "invalid_arguments",
            figures,
            "",
            calls(figures, idno="POP_TOTAL", end_period="last year"),
        ),
        ("invalid_arguments", figures, "idno=NA_GDP", calls(figures, idno="POP_TOTAL")),
        ("invented_code", figures, "", calls(figures, idno="POPULATION")),
        ("invented_code", figures, "", calls(figures, idno="POP_TOTAL", ref_area="Northern")),
        ("invented_code", "list_code_values", "", calls("list_code_values", codelist="REGIONS")),
        ("not_run", "search_series", "", (429, {"error": {"message": "Slow down"}})),
        ("not_run", "none", "", (500, {"error": {"message": "Broken"}})),
        ("not_run", "none", "", "<html>A proxy's page</html>"),
        ("not_run", "none", "", {"choices": []}),
        ("not_run", "none", "", Says("Let me think", is_cut=True)),
    ]
    rows = [
        [f"Q{index}", expected, arguments]
        for index, (_, expected, arguments, _) in enumerate(cases)
    ]
    found = trial(rows, lambda question, _: cases[int(question[1:])][3], "--api", api)
    assert [result["verdict"] for result in found["results"]] == [case[0] for case in cases]
    assert [result["picked"] for result in found["results"][:2]] == ["search_series", None]
    assert (found["totals"]["not_run"], found["totals"]["wrong_tool_rate"]) == (5, round(3 / 17, 4))
    sent = json.loads(found["asked"][0].body)
    assert sent["tools"] == preview(read_project(example), api).request["tools"]
    assert (
        sent.get("system", sent["messages"][0]["content"])
        == example_manifest()["resources"][0]["text"]
    )
    assert not sent.get("stream")


@both_apis
def test_a_time_out_is_not_run_and_the_next_question_is_asked(trial, api, monkeypatch):
    monkeypatch.setattr(assistants, "TIMEOUT_SECONDS", 2)
    released = threading.Event()
    rows = [["slow", "none"], ["quick", "none"]]
    found = trial(
        rows, lambda question, _: Says(str(question == "slow" and released.wait(20))), "--api", api
    )
    released.set()
    assert [
        (result["verdict"], "timed out" in result["detail"]) for result in found["results"]
    ] == [
        ("not_run", True),
        ("right", False),
    ]


@both_apis
def test_a_key_goes_to_its_endpoint_alone_and_a_refusal_ends_the_asking(trial, api, monkeypatch):
    monkeypatch.setenv(f"{api.upper()}_API_KEY", "s3cret")
    rows = [["a", "none"], ["b", "none"]]
    found = trial(rows, lambda *_: (401, {"error": "Wrong key s3cret"}), "--api", api, status=2)
    (asked,) = found["asked"]
    assert "s3cret" in str(asked.headers)
    assert {result["detail"] for result in found["results"]} == {"The key was refused (HTTP 401)."}
    assert (
        "s3cret"
        not in trial(rows, lambda *_: (400, {"error": "s3cret"}), "--api", api, status=2)["printed"]
    )
    with serving(lambda _: {}) as other:
        trial(rows, lambda *_: (307, "", {"Location": other.url}), "--api", api, status=2)
    assert other.asked == []


@both_apis
def test_a_whole_conversation_is_graded_on_the_real_servers_answers(trial, api):
    answers = {
        "cited": "Il était de 6,1 % (Statistics Marenia).",
        "bare": "It was 6.1.",
        "rounded": "About 6, or 16.1.",
    }

    def script(question, body):
        heard = json.dumps(body["messages"])
        if question == "endless" or "idno: LF_UNEMP_PCT" not in heard:
            return calls("search_series", query="unemployment")
        if "2025-Q2: 6.1" not in heard:
            return Says(calls=(("get_observations", {"idno": "LF_UNEMP_PCT"}), ("absent", {})))
        return Says(answers[question])

    rows = [[question, "search_series", "", "6.1"] for question in (*answers, "endless")]
    results = trial(rows, script, "--api", api, "--conversation")["results"]
    assert [(result["figure_given"], result["source_given"]) for result in results] == [
        (True, True),
        (True, False),
        (False, False),
        (False, False),
    ]
    assert [who for who, _ in results[0]["transcript"]] == [
        "call",
        "server",
        "call",
        "call",
        "server",
        "server",
        "assistant",
    ]
    assert results[3]["transcript"][-1] == ["studio", "Stopped after 6 replies with no answer."]


def test_the_threshold_fails_a_pipeline_and_is_never_passed_by_default(trial):
    rows = [["a", "none"], ["b", "search_series"]]
    trial(rows, lambda *_: SEARCH, "--threshold", "0.5")
    trial(rows, lambda *_: SEARCH, "--threshold", "0.4", status=1)
    trial(
        rows,
        lambda question, _: SEARCH if question == "b" else (500, ""),
        "--threshold",
        "0.5",
        status=2,
    )
    found = trial([["a", "find_series"]], lambda *_: SEARCH, status=2)
    assert ("expects find_series, which is not a tool" in found["printed"], found["asked"]) == (
        True,
        [],
    )


def assistant(service, api="openai", model="m"):
    return Assistant(model, api, service.url, model)


@both_apis
def test_a_run_is_stopped_in_the_middle_of_a_reply_and_resumed_on_the_same_design(editing, api):
    waiting, released = threading.Event(), threading.Event()

    def script(*_):
        if len(service.asked) == 3:
            waiting.set()
            released.wait(60)
        return SEARCH

    with scripted(script) as service:
        thread = background.start(editing, assistant(service, api), False, NO_HOSTS)
        assert waiting.wait(60)
        (trial,) = records.trials(editing)
        assert (trial.is_running, len(trial.results)) == (True, 2)
        background.stop(editing, trial.id)
        thread.join(30)
        assert (thread.is_alive(), records.trial(editing, trial.id).note) == (
            False,
            "It was stopped.",
        )
        released.set()
        type_into(editing, DESCRIPTION, "Changed meanwhile.")
        background.resume(editing, trial.id, assistant(service, api), NO_HOSTS).join()
    trial = records.trial(editing, trial.id)
    assert (trial.is_complete, len(service.asked)) == (True, trial.questions + 1)
    assert b"Changed meanwhile" not in service.asked[-1].body
    assert trial.design != records.design_of(editing.draft())


def test_two_assistants_complete_the_readiness_until_the_design_changes(editing):
    def state():
        review = Review.now(editing, Settings())
        return readiness(review).trial.met, maturity(review, readiness(review)).reached

    with scripted(lambda *_: SEARCH) as service:
        for model in ("one", "one", "two"):
            assert state() == (None, "Foundational")
            background.start(editing, assistant(service, model=model), False, NO_HOSTS).join()
        with pytest.raises(NotAllowed):
            background.start(
                acting_as(editing, "Viewer", Role.VIEWER), assistant(service), False, NO_HOSTS
            )
    type_into(editing, ("server", "version"), "2.0.0")
    assert state() == (True, "AI-ready")
    type_into(editing, ("tools", "@search_series", "title"), "Other")
    assert state() == (None, "Foundational")


def test_a_proposal_arrives_as_a_models_suggestion_and_changes_nothing(editing):
    with scripted(lambda _, body: SEARCH if "tools" in body else Says("Better words.")) as service:
        background.start(editing, assistant(service), False, NO_HOSTS).join()
        before, (trial,) = editing.draft().fingerprint, records.trials(editing)
        assert next(iter(mending.misses_by_field(editing, trial))) == DESCRIPTION
        mending.propose(editing, trial, DESCRIPTION, assistant(service))
    assert b"Will it rain tomorrow?" in service.asked[-1].body
    ((comment,),) = [thread.comments for thread in threads.threads(editing)]
    assert (comment.author, comment.suggestion) == ("m (a model)", "Better words.")
    assert editing.draft().fingerprint == before


def test_a_key_is_never_stored_and_a_shared_studio_has_only_the_operators_assistants(
    editing, monkeypatch
):
    workspace = editing.workspace
    with scripted(lambda *_: Says("Your key is s3cret.")) as service:
        own_assistants.keep(
            workspace, Settings(), Assistant.checked("m", "openai", service.url, "m", " s3cret\n")
        )
        background.start(
            editing, own_assistants.assistants(workspace, Settings())["m"], False, NO_HOSTS
        ).join()
    assert service.asked[0].headers["authorization"] == "Bearer s3cret"
    assert not any(
        b"s3cret" in file.read_bytes() for file in workspace.folder.rglob("*") if file.is_file()
    )
    monkeypatch.setenv("OUR_KEY", "other")
    text = (
        '[assistants.Ours]\nendpoint = "https://llm.example/v1"\nmodel = "x"\nkey_variable = '
        '"OUR_KEY"'
    )
    (workspace.folder / "settings.toml").write_text(text)
    shared = read_settings(workspace.folder, on_loopback=False)
    assert {
        name: assistant.key
        for name, assistant in own_assistants.assistants(workspace, shared).items()
    } == {"Ours": "other"}
    with pytest.raises(NotAllowed):
        own_assistants.keep(workspace, shared, assistant(service))
