"""A project is written in its own language, whichever language its readers use."""

import json
import re

import pytest

from manifest_server import read_project
from manifest_server.common.values import ABSENT
from manifest_server.manifest import language_of
from manifest_studio import projects
from manifest_studio.cli import main
from manifest_studio.design import starter_texts
from manifest_studio.design.diff import changes_between
from manifest_studio.design.diff.wording import release_note
from manifest_studio.design.draft import Draft
from manifest_studio.design.edits import fields
from manifest_studio.design.edits.languages import with_language
from manifest_studio.design.edits.upgrades import upgrade_design
from manifest_studio.design.labels import label
from manifest_studio.design.merge import merge
from manifest_studio.design.preview.apis import preview
from manifest_studio.design.templates import TEMPLATES, statistics_template
from manifest_studio.export.manifest import manifest_download
from manifest_studio.export.reference import reference_page
from manifest_studio.i18n import BUNDLED, bundled_translator, reading_with
from manifest_studio.publishing.publish import note_for
from manifest_studio.review.approvals import Review
from manifest_studio.settings import Settings
from manifest_studio.workspace.editing import Editing
from tests.support import REPOSITORY, example_draft
from tests.support.loading import load_text

FRENCH = bundled_translator("fr")
SEARCH = ("tools", "@search_series")
GUIDANCE = ("resources", "@stats://guidance", "text")
TABLE = (
    "SERIES,REF_AREA,SEX,TIME_PERIOD,OBS_VALUE\n"
    "POB,NAT,Total,2023,30\nPOB,NAT,Mujeres,2023,16\nPOB,NAT,Hombres,2023,14\n"
    "POB,Norte,Total,2024,12\n"
)
DESCRIPTION = [
    f"--set={field}"
    for field in (
        *("name=Población", "measurement_unit=Personas", "definition_long=Residentes habituales"),
        *("RELEASE=2025-01-31", "SOURCE_URL=https://example.org/pob", "license=CC0 1.0"),
        "citation_requirement=Oficina de prueba",
    )
]
DOCUMENTS = {
    "en": "# Sampling\n\nThe survey visits 900 homes in each quarter.\n",
    "fr": "# Échantillon\n\nL'enquête visite 900 logements par trimestre.\n",
    "es": "# Muestra\n\nLa encuesta visita 900 viviendas por trimestre.\n",
}


def design_in(folder):
    project = read_project(folder)
    return Draft.of(project.manifest, project.binding, {})


def texts_of(draft):
    texts = (draft.get(address) for address in draft.prose_addresses())
    return [paragraph for text in texts if text is not ABSENT for paragraph in text.split("\n\n")]


def languages_in(draft):
    return {language.code for text in texts_of(draft) if (language := language_of(text))}


def plain_spaces(text):
    return re.sub("[\xa0\u202f]", " ", text)


def new_project(folder, language, template="statistics"):
    assert main(["new", str(folder), "--template", template, "--language", language]) == 0
    return folder


def load(folder, name, text):
    (file := folder.with_name(name)).write_text(text, encoding="utf-8")
    assert main(["load", str(folder), str(file), "--accept", *DESCRIPTION]) == 0


