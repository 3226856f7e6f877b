"""A table's changes go through a review as a tool's wording does."""

import re
import time
from datetime import datetime

import pytest

from manifest_studio import projects
from manifest_studio.i18n import bundled_translator, reading_with
from manifest_studio.people import Person, Role
from manifest_studio.publishing.publish import note_for
from manifest_studio.review import history, minutes, threads
from manifest_studio.review.agenda import agenda
from manifest_studio.review.approvals import Review, decide
from manifest_studio.review.reservations import reservations
from manifest_studio.settings import Settings
from manifest_studio.workspace import reviews
from manifest_studio.workspace.editing import Editing
from tests.support import acting_as, type_into
from tests.support.loading import load_text

FIRST = "Births <b>\n\nProvince,2020,2021\nSalta,100,110\nJujuy,50,55\n"
SECOND = "Births <b>\n\nProvince,2020,2021,2022\nSalta,100,110000,120\nJujuy,50,56,60\n"


@pytest.fixture
def writer(workspace):
    """Has published one release, and has loaded the next."""
    person = Person("a browser", "Writer", role=Role.PUBLISHER)
    project = projects.start_from_template(workspace, person, "statistics")
    writer = Editing(workspace, project, person)
    load_text(writer, FIRST, series="BIRTHS")
    published = reviews.Publication(workspace.head(project), "1.0.0", "", "Writer", 1)
    with writer.acting():
        reviews.add_publication(writer, published, 0)
    load_text(writer, SECOND, series="BIRTHS")
    return writer


def now(editing):
    return Review.now(editing, Settings())


def test_the_figures_reach_the_agenda_the_note_and_the_minutes(writer):
    point = agenda(now(writer))[0]
    assert (point.title, point.figures.far_count) == ("Births <b>", 1)
    assert "- Births <b>\n  - Added 1 period, with 2 figures: 2022.\n" in note_for(now(writer))
    threads.comment(writer, (*point.item, point.figures.leading.title), "In thousands?")
    html, markdown = minutes.minutes_of(now(writer))
    assert "Salta, 2021: was 110, now 110,000 (× 1,000)" in markdown
    assert "Open, on Births \\<b>, Salta, 2021" in markdown
    assert "<svg" in html and "In thousands?" in html and "<b>" not in html


def test_kept_minutes_are_written_in_each_readers_language_from_what_was_kept(writer, monkeypatch):
    point = agenda(now(writer))[0]
    threads.comment(writer, (*point.item, point.figures.leading.title), "In {thousands}?")
    type_into(writer, ("server", "description"), "TODO")
    decide(now(writer), "approved")
    with reading_with(bundled_translator("es")), writer.acting():
        version = reviews.Publication(now(writer).revision, "1.0.1", "", "Writer", time.time())
        version = reviews.add_publication(writer, version, now(writer).decisions[-1].id)
        minutes.keep_minutes(now(writer), version)
    closed, french = now(writer).of_version(version), bundled_translator("fr")
    with reading_with(french):
        written_afresh = minutes._write(closed, minutes.outline_of(closed))
    monkeypatch.delattr(minutes, "outline_of")

    assert "Salta, 2021: was 110, now 110,000 (× 1,000)" in minutes.minutes_of(closed).markdown
    with reading_with(french):
        html, markdown = kept = minutes.minutes_of(closed)
    assert kept == written_afresh
    assert '<html lang="fr">' in html and "<svg" in html and "<b>" not in html
    text = " ".join(markdown.split())
    for piece in (
        "Approuvé par Writer.",
        "Salta, 2021 : avant 110, maintenant 110 000 (× 1 000)",
        "Writer : In {thousands}?",
        french.date(datetime.fromtimestamp(version.published_at), "Publié le %d %b %Y"),
    ):
        assert piece in text
    assert not re.search(r"\\x|\\u|\b(was|Changes|Figures|Findings|Warning|Added|Review)\b", text)


def test_only_other_figures_answer_an_objection_to_a_table(writer):
    reader, table = acting_as(writer, "Reader"), agenda(now(writer))[0].item
    decide(now(reader), "refused", "Salta is wrong.")
    decide(now(reader), "rework", "Salta is wrong.", "/".join(table))
    load_text(writer, SECOND, "renamed.csv", series="BIRTHS")
    assert [(r.request, r.state) for r in reservations(now(writer))][1] == (
        "A meeting left Births <b> to be changed, noted by Reader",
        "It has not been changed since.",
    )
    assert now(writer).objections
    load_text(writer, SECOND.replace("110000", "111"), series="BIRTHS")
    assert not now(writer).objections
    assert reservations(now(writer))[1].state == "It has been changed since."


def test_the_data_is_restored_whole(writer):
    published = now(writer).publications[0].revision
    history.restore(writer, published, ("data",))
    assert writer.draft().files == writer.workspace.draft(published).files
