"""Each person reads the studio in their own language."""

import re

import pytest
from playwright.sync_api import expect

from manifest_studio.ui.web.language import COOKIE
from tests.browser.driving import Studio


def reads_in(officer, tag, tools_page):
    expect(officer.link(tools_page)).to_be_visible()
    expect(officer.page.locator("html")).to_have_attribute("lang", tag)


def choose(officer, label, language):
    box = officer.page.get_by_role("combobox", name=label, exact=True)
    box.focus()  # as a click on it would
    with officer.page.expect_response(lambda response: "/language?" in response.url):
        box.select_option(label=language)
    officer.settled()


@pytest.mark.parametrize(
    ("locale", "tag", "tools_page"),
    [("fr-CA", "fr", "Outils"), ("es-419", "es", "Herramientas"), ("ja-JP", "en", "Tools")],
)
def test_the_pages_follow_the_browser(officer, tag, tools_page):
    reads_in(officer, tag, tools_page)
    assert COOKIE not in {cookie["name"] for cookie in officer.page.context.cookies()}


@pytest.mark.thorough
def test_a_choice_keeps_the_place_and_the_typing_and_outlasts_a_reload(studio, officer):
    officer.tab("Outputs")
    address = officer.page.url
    officer.retype("Description", "Typed just before the language changes.")
    choose(officer, "Language", "Español")
    reads_in(officer, "es", "Herramientas")
    assert officer.page.url == address
    assert "Typed just before the language changes." in str(studio.stored())
    officer.reload()
    reads_in(officer, "es", "Herramientas")
    assert officer.page.url == address


@pytest.mark.thorough
def test_two_people_on_one_project_each_read_their_own_language(studio, visit):
    french, spanish = visit(studio.url, locale="fr-FR"), visit(studio.url, locale="es-ES")
    french.retype("Description", "Trop court.")
    french.sees("La description est trop courte")
    spanish.sees("La descripción es demasiado")
    spanish.does_not_see("trop courte")
    spanish.click("Añadir un recurso")
    french.go("Relecture")
    french.tab("Historique")
    french.sees("Ajout d’une ressource")


@pytest.mark.thorough
@pytest.mark.parametrize("locale", ["fr-FR"])
def test_streamlits_own_texts_follow_a_change_of_language(officer):
    officer.go("Essayer")
    officer.tab("Questions")
    officer.sees("Mo par fichier")
    choose(officer, "Langue", "Español")
    officer.sees("MB por archivo")
    choose(officer, "Idioma", "English")
    officer.sees("MB per file")


@pytest.mark.thorough
def test_a_change_of_language_keeps_what_streamlits_own_widgets_hold(officer):
    officer.go("Try")
    officer.tab("Trial")
    officer.pick("Its API", "Anthropic")
    officer.field("The model").fill("small")
    choose(officer, "Language", "Français")
    choose(officer, "Langue", "Español")
    expect(officer.page.locator(".st-key-assistant-model input")).to_have_value("small")
    expect(officer.page.locator(".st-key-assistant-api input")).to_have_value(
        re.compile("Anthropic")
    )


@pytest.mark.thorough
def test_a_visitor_who_is_not_signed_in_can_choose_a_language(visit, tmp_path):
    settings = "address = 'STUDIO_URL'\nproxy.account_header = 'X-Account'\nroles.editors = ['*']"
    with Studio(tmp_path, settings=settings) as studio:
        visitor = visit(f"{studio.url}/?page=review", locale="fr-FR")
        visitor.sees("Votre session n’est pas ouverte")
        visitor.link("Español").click()
        visitor.sees("No ha iniciado sesión")
        assert visitor.page.url == f"{studio.url}/?page=review"


@pytest.mark.thorough
def test_a_choice_is_kept_while_the_studio_is_down_and_after_it_restarts(studio, officer):
    choose(officer, "Language", "Français")
    field = officer.field("Description")
    field.click()
    studio.kill()
    field.press_sequentially(" Hors ligne.")
    officer.sees("Pas encore enregistré")
    officer.sees("Ce texte est conservé ici")
    dialog = officer.page.get_by_role("dialog")
    expect(dialog).to_have_text("Le studio est injoignable", use_inner_text=True, timeout=60_000)
    studio.start()
    officer.settled()
    officer.sees("tout est enregistré")
    reads_in(officer, "fr", "Outils")
    assert "Hors ligne." in str(studio.stored())
