"""A trial is run once, and each later reader gets its results in their own language."""

import json

from manifest_server.outbound.hosts import NO_HOSTS
from manifest_studio.i18n import bundled_translator, reading_with
from manifest_studio.review import threads
from manifest_studio.settings import Assistant
from manifest_studio.trial import background, by_hand, mending, records, tallies
from manifest_studio.trial.question_sets import usable_questions
from manifest_studio.trial.results import TrialResult
from manifest_studio.trial.second_reader import asking
from tests.support.scripted_assistant import Says, calls, scripted
from tests.support.scripted_reader import remarking

FRENCH, SPANISH = bundled_translator("fr"), bundled_translator("es")
FIGURES = "get_observations"
REPLIES = {
    "invented": calls(FIGURES, idno="POPULATION"),
    "no period": calls(FIGURES, idno="POP_TOTAL", end_period="idno"),
    "no tool": calls("web_search"),
    "endless": calls(FIGURES, idno="POP_TOTAL"),
    "refused": (401, {"error": "No"}),
}


def with_plain_spaces(text):
    return " ".join(text.split())


def assistant_at(service):
    return Assistant("m", "openai", service.url, "m")


def stored_trial(editing, is_whole=False):
    rows = [{"question": question, "expected": FIGURES} for question in REPLIES]
    editing.apply("Wrote questions", lambda draft: draft.with_questions(rows))
    with scripted(lambda question, _: REPLIES[question]) as service:
        background.start(editing, assistant_at(service), is_whole, NO_HOSTS).join()
    return records.trials(editing)[0]


def test_stored_details_and_their_summary_follow_the_reader(editing):
    results = stored_trial(editing, is_whole=True).results
    assert [SPANISH.render(result.detail) for result in results] == [
        "No figura en los datos: idno «POPULATION».",
        "end_period «idno» no es un período.",
        "Esa herramienta no existe.",
        "",
        "La clave fue rechazada (HTTP 401).",
    ]
    assert results[0].detail == 'The data has no idno "POPULATION".'
    last_line = results[3].transcript[-1].text
    assert SPANISH.render(last_line) == "Se detuvo tras 6 turnos sin respuesta final."
    assert [with_plain_spaces(FRENCH.render(line)) for line in tallies.summary(results)] == [
        "Mauvais outil : 25 % (1 sur 4 ; intervalle à 95 % : de 5 % à 70 %).",
        "1 correcte, 1 avec un mauvais outil, 1 avec des arguments non valides, 1 avec un code "
        "inventé, 1 non exécutée.",
    ]


def test_a_miss_leads_to_the_input_at_fault_whatever_words_its_detail_has(editing):
    result = stored_trial(editing).results[1]
    (address,) = mending.fields_behind(result, editing.draft())
    assert address[3] == "@end_period"
    assert "inputs_at_fault" not in result.as_json()
    as_first_released = TrialResult.from_stored(json.loads(json.dumps(result.as_json())))
    assert mending.fields_behind(as_first_released, editing.draft()) == [address]


def test_a_row_that_cannot_be_graded_and_an_unnamed_assistant_are_worded_for_the_reader(editing):
    rows = [{"question": "¿Llueve?", "expected": "llover"}]
    (fault,) = usable_questions(rows, editing.draft().manifest).faults
    assert SPANISH.render(fault) == "«¿Llueve?» espera llover, que no es una herramienta."
    trial = records.trial(editing, by_hand.record_pasted(editing, " ", "1. none"))
    assert SPANISH.render(trial.title) == "Un asistente de chat, respuesta pegada y no medida"


def test_a_proposal_is_asked_for_in_english_and_signed_in_each_readers_language(editing):
    trial = stored_trial(editing)
    (address,) = mending.fields_behind(trial.results[0], editing.draft())
    with scripted(lambda *_: Says("Better words.")) as service, reading_with(FRENCH):
        mending.propose(editing, trial, address, assistant_at(service))
    assert b"The data has no idno" in service.asked[0].body
    ((comment,),) = [thread.comments for thread in threads.threads(editing)]
    assert SPANISH.render(comment.author) == "m (un modelo)"
    assert SPANISH.render(comment.text).startswith("Propuesta de un modelo, a partir de 1 fallo")


def test_the_second_reader_remarks_in_the_readers_language_and_rewords_in_the_texts(editing):
    with scripted(remarking()) as service, reading_with(FRENCH):
        asking.ask(editing, assistant_at(service))
    task, design = (message["content"] for message in json.loads(service.asked[0].body)["messages"])
    assert "what is wrong, in a sentence or two, in French." in task
    assert "in place of the quote, in the language of that field" in task
    assert "the description of search_series" in design
