"""Columns of codes are paired with columns of names, in English, French and Spanish."""

import pytest

from manifest_studio.ingest.notation.titles import role_by_title

NAMES = {"U1": "Tasa de paro", "E1": "Tasa de empleo"}
OWN_COLUMNS = {"SERIES", "REF_AREA", "TIME_PERIOD", "OBS_VALUE", "OBS_STATUS", "unit", "name"}


def table(titles, *rows, year=2023):
    lines = (f"{row};{year};{number},5\n" for number, row in enumerate(rows, 1))
    return f"{titles};Año;Valor\n" + "".join(lines)


def names(folder):
    return {idno: record.get("name") for idno, record in folder.series().items()}


@pytest.mark.parametrize(
    "titles",
    [
        "Code;Indicator",
        "Indicator;Name",
        "Series;Title",
        "Código;Indicador",
        "Indicador;Nombre",
        "Serie;Título",
        "Código del indicador;Nombre del indicador",
        "Código de la serie;Serie",
        "Code de l'indicateur;Nom de l\u2019indicateur",
        "Code série;Libellé",
        "Indicateur;Libellé",
    ],
)
def test_a_series_gets_its_code_and_its_name(folder, titles):
    folder.load(table(titles, *map(";".join, NAMES.items())))
    assert names(folder) == NAMES
    assert set(folder.rows()[0]) == OWN_COLUMNS
    assert folder.has("2023", "2.5", SERIES="E1")


@pytest.mark.parametrize(
    "titles",
    [
        "Code pays;Pays",
        "Code du pays;Nom du pays",
        "Código de país;Nombre de país",
        "Código;País",
        "Pays;Libellé",
    ],
)
def test_a_place_gets_its_code_and_its_name(folder, titles):
    folder.load(table(titles, "PER;Perú", "CHL;Chile"), "--series", "X")
    assert folder.has("2023", "2.5", REF_AREA="CHL")
    assert set(folder.rows()[0]) == OWN_COLUMNS
    assert folder.figures(ref_area="Chile") == {"2023": 2.5}


@pytest.mark.parametrize(
    "titles",
    [
        "Nombre del país,Código del país,Nombre del indicador,Código del indicador",
        "Nom du pays,Code du pays,Nom de la série,Code de la série",
    ],
)
def test_the_world_banks_layout_with_translated_titles(folder, titles):
    folder.load(
        f"{titles},2022,2023\nPerú,PER,Tasa de paro,U1,1.5,2.5\nChile,CHL,Tasa de paro,U1,3.5,4.5\n"
    )
    assert names(folder) == {"U1": "Tasa de paro"}
    assert folder.figures("U1", ref_area="Chile") == {"2022": 3.5, "2023": 4.5}


def test_a_series_code_is_not_taken_for_the_only_countrys(folder):
    folder.load(table("Code;Indicator;Country", "U1;Tasa de paro;Peru", "E1;Tasa de empleo;Peru"))
    assert folder.has("2023", "1.5", SERIES="U1", REF_AREA="Peru")


def test_names_that_tell_a_series_figures_apart_are_a_breakdown(folder):
    folder.load(table("Indicador;Nombre", "NACIDOS;Lucía", "NACIDOS;Hugo"))
    assert folder.has("2023", "2.5", SERIES="NACIDOS", NOMBRE="Hugo")


def test_a_french_count_is_no_name(folder):
    folder.load("Année;Indicateur;Nombre\n2023;NAISSANCES;120\n2023;DECES;95\n")
    assert folder.has("2023", "95")
    assert not any(map(role_by_title, ["Nombre de pays", "Nombre de régions", "Nombre de mois"]))


def test_a_states_code_is_no_status():
    assert role_by_title("Código del estado") is None


def test_a_next_release_keeps_the_identifiers_that_are_stored(folder):
    rows = [f"{name};{code}" for code, name in NAMES.items()]
    as_before = ("--column", "Indicador=series", "--column", "Código=breakdown")
    folder.load(table("Indicador;Código", *rows), *as_before)
    folder.load(table("Indicador;Código", *rows, year=2024))
    assert set(folder.series()) == set(NAMES.values())
    assert folder.has("2024", "1.5", SERIES="Tasa de paro", CODIGO="U1")
