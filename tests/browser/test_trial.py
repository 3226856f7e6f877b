"""A trial, an edit and a second trial; and the two ways without an assistant."""

import re
import threading

import pytest
from playwright.sync_api import expect

from tests.support.scripted_assistant import Says, calls, scripted

pytestmark = pytest.mark.thorough

QUESTIONS = "question,expected\nHow wet was May?,search_series\nWhich regions?,list_code_values\n"


def use_two_questions(officer, tmp_path):
    (file := tmp_path / "ours.csv").write_text(QUESTIONS)
    officer.go("Try")
    officer.tab("Questions")
    officer.upload(file)
    officer.click("Replace ours with them")


def test_a_trial_outlives_a_reload_and_shows_what_an_edit_did(officer, tmp_path):
    released = threading.Event()

    def script(question, body):
        released.wait(60)
        if "tools" not in body:
            return Says("A model's words.")
        if "region" in question or "weather" not in str(body["tools"]):
            return calls("list_code_values", codelist="REF_AREA")
        return calls("search_series", query="rain")

    use_two_questions(officer, tmp_path)
    with scripted(script) as service:
        officer.tab("Trial")
        officer.sees("No assistant is set up")
        officer.field("Its address").fill(service.url)
        officer.field("The model").fill("small")
        officer.page.get_by_label("The key, if it needs one").fill("s3cret")
        officer.click("Add it")
        officer.sees(f"to {service.url}: about")
        assert (service.asked, "s3cret" in officer.page.content()) == ([], False)
        officer.click("Start a trial")
        officer.reload()
        officer.tab("Trial")
        expect(officer.button("Stop")).to_be_visible()
        released.set()
        officer.sees("Wrong tool: 50% (1 of 2")
        officer.click("See the results")
        officer.click("Ask the assistant")
        officer.sees("small (a model)")
        officer.go("Try")
        officer.tab("Results")
        officer.page.locator(".ms-table").get_by_role("button", name="search_series").click()
        expect(officer.field("Description")).to_be_focused()
        officer.page.keyboard.type("Also for the weather. ")
        officer.go("Try")
        officer.tab("Results")
        officer.sees("Out of date")
        officer.tab("Trial")
        officer.click("Start a trial")
        officer.sees("Wrong tool: 0% (0 of 2")
        officer.click("See the results")
    officer.sees("1 became right and 0 stopped being right. That is within chance")
    row = officer.page.locator(".ms-table tbody tr").first
    expect(row.locator("td")).to_contain_text(["How wet was May?", "Wrong tool", "Right"])


def test_a_colleague_and_a_chat_assistant_are_recorded_as_what_they_are(officer, tmp_path):
    use_two_questions(officer, tmp_path)
    officer.tab("Without an assistant")
    officer.field("The colleague's name").fill("Reader")
    officer.click("Start the blind trial")
    officer.does_not_see("Expected")
    for _ in range(2):
        officer.page.locator(".st-key-aside").get_by_role("button", name="search_series").click()
        officer.settled()
    officer.click("See the results")
    officer.sees("Reader, a person")
    officer.sees("Wrong tool: 50%")
    officer.tab("Without an assistant")
    officer.field("Its answer").fill("1. none\n2. none")
    officer.click("Record the answer")
    officer.sees("A chat assistant, pasted and not measured")
    officer.sees("2 no call")


def test_a_call_and_a_result_outlast_a_change_of_language(officer, tmp_path):
    use_two_questions(officer, tmp_path)
    for answer in ("1. none\n2. none", "1. search_series\n2. search_series"):
        officer.tab("Without an assistant")
        officer.field("Its answer").fill(answer)
        officer.click("Record the answer")
    officer.pick("Language", "Français")
    officer.sees("Un assistant conversationnel, réponse collée et non mesurée")
    officer.sees("Nouvelles réussites")
    expect(officer.page.get_by_role("combobox", name="Comparé à")).to_have_value(
        re.compile("^Essai 1")
    )

    officer.tab("Appeler un outil")
    officer.pick("Outil", "get_observations")
    officer.pick("sex", "Female")
    area = officer.page.get_by_test_id("stSelectbox").filter(has_text="ref_area")
    area.get_by_role("button", name=re.compile("Clear|Effacer")).click()
    officer.pick("Langue", "Español")
    officer.click("Llamar", exact=True)
    officer.unfold("Lo que recibe el modelo")
    officer.sees(
        'get_observations({"idno":"LF_UNEMP_PCT","start_period":"2025-Q1","end_period":"2025-Q2",'
        '"sex":"F"})'
    )
