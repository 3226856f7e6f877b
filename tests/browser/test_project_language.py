"""A newcomer gets a project in their language, and the language can be chosen and changed."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.thorough


@pytest.mark.parametrize("locale", ["es-ES"])
def test_a_spanish_browser_gets_a_spanish_project_in_one_step(officer):
    officer.click("Crear un proyecto en español")
    officer.sees("Nuestras estadísticas")
    officer.go("Vista previa")
    officer.sees("por ejemplo desempleo o costo de la vida")


def test_a_language_is_chosen_at_the_start_and_changed_later(officer):
    officer.go("Projects")
    officer.pick("Project's language", "Français")
    officer.click("Start with our data")
    officer.sees("Nos statistiques")
    officer.go("Tools")
    officer.open("Name and version")
    description = officer.field("Description")
    expect(description).to_have_value(
        "Les statistiques officielles publiées, avec leurs métadonnées et leurs sources."
    )
    officer.pick("Project's language", "Español")
    expect(description).to_have_value(
        "Las estadísticas oficiales publicadas, con sus metadatos y sus fuentes."
    )
