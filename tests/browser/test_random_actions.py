"""Two people act at random on one tool, on slow computers and a slow network.

MANIFEST_STUDIO_ACTIONS and MANIFEST_STUDIO_SEED give a longer run, or another one.
"""

import os
import random
import re
from contextlib import closing
from itertools import groupby

import pytest
from playwright.sync_api import expect

from manifest_studio.ui.web.guard import BROWSER_COOKIE
from manifest_studio.workspace import Workspace
from tests.browser.relay import Relay

pytestmark = pytest.mark.thorough

ACTIONS = int(os.environ.get("MANIFEST_STUDIO_ACTIONS", 40))
SEED = int(os.environ.get("MANIFEST_STUDIO_SEED", 1))
TOOL = ("tools", "@search_series")
ADDED, MOST_ADDED = ("Added an input to TOOL", None), 8
FIELDS = {
    "Changed the name of TOOL": ("^Name$", ("name",)),
    "Changed the title of TOOL": ("^Title$", ("title",)),
    "Changed the description of TOOL": ("^Description$", ("description",)),
    "Changed the description of the input query in TOOL": (
        r"^\W*query\b",
        ("inputs", "@query", "schema", "description"),
    ),
}


class Player:
    """Waits only for what a person would wait for, and notes what the history should hold."""

    def __init__(self, officer, chance, fields, breakdown):
        self.officer, self.chance, self.fields, self.breakdown = officer, chance, fields, breakdown
        self.place = "Tools"
        self.is_offered = True
        self.can_undo = False
        self.actions = 0
        self.expected = []
        self.comments = []
        self.devtools = officer.page.context.new_cdp_session(officer.page)

    def press(self, target):
        self.actions += 1
        if self.chance.random() < 0.4:
            target.dblclick(delay=30)
        else:
            target.click()

    def go(self, page):
        if page != self.place:
            self.press(self.officer.link(page))
            expect(self.officer.link(page)).to_have_attribute("aria-current", "page")
            self.place = page

    def did(self, label, text=None, can_undo=True):
        self.expected.append((label, text))
        self.can_undo = can_undo

    def last(self):
        return self.expected[-1][0] if self.expected else None

    def change_page(self):
        self.go(self.chance.choice(["Tools", "Data", "Preview", "Try", "Review", "Projects"]))

    def type(self):
        self.go("Tools")
        # Typing on in one field is one change, so the same field never comes twice running.
        label = self.chance.choice([label for label in self.fields if label != self.last()])
        text = f"search_{self.chance.randrange(10**6)}"
        text = text if "name" in label else f"Some {text[7:]} words"
        field = self.officer.page.get_by_role("textbox", name=re.compile(FIELDS[label][0]))
        field.fill(text[:-2])
        self.officer.page.keyboard.type(text[-2:], delay=self.chance.choice([0, 0, 0, 150]))
        self.actions += 1
        if "name" in label:
            self.officer.page.keyboard.press(self.chance.choice(["Enter", "Tab"]))
        self.did(label, text)

    def add_input(self):
        self.go("Tools")
        self.press(self.officer.button("Add an input"))
        self.did(*ADDED)
        self.officer.settled()

    def undo(self):
        if not self.can_undo:
            return self.type()
        undone = self.last()
        self.press(self.officer.button("Undo"))
        self.did(f"Undid: {undone}", can_undo=False)
        self.officer.settled()
        if self.chance.random() < 0.3:
            self.press(self.officer.button("Redo"))
            self.did(f"Redid: {undone}", can_undo=False)
            self.officer.settled()
        return None

    def tick_breakdown(self):
        self.go("Data")
        self.officer.open_table(section="Breakdowns")
        self.officer.page.get_by_text(re.compile(rf"Offer\W+{self.breakdown}\W+as an")).click()
        self.actions += 1
        self.is_offered = not self.is_offered
        verb = "Offered" if self.is_offered else "Withdrew"
        self.did(f"{verb} {self.breakdown} as an input", can_undo=False)

    def comment(self):
        self.go("Tools")
        self.officer.page.get_by_text("Comment or suggest a wording").click()
        self.comments.append(f"Remark {self.chance.randrange(10**6)}")
        self.officer.field("Comment").fill(self.comments[-1])
        if len(self.comments) == 1:
            self.officer.field("Your name").fill(self.breakdown)
        self.press(self.officer.button("Send", exact=True))
        expect(self.officer.field("Comment")).to_be_hidden()

    def throttle(self, rate):
        self.devtools.send("Emulation.setCPUThrottlingRate", {"rate": rate})

    def act(self):
        # In bursts, because Chromium keeps a core busy for as long as it throttles a page.
        self.throttle(self.chance.choice([1, 1, 1, 1, 3]))
        weights = {
            self.type: 12,
            self.change_page: 2,
            self.undo: 6,
            self.tick_breakdown: 1,
            self.comment: 1,
            # Only one adds inputs, or an undone one could not be redone under its name.
            self.add_input: self.breakdown == "SEX" and self.expected.count(ADDED) < MOST_ADDED,
        }
        self.chance.choices(list(weights), list(weights.values()))[0]()

    def history(self, workspace):
        cookies = {
            cookie["name"]: cookie["value"] for cookie in self.officer.page.context.cookies()
        }
        query = "SELECT label, after FROM changes WHERE browser = ? ORDER BY id"
        rows = workspace.database.rows(query, f"browser:{cookies[BROWSER_COOKIE]}")
        changes = [(re.sub(r"search_\w+", "TOOL", label), after) for label, after in rows]
        found = []
        for label, run in groupby(changes, key=lambda change: change[0]):
            revisions = [after for _, after in run]
            if label in FIELDS:  # the colleague's changes may have split it
                found.append((label, workspace.draft(revisions[-1]).get(TOOL + FIELDS[label][1])))
            else:
                found += [(label, None)] * len(revisions)
        return found


def test_the_history_holds_exactly_the_actions_made(studio, visit):
    chance, labels = random.Random(SEED), list(FIELDS)
    with Relay(studio.port, SEED) as relay:
        players = [
            Player(visit(relay.url), chance, labels[:2], "SEX"),
            Player(visit(relay.url), chance, labels[2:], "AGE"),
        ]
        relay.longest_delay = 0.12
        while sum(player.actions for player in players) < ACTIONS:
            acting, other = chance.sample(players, 2)
            other.throttle(1)
            acting.act()
        for player in players:
            player.officer.settled()
            player.officer.sees("all changes saved")
    with closing(Workspace(studio.folder)) as workspace:
        for player in players:
            assert player.history(workspace) == player.expected
            query = "SELECT text FROM comments WHERE author = ? ORDER BY id"
            comments = workspace.database.rows(query, player.breakdown)
            assert [text for (text,) in comments] == player.comments
        assert workspace.database.rows("SELECT * FROM conflicts") == []
    print(f"{sum(len(player.expected) for player in players)} changes in {ACTIONS} actions")