@pytest.mark.parametrize("template", TEMPLATES)
@pytest.mark.parametrize("language", BUNDLED)
def test_a_template_has_no_finding_empty_or_loaded(tmp_path, capsys, language, template):
    folder = new_project(tmp_path / "project", language, template)
    assert (design_in(folder).findings, languages_in(design_in(folder))) == ([], {language})
    files = [("table.csv", TABLE), ("method.md", DOCUMENTS[language])]
    for name, text in files if template == "statistics" else files[::-1]:
        load(folder, name, text)
        assert (design_in(folder).findings, languages_in(design_in(folder))) == ([], {language})
    assert len(design_in(folder).manifest.tools) == 6
    capsys.readouterr()
    assert main(["check", str(folder), "--data", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"findings": []}
    assert main(["export", str(folder), "-o", str(tmp_path / "server")]) == 0
    assert design_in(tmp_path / "server").translator.code == language
    page = (tmp_path / "server/reference.html").read_text(encoding="utf-8")
    assert f'<html lang="{language}">' in page


@pytest.mark.parametrize("template", TEMPLATES.values(), ids=TEMPLATES)
def test_no_text_of_a_template_is_left_in_english(template):
    english = template.draft()
    for language in ("fr", "es"):
        draft = template.draft(language)
        assert set(texts_of(draft)).isdisjoint(texts_of(english))
        assert (
            draft.manifest.tools[0].example["query"] != english.manifest.tools[0].example["query"]
        )


def test_the_english_template_differs_from_the_example_only_in_its_fiction():
    example, template = example_draft(), statistics_template()
    assert "language" not in template.manifest.raw
    assert {change.address[-1] for change in changes_between(template, example)} == {
        *("server", "description", "text", "@sex", "@age")
    }
    assert len(set(texts_of(template)) - set(texts_of(example))) == 4


def test_the_sentences_on_coverage_follow_the_data_in_spanish(tmp_path):
    folder = new_project(tmp_path / "project", "es")
    load(folder, "table.csv", TABLE)
    load(folder, "other.csv", "SERIES,AGE,TIME_PERIOD,OBS_VALUE\nB,_T,2020,3\nB,Y1,2020,1\n")
    draft = design_in(folder)
    assert draft.get(GUIDANCE).partition("\n")[0] in {
        "Este servidor contiene 2 series, para 2 áreas, de 2020 a 2024. "
        f"Desgloses disponibles: {names}."
        for names in ("SEX y AGE", "AGE y SEX")
    }
    codes = draft.tool("@list_code_values").inputs["codelist"].description
    assert codes.startswith("La lista de códigos que se desea: REF_AREA, ")
    assert "AGE" in codes


@pytest.mark.parametrize(
    "written",
    [
        "This server has 0 series.",
        "This server has 1,200 series, for 3 areas, from 1990 to 2024. Its breakdowns are A.",
        "This server has 9 series, from 1990 to 2024. Its breakdowns are A, B_1 and 12 more.",
        "Ce serveur contient 1 série, pour 1\u202f500 zones.",
        "Este servidor contiene 1.200 series, de 1990 a 2024. Desgloses disponibles: A, B y C.",
    ],
)
def test_what_a_project_already_holds_is_recognised_among_the_officers_words(written):
    text = f"Welcome. {written} Ask us for more."
    assert starter_texts.COVERAGE_WORDING.replace(text, lambda _: "New.") == (
        "Welcome. New. Ask us for more."
    )


def test_a_sentence_that_the_officer_reworded_is_left_alone():
    text = "Este servidor contiene 3 series de precios."
    assert starter_texts.COVERAGE_WORDING.replace(text, lambda _: "New.") == text


def test_a_change_of_language_rewrites_only_what_the_studio_wrote():
    own = "Find our series by topic. Returns matches. Use this first."
    draft = fields.write(statistics_template(), (*SEARCH, "name"), "find_series")
    draft = draft.set((*SEARCH, "description"), own)
    _, *steps = draft.get(GUIDANCE).split("\n\n")
    coverage = starter_texts.coverage(1200, 3, ["1990", "2024"], ["SEX", "AGE"])
    draft = draft.set(GUIDANCE, "\n\n".join([coverage, *steps, "Our own closing words."]))
    french = with_language(draft, "fr")
    assert set(texts_of(french)) & set(texts_of(draft)) == {own, "Our own closing words."}
    assert plain_spaces(french.get(GUIDANCE)).startswith(
        "Ce serveur contient 1 200 séries, pour 3 zones, de 1990 à 2024. Ventilations "
        "disponibles : SEX et AGE.\n\n1. Cherchez la série avec find_series."
    )
    assert french.tool(SEARCH[1]).example["query"] == "chômage"
    assert with_language(with_language(french, "es"), "en").content == draft.content


def test_a_template_whose_language_is_changed_is_that_languages_template():
    changed = with_language(statistics_template("fr"), "es")
    differences = changes_between(changed, statistics_template("es"))
    assert [change.address for change in differences] == [("server", "server")]


@pytest.mark.parametrize("template", TEMPLATES.values(), ids=TEMPLATES)
def test_an_example_follows_a_change_of_language_whole(template):
    example = design_in(template.example)
    for language in ("fr", "es"):
        changed = with_language(example, language)
        assert set(texts_of(changed)).isdisjoint(texts_of(example))
        assert not changed.findings


def test_real_data_in_an_example_that_was_set_to_french_leaves_no_fiction(editing):
    editing.apply("Changed the language", lambda draft: with_language(draft, "fr"))
    load_text(editing, TABLE)
    assert "Marenia" not in json.dumps(editing.draft().manifest.raw)
    assert (editing.draft().findings, languages_in(editing.draft())) == ([], {"fr"})


def test_a_project_of_release_0_1_is_upgraded_in_its_language():
    draft = with_language(design_in(REPOSITORY / "tests/released/0.1/project"), "es")
    area = ("tools", "@get_observations", "inputs", "@ref_area", "schema", "description")
    upgraded = upgrade_design(draft.set(area, "El código del distrito en el que está la estación"))
    assert "la estación. También sirve un nombre." in upgraded.get(area)
    assert (upgraded.findings, languages_in(upgraded)) == ([], {"es"})


@pytest.mark.parametrize(("tag", "code"), [("fr-CA", "fr"), ("ES", "es"), ("pt", "en"), (3, "en")])
def test_a_language_that_was_written_by_hand(tag, code):
    assert example_draft().set(("server", "language"), tag).translator.code == code


def test_the_language_survives_a_download_and_a_merge(editing):
    base = statistics_template()
    merged, conflicts = merge(base, base.set(("server", "version"), "2"), with_language(base, "fr"))
    assert (merged.translator.code, conflicts) == ("fr", [])
    name, text = manifest_download(merged.manifest.raw, "yaml", is_draft=True)
    project = projects.start_from_file(editing.workspace, editing.person, text.encode(), name)
    assert Editing(editing.workspace, project, editing.person).draft().translator.code == "fr"


def test_the_release_note_and_the_reference_page_ignore_the_readers_language(editing):
    workspace, person = editing.workspace, editing.person
    project = projects.start_from_template(workspace, person, "documents", "es")
    spanish = Editing(workspace, project, person)
    with reading_with(FRENCH):
        note = note_for(Review.now(spanish, Settings()))
        page = reference_page(statistics_template("es").project())
        english_page = reference_page(statistics_template().project())
    assert note == "Primera versión, con search_docs y query_docs."
    assert english_page == reference_page(statistics_template().project())
    cells = [set(re.findall(r">([^<>]* [^<>]*)<", html)) for html in (page, english_page)]
    assert not [text for text in cells[0] & cells[1] if "{" not in text and "›" not in text]


def test_changes_and_fields_are_named_in_french():
    old = statistics_template("fr")
    limit = (*SEARCH, "inputs", "@limit", "schema", "maximum")
    new = old.set(limit, 10).set(("prompts", "@latest_figure"), ABSENT)
    assert plain_spaces(release_note(changes_between(old, new), FRENCH)).splitlines() == [
        "Peut faire échouer des appels existants :",
        "- Modification de « Maximum du paramètre limit » dans search_series "
        "(avant : 20 ; après : 10)",
        "- Retrait de l’invite type latest_figure",
    ]
    assert (
        plain_spaces(FRENCH.render(label(("server", "server"), old))) == "« Nom » dans le serveur"
    )


def test_what_a_preview_changed_is_told_in_spanish():
    search = preview(example_draft().project(), "openai", strict=True).tools[0]
    assert bundled_translator("es").render(search.changes[0]) == (
        "Ahora todos los parámetros son obligatorios; el valor null permite omitir limit."
    )
