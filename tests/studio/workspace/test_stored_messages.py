"""What the studio wrote and stored is shown in each later reader's language."""

import json
import sqlite3
from contextlib import closing

import pytest

from manifest_server.common.messages import Message, tr
from manifest_studio import i18n
from manifest_studio.people import REPOSITORY, Person
from manifest_studio.workspace import Workspace, comments, comparisons, migrations, reviews, trials
from manifest_studio.workspace.editing import Editing

TITLE = ("tools", "@search_series", "title")
FRENCH, SPANISH = map(i18n.bundled_translator, ("fr", "es"))


def retitle(editing, summary):
    editing.apply(summary, lambda draft: draft.set(TITLE, "Another"))


def latest_entry(editing):
    return editing.workspace.history(editing.project, 1)[0]


@pytest.fixture
def written_in_french():
    with i18n.reading_with(FRENCH):
        return i18n.tr("Changed {field}", field="{x}")


def assert_translatable(text):
    assert (text, SPANISH.render(text)) == ("Changed {x}", "Se modificó {x}")


def test_history_is_stored_in_english_and_read_in_any_language(editing, written_in_french):
    retitle(editing, written_in_french)
    column = editing.workspace.database.row("SELECT label FROM changes ORDER BY id DESC")
    assert column == ("Changed {x}",)
    assert_translatable(editing.next_undo())
    editing.undo()
    assert_translatable(editing.next_redo())
    assert SPANISH.render(latest_entry(editing).label) == "Cambio deshecho: Se modificó {x}"


def test_a_template_that_the_catalogues_no_longer_have_is_shown_in_english(editing):
    retitle(editing, tr("Did {count:,} things of long ago", count=2))
    assert FRENCH.render(latest_entry(editing).label) == "Did 2 things of long ago"


@pytest.mark.parametrize("words", ["Started the project", "{0} {a.b} {"])
def test_plain_text_is_never_taken_for_a_template(editing, words):
    retitle(editing, words)
    assert FRENCH.render(latest_entry(editing).label) == words


def test_the_repository_is_named_in_the_readers_language_and_a_namesake_is_not(editing):
    retitle(Editing(editing.workspace, editing.project, REPOSITORY), "Brought in")
    assert FRENCH.render(latest_entry(editing).author) == "Le dépôt"
    namesake = editing.person._replace(name="The repository")
    Editing(editing.workspace, editing.project, namesake).write(TITLE, "Another", "A third")
    assert FRENCH.render(latest_entry(editing).author) == "The repository"


def test_threads_publications_and_comparisons_keep_their_messages(editing, written_in_french):
    text = written_in_french
    comments.add_comment(editing, comments.add_thread(editing, TITLE, text), text, None)
    (thread,) = comments.threads(editing, float("inf"))
    assert_translatable(thread.first_label)
    assert_translatable(thread.comments[0].text)
    with editing.acting():
        publication = reviews.Publication(1, "1.0.0", text, "A", 0, notice=text)
        reviews.add_publication(editing, publication, last_decision=0)
    (publication,) = reviews.publications(editing)
    assert_translatable(publication.note)
    assert_translatable(publication.notice)
    comparisons.save(editing, comparisons.Comparison("", 0, "", text, ["plain", text], []))
    comparison = comparisons.last_comparison(editing)
    assert_translatable(comparison.summary)
    assert_translatable(comparison.differences[1])


def test_a_trial_keeps_our_messages_and_takes_a_models_words_as_they_are(
    editing, written_in_french
):
    setup = trials.TrialSetup(trials.TrialKind.MEASURED, "", "", False, 1, "", 1)
    trial = trials.add(editing, setup, trials.TrialState.RUNNING)
    trials.set_state(editing, trial, trials.TrialState.ENDED, written_in_french)
    assert_translatable(trials.progress(editing, trial).note)
    lookalike = json.loads(i18n.dump_message(written_in_french))
    broken = tr("Changed {field}", field="\ud83d")
    result = {"arguments": lookalike, "transcript": [(written_in_french, broken)]}
    trials.save_result(editing, trial, "A question", result)
    (stored,) = trials.results(editing, trial)
    assert_translatable(stored["transcript"][0][0])
    assert (stored["transcript"][0][1], stored["arguments"]) == ("Changed ?", lookalike)


def test_what_was_stored_before_there_were_messages_keeps_its_words_and_meaning(
    tmp_path, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(migrations, "STEPS", migrations.STEPS[:6])
        Workspace(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / "workspace.db")) as database:
        database.executescript("""
            INSERT INTO projects (id, name) VALUES ('p', 'Rain');
            INSERT INTO changes VALUES
                (1, 'p', NULL, 1, 'studio', '', 'Numbered the draft 2.0.0', NULL, 0, 'final'),
                (2, 'p', 1, 2, 'someone', '', 'Numbered the draft 3.0.0', NULL, 0, 'done');
            INSERT INTO publications VALUES
              (1, 'p', 1, '1', 'Opened from the repository.', 'The repository', 0, '', '', '', ''),
              (2, 'p', 2, '2', 'A note', 'The repository', 0, '', '', '', '');
        """)
    with closing(Workspace(tmp_path)) as workspace:
        editing = Editing(workspace, "p", Person("someone"))
        assert editing.next_undo() == "Numbered the draft 3.0.0"
        assert not isinstance(latest_entry(editing).label, Message)
        assert reviews.was_given_by_studio(editing, "2.0.0")
        assert not reviews.was_given_by_studio(editing, "3.0.0")
        origins = [stored.is_from_repository for stored in reviews.publications(editing)]
        assert origins == [False, True]
