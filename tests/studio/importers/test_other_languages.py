"""What an import reports reaches an officer in their own language."""

import json

import pytest

from manifest_server.common.errors import InputError
from manifest_server.outbound.hosts import Hosts
from manifest_studio.i18n import bundled_translator
from manifest_studio.importers.formats import read_address, read_file
from tests.support.loopback import serving


def shown(language, text):
    return " ".join(bundled_translator(language).render(text).split())


def test_the_report_on_an_api_is_in_spanish():
    cookie = {"name": "session", "in": "cookie"}
    paths = {"/rain": {"get": {"parameters": [cookie]}, "put": {}, "delete": {}}}
    imported = read_file(json.dumps({"openapi": "3.1.0", "paths": paths}).encode(), "api.json")
    assert [shown("es", line) for line in imported.report(imported.candidates)] == [
        "No se ofrecen 2 operaciones que modifican datos.",
        "get_rain: «session» (cookie) no es un parámetro de la herramienta.",
    ]


def test_a_list_with_nothing_to_import_is_refused_in_french():
    imported = read_file(b"[{}]", "tools.json")
    with pytest.raises(InputError) as raised:
        imported.draft([])
    assert shown("fr", imported.format) == "Une liste de définitions d’outils"
    assert shown("fr", str(raised.value)) == (
        "Il n’y a aucun outil à importer. L’entrée 1 n’a pas de nom et est écartée."
    )


def test_an_address_that_is_no_mcp_server_is_explained_in_french():
    with serving(lambda _: {"hello": 1}) as site, pytest.raises(InputError) as raised:
        read_address(site.url, Hosts({}, allows_others=True))
    assert shown("fr", str(raised.value)) == (
        f"Le serveur à l’adresse {site.url} a mis fin à l’échange, ou n’a pas répondu comme un "
        "serveur MCP. Son adresse se termine généralement par /mcp."
    )
