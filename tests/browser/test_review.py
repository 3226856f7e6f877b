"""Review and publishing, in two browsers."""

import os
from contextlib import closing

import pytest
from mcp import Client, StdioServerParameters
from playwright.sync_api import expect

from tests.browser.driving import Studio, beside_the_browser
from tests.support import SERVER, STUDIO, changing_manifest, run

WORDING = (
    "Find a published series by its topic. Returns the best matches with identifiers and units. "
    "Use this first when no identifier is known."
)
MARKUP = "<b>bold</b> ![x](http://127.0.0.1:9/x.png) =1+1 --force"


@pytest.mark.thorough
def test_from_an_edit_to_a_fresh_clone_that_serves_it(visit, office, tmp_path):
    settings = (
        f"[review]\nindependent_approval = true\n[repository]\naddress = '{office.bare}'\nfolder "
        "= 'mcp'"
    )
    suggestion = WORDING.replace("topic", "subject")
    with closing(Studio(tmp_path / "workspace", settings=settings).start()) as studio:
        writer = visit(studio.url)
        writer.field("Description").fill(WORDING)
        writer.go("Review")
        expect(writer.button("Approve", exact=True)).to_be_disabled()
        writer.field("Your name").fill("Test writer")
        writer.click("Ask for a review")

        reviewer = visit(writer.page.get_by_test_id("stCode").inner_text().strip())
        reviewer.sees("Waiting for a review")
        reviewer.page.get_by_text("Comment or suggest a wording").first.click()
        reviewer.field("Comment").fill(MARKUP)
        reviewer.settled()
        reviewer.reload()  # an unsent comment is kept
        reviewer.page.get_by_text("Comment or suggest a wording").first.click()
        expect(reviewer.field("Comment")).to_have_value(MARKUP)
        reviewer.page.get_by_role("textbox", name="Suggested wording").fill(suggestion)
        reviewer.field("Your name").fill("<i>Test reviewer</i>")
        reviewer.click("Send")
        expect(reviewer.field("Your name")).to_have_count(0)

        writer.go("Tools")
        writer.sees(MARKUP)
        expect(writer.page.locator("ins")).to_have_text("subject")
        expect(writer.page.get_by_test_id("stMain").locator("b, i, img")).to_have_count(0)
        writer.click("Accept this wording")
        expect(writer.field("Description")).to_have_value(suggestion)
        reviewer.sees("1 resolved")
        reviewer.catch_up()
        reviewer.click("Approve", exact=True)
        reviewer.sees("Approved by <i>Test reviewer</i>")

        writer.retype("Title", "Find a series")
        writer.go("Publish")
        expect(writer.button("Publish", exact=True)).to_be_disabled()
        reviewer.sees("The approval has lapsed")
        reviewer.catch_up()
        reviewer.click("Approve", exact=True)
        writer.catch_up()
        writer.page.get_by_text("Put the runnable server in the repository too").click()
        writer.click("Publish", exact=True)
        writer.sees("Version 1.0.0 is published")

    clone = tmp_path / "fresh"
    run("git", "clone", "--branch", "manifest-statistics-example-1.0.0", office.bare, clone)
    assert "0 errors, 0 warnings" in run(*STUDIO, "check", clone / "mcp")

    async def listed():
        # Started in the clone, it is the clone's own runtime that is found first.
        server = StdioServerParameters(
            command=SERVER[0], args=[*SERVER[1:], "."], cwd=clone / "mcp", env=dict(os.environ)
        )
        async with Client(server) as client:
            return (await client.list_tools()).tools[0]

    tool = beside_the_browser(listed())
    assert (tool.title, tool.description) == ("Find a series", suggestion)


def test_alone_an_officer_chooses_a_repository_publishes_and_settles_a_conflict(
    officer, studio, office
):
    officer.go("Publish")
    officer.page.get_by_text("Choose a repository").click()
    officer.field("Repository address").fill(str(office.bare))
    officer.click("Use this repository")
    officer.click("Approve and publish")
    officer.sees("Give your name first")
    officer.field("Your name").fill("Test officer")
    officer.click("Approve and publish")
    officer.sees("It is on the branch manifest-statistics-example-1.0.0")

    office.merge("manifest-statistics-example-1.0.0")
    with changing_manifest(office.clone / "statistics-example") as manifest:
        manifest["tools"][0]["title"] = "The developer's"
    office.push()
    officer.go("Tools")
    officer.retype("Title", "The officer's")
    officer.go("Publish")
    officer.click("Bring in the repository's edits")
    officer.sees("Both the draft and the repository changed the title of search_series")
    officer.click("Take the repository's")
    assert studio.stored().tools[0].text("title") == "The developer's"

    officer.go("Projects")
    officer.field("Repository address").fill(str(office.bare))
    officer.click("Look for projects")
    officer.click("Open statistics-example")
    expect(officer.field("Title")).to_have_value("The developer's")


@pytest.mark.thorough
def test_a_meeting_takes_decisions_and_history_restores(officer, studio):
    officer.retype("Title", "A slip")
    officer.go("Review")
    officer.tab("Meeting")
    officer.click("Next")
    expect(officer.page.get_by_role("heading", name="get_series_metadata")).to_be_visible()
    officer.field("For the minutes").fill("Mention the base year")
    officer.field("Your name").fill("Test chair")
    officer.click("To be changed")
    expect(officer.field("For the minutes")).to_have_value("")
    for name in ("Minutes to print", "Minutes as Markdown"):
        text = officer.download(name).path().read_text(encoding="utf-8")
        assert "To be changed, noted by Test chair: Mention the base year" in text
    officer.tab("History")
    officer.click("Show: Changed the title")
    expect(officer.page.locator("ins").last).to_have_text("A slip")
    officer.click("Restore this")
    officer.sees("Restored the title of search_series")
    assert studio.stored().tools[0].text("title") == "Search the series"


@pytest.mark.thorough
def test_what_is_reviewed_in_french_is_read_in_spanish(studio, visit):
    writer = visit(studio.url, locale="fr-FR")
    writer.field("Description").fill(WORDING)
    writer.go("Relecture")
    writer.page.get_by_text("Commenter ou proposer une formulation").first.click()
    writer.field("Commentaire").fill("Est-ce {clair} ?")
    writer.field("Votre nom").fill("Test writer")
    writer.click("Envoyer")
    writer.click("Approuver", exact=True)
    writer.sees("Approuvé par Test writer.")
    writer.tab("Réunion")
    writer.click("Validé")
    writer.go("Publier")
    writer.click("Publier", exact=True)
    writer.sees("La version 1.0.0 est publiée.")

    reader = visit(studio.url, locale="es-ES")
    reader.go("Revisión")
    reader.tab("Historial")
    reader.sees("Se modificó «Descripción» en search_series")
    reader.tab("Reunión")
    minutes = reader.download("Markdown").path().read_text("utf-8")
    for piece in ("Aprobado por Test writer.", "Acordado, anotado por", "Est-ce {clair} ?"):
        assert piece in minutes
    assert studio.changes() == ["Changed the description of search_series"]
