import pytest

from tests.support import sample_documents as samples

pytestmark = pytest.mark.thorough


def test_an_officer_loads_documents_sees_their_sections_and_tries_the_search(officer, studio):
    officer.go("Projects")
    officer.click("Start with our documents")
    officer.upload(
        {"name": "survey.docx", "mimeType": "application/zip", "buffer": samples.word()},
        {"name": "scan.pdf", "mimeType": "application/pdf", "buffer": samples.pdf(has_text=False)},
    )
    for text in ("1 document, with 2 sections", "scan.pdf has no text", "goes by keywords"):
        officer.sees(text)
    officer.page.get_by_text("Response", exact=True).click()
    officer.sees("| South | 38.0 | 39.2 |")
    officer.click("Try the tools")
    officer.page.get_by_role("textbox", name="query").fill("households")
    officer.click("Call", exact=True)
    officer.sees(samples.BODY)
    officer.add_source("Add documents")
    officer.click("Remove this document")
    officer.does_not_see("Response")
    officer.click("Undo")
    officer.sees("Response")
