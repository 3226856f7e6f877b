"""The forms, as an officer uses them."""

import json

import pytest
import yaml
from playwright.sync_api import expect

from tests.support import example_manifest

WORDING = (
    "Find a published series by its topic. Returns the best matches with identifiers and units. "
    "Use this first when no identifier is known."
)


def test_the_check_follows_typing_without_leaving_the_field(officer, studio):
    officer.retype("Description", "Finds series.")
    officer.sees("The description is too short: it has 2 words")
    officer.retype("Description", WORDING)
    officer.sees("Nothing to mend here")
    officer.sees("23 words")
    officer.settled()  # the words are all there before the full stop is sent
    expect(officer.field("Description")).to_be_focused()
    assert studio.stored().tools[0].description == WORDING
    assert [
        url for url in officer.requests if not url.startswith((studio.url, "data:", "blob:"))
    ] == []


@pytest.mark.thorough
def test_no_character_is_lost_when_saves_come_in_the_middle_of_typing(officer, studio):
    field = officer.field("Description")
    field.fill("")
    for index, word in enumerate(WORDING.split(" ")):
        field.press_sequentially(f" {word}" if index else word, delay=25)
        officer.has_sent()  # so that the next word meets the reply
    officer.settled()
    expect(field).to_have_value(WORDING)
    assert studio.stored().tools[0].description == WORDING


def test_three_edits_in_a_row_all_hold(officer):
    officer.open("get_observations")
    texts = {"idno": "one", "ref_area": "two", "start_period": "three"}
    for name, text in texts.items():
        officer.retype(officer.input_description(name), text)
    officer.go("Publish")
    inputs = json.loads(officer.download("as JSON").path().read_bytes())["tools"][2]["inputs"]
    assert {name: inputs[name]["description"] for name in texts} == texts


def test_text_survives_its_field_being_hidden(officer):
    officer.retype("Description", "Draft wording")
    officer.open("get_observations")
    expect(officer.field("Description")).to_have_value(
        example_manifest()["tools"][2]["description"]
    )
    officer.go("Preview")
    officer.sees("Draft wording")
    officer.open("search_series")
    expect(officer.field("Description")).to_have_value("Draft wording")


def test_the_form_follows_a_removal_and_an_opened_file(officer, studio, tmp_path):
    second = example_manifest()["tools"][1]
    officer.click("Remove")
    expect(officer.field("Name")).to_have_value(second["name"])
    expect(officer.field("Description")).to_have_value(second["description"])
    births = {
        "server": "s",
        "version": "1",
        "tools": [{"name": "get_births", "description": "Births."}],
    }
    (tmp_path / "births.yaml").write_text(yaml.safe_dump(births))
    officer.go("Projects")
    officer.upload(tmp_path / "births.yaml")
    officer.click("Open in this project")
    expect(officer.field("Name")).to_have_value("get_births")
    expect(officer.field("Description")).to_have_value("Births.")
    assert studio.stored().raw == births
    officer.click("Undo")
    officer.click("Undo")
    assert studio.stored().raw == example_manifest()


def test_a_broken_file_is_explained_and_changes_nothing(officer, studio, tmp_path):
    (tmp_path / "broken.json").write_text('{\n  "server": "s",\n}')
    officer.go("Projects")
    officer.upload(tmp_path / "broken.json")
    officer.click("Open in this project")
    officer.sees("broken.json cannot be read at line 2, column 16: the last item has a comma")
    assert studio.stored().raw == example_manifest()


@pytest.mark.thorough
def test_a_download_has_the_last_key_press(officer):
    for number in range(1, 5):
        officer.open("Name and version")
        officer.retype("Version", f"1.{number}.0")
        officer.link("Publish").click()
        assert (
            yaml.safe_load(officer.download("as YAML").path().read_bytes())["version"]
            == f"1.{number}.0"
        )


def test_leaving_the_page_while_a_save_is_slow_loses_nothing(officer, studio):
    with studio.locked():
        officer.retype("Title", "Slow")
        officer.has_sent()
        officer.retype("Description", "Typed while the first save waits")
        officer.link("Preview").click()
    officer.sees("Estimated tokens")
    tool = studio.stored().tools[0]
    assert (tool.text("title"), tool.description) == ("Slow", "Typed while the first save waits")


@pytest.mark.thorough
def test_the_draft_survives_a_reload_and_a_killed_process(officer, studio):
    for name in ("get_births", "get_deaths"):
        officer.open("Add a tool")
        expect(officer.field("Name")).to_be_focused()
        officer.retype("Name", name)
        officer.retype("Description", f"All about {name}")
        officer.sees("it has 3 words")
    officer.settled()
    officer.reload()
    expect(officer.field("Description")).to_have_value("All about get_deaths")
    studio.kill()
    studio.start()
    officer.reload()
    officer.open("get_births")
    expect(officer.field("Description")).to_have_value("All about get_births")
    officer.click("Undo")
    assert studio.stored().tools[-1].description == ""


def test_a_new_list_input_holds_text_and_its_example_is_a_form(officer, studio):
    officer.click("Add an input")
    expect(officer.field("Input name")).to_be_focused()
    officer.retype("Input name", "areas")
    officer.pick("Type", "list")
    officer.tab("Example call")
    officer.retype(officer.input_description("areas"), "NO\n010")
    officer.settled()
    tool = studio.stored().tools[0]
    assert tool.inputs["areas"].raw["items"] == {"type": "string"}
    assert tool.example["areas"] == ["NO", "010"]


