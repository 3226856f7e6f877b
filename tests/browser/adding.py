"""The things that an officer does on the Add figures tab. Each waits for the state it leads to."""

import io

import xlsxwriter
from playwright.sync_api import expect

PLANNING_MS = 60_000


def workbook(name, sheets):
    """An upload with these sheets, each a list of rows."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for tab, rows in sheets.items():
            sheet = book.add_worksheet(tab)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content.getvalue()}


def text_file(name, text, encoding="utf-8"):
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode(encoding)}


class AddFigures:
    """`actions` counts every click and upload."""

    def __init__(self, officer):
        self.officer = officer
        self.page = page = officer.page
        self.actions = 0
        self.grid = page.get_by_role("grid")
        self.sentence = page.locator(".ms-sheet-sentence")
        self.corrections = page.get_by_role("group", name="Correct how the selection is read")
        self.legend = page.get_by_role("group", name="Legend")
        self.cards = page.get_by_role("group", name="Tables and sheets").get_by_role("button")
        self.bar = page.locator(".st-key-load-bar")
        self.load_button = officer.button("Load", exact=True)

    def press(self, target):
        (self.officer.button(target) if isinstance(target, str) else target).click()
        self.actions += 1
        self.officer.settled()

    def start_a_project(self):
        """From the Projects page."""
        self.press("Start with our data")
        self.officer.sees("as you publish them")
        return self

    def upload(self, *files):
        self.page.locator("input[type=file]").set_input_files(files)
        self.actions += 1
        expect(self.load_button).to_be_visible(timeout=PLANNING_MS)
        self.officer.settled()

    def says(self, text):
        """Waits for these words beside Load."""
        expect(self.bar).to_contain_text(text, timeout=PLANNING_MS)
        self.officer.settled()

    def accept_the_proposals(self):
        """Does nothing if there is no question."""
        if self.officer.button("Accept all the proposals").count():
            self.press("Accept all the proposals")
        self.says("Ready to load")

    def load(self):
        self.says("Ready to load")
        self.press(self.load_button)
        return self.loaded()

    def loaded(self):
        """The summary of the load."""
        expect(self.officer.button("Try the tools")).to_be_visible(timeout=PLANNING_MS)
        self.officer.settled()
        return self.page.locator(".ms-note.ms-good").inner_text()

    def cell(self, address):
        return self.grid.locator(f'[data-address="{address}"]')

    def select(self, first, last=None):
        self.cell(first).click()
        if last:
            self.cell(last).click(modifiers=["Shift"])
        expect(self.corrections).to_have_attribute("aria-busy", "false")

    def correct(self, label, typed=None):
        expect(self.corrections).to_have_attribute("aria-busy", "false")
        self.corrections.get_by_role("button", name=label, exact=True).click()
        if typed is not None:
            self.corrections.get_by_role("textbox").fill(typed)
            self.page.keyboard.press("Enter")
        expect(self.corrections).to_have_attribute("aria-busy", "false", timeout=PLANNING_MS)
        self.officer.settled()

    def reads(self, address, sentence):
        self.select(address)
        expect(self.sentence).to_contain_text(sentence)