def test_fields_that_leave_and_come_back_write_nothing_by_themselves(officer, studio):
    officer.unfold("Name, type and limits", 1)
    for highest in ("600", "850"):
        officer.retype("Highest", highest)
        officer.pick("Type", "text")
        officer.click("Undo")
        expect(officer.field("Highest")).to_have_value(highest)
        officer.does_not_see("A colleague")
        assert studio.stored().tools[0].inputs["limit"].raw["default"] == 5


def test_a_rename_typed_slowly_is_followed_and_undone_as_one(officer, studio):
    officer.retype("Name", "f")
    for piece in ("ind", "_", "indicators"):
        officer.settled()
        officer.field("Name").press_sequentially(piece)
    officer.settled()
    officer.open("get_series_metadata")
    expect(officer.input_description("idno")).to_have_value(
        "The identifier of the series, exactly as find_indicators gave it."
    )
    officer.retype("Name", "get_observations")
    officer.sees('Another tool already goes by "get_observations"')
    expect(officer.field("Name")).to_have_value("get_observations")
    while officer.button("Undo").is_enabled():
        officer.click("Undo")
    assert studio.stored().raw == example_manifest()


def test_a_finding_leads_to_its_field_and_is_fixed_or_accepted(officer, studio):
    officer.open("get_observations")
    officer.tab("Outputs")
    officer.page.get_by_role("button", name="Remove citation").click()
    officer.sees("Figures would travel without their source")
    officer.click("Add it")
    assert "citation" in studio.stored().tools[2].outputs
    officer.click("Undo")
    assert "citation" not in studio.stored().tools[2].outputs
    officer.click("Redo")

    officer.tab("Inputs")
    officer.retype(officer.input_description("sex"), "A code. TODO")
    officer.open("search_series")
    officer.click("Next: warning")
    expect(officer.input_description("sex")).to_be_focused()
    officer.click("Accept")
    officer.field("Why is it right as it is?").fill("It is a real code")
    officer.click("Accept the warning")
    officer.sees("0 warnings")
    officer.sees("Reason: It is a real code")
    officer.input_description("sex").press_sequentially("!")
    officer.sees("1 warning")


@pytest.mark.thorough
def test_the_other_forms_write_what_was_chosen(officer, studio):
    officer.open("get_observations")
    officer.tab("Answered by")
    officer.pick("sex", "Nothing yet")
    officer.sees('The input "sex" would be ignored')
    officer.pick("sex", "The breakdown SEX")
    officer.sees("Every input and output is matched")
    officer.click("Up", exact=True)
    officer.open("stats://codelists")
    officer.pick("Answered by", "The text below")
    officer.retype("Text", "Ask us")
    officer.open("latest_figure")
    officer.retype("Text", "Figures for {place}")
    officer.page.get_by_role("textbox", name="place").fill("A region")
    officer.settled()
    manifest = studio.stored()
    assert manifest.tools[1].name == "get_observations"
    assert manifest.resources[1].content == "Ask us"
    assert manifest.prompts[0].arguments == [
        {"name": "place", "required": True, "description": "A region"}
    ]


@pytest.mark.thorough
def test_markup_in_names_and_texts_stays_text(officer, studio):
    markup = "![x](http://127.0.0.1:9/x.png) <b>bold</b> `` www.example.org :red[x]"
    officer.click("Add an input")
    for label in ("Input name", "Name", "Title", "Description"):
        officer.retype(label, markup)
    officer.settled()
    for step in ("Example call", "Answered by", "Preview", "Publish"):
        (officer.go if step.startswith("P") else officer.tab)(step)
        main = officer.page.get_by_test_id("stMain")
        expect(main).to_contain_text("<b>bold</b>")
        expect(main.locator("img, b, a[href*=example]")).to_have_count(0)
    assert not [url for url in officer.requests if ":9/" in url]


def test_an_empty_project_offers_the_next_step_and_cannot_be_exported(officer):
    officer.go("Projects")
    officer.click("Start empty")
    officer.click("Add the first tool")
    officer.go("Publish")
    officer.sees("Nothing answers this tool")
    expect(officer.button("Download the server")).to_be_disabled()
    draft = officer.download("Draft as JSON")
    assert draft.suggested_filename == "tool_manifest.draft.json"
    assert json.loads(draft.path().read_bytes())["draft"] is True
    officer.go("Projects")
    officer.click("Open")
    expect(officer.field("Name")).to_have_value("search_series")


def test_the_preview_marks_where_a_client_cuts_and_downloads_each_api(officer, studio):
    text = "Long. " * 350 + "Always cite the release date."
    officer.field("Description").fill(text)
    officer.go("Preview")
    expect(officer.page.locator("del")).to_contain_text("Always cite the release date.")
    assert studio.stored().tools[0].description == text
    officer.page.get_by_role("radio", name="OpenAI chat").click()
    officer.sees("This model never receives titles")
    officer.page.get_by_text("Strict mode").click()
    officer.sees("Changed to fit")
    tools = json.loads(officer.download("Download this list").path().read_bytes())["tools"]
    assert [tool["function"]["strict"] for tool in tools] == [True] * 4
