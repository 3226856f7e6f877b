"""An invented SDMX service is found, connected and asked, with no agency's recordings."""

from pathlib import Path

import pytest

from manifest_server.outbound.hosts import ANY_HOST
from manifest_studio.catalog.edits import dataflows, tables
from manifest_studio.ingest.sdmx.structures import find_dataflows, read_structure
from tests.studio.ingest.sdmx.test_services import ask, connect, values
from tests.support import sdmx_services
from tests.support.loopback import serving


def answer(asked):
    if asked.path.startswith("/dataflow/"):
        return Path(__file__).with_name("structures.xml").read_bytes()
    return sdmx_services.oecd(asked) if asked.path.startswith("/data/") else (404, "")


@pytest.fixture
def service():
    with serving(answer) as service:
        yield service


def test_the_structure_gives_the_roles_and_only_the_codes_that_the_constraint_allows(service):
    endpoint, (listed,) = find_dataflows(service.url, ANY_HOST)
    structure = read_structure(endpoint, listed, ANY_HOST)
    assert (endpoint.api, listed.id, listed.name) == ("2.1", "KEEPERS", "Beekeepers")
    assert (structure.flow.area, structure.flow.time) == ("REF_AREA", "TIME_PERIOD")
    assert structure.codes["REF_AREA"] == {"KE": {"en": "Kenya"}, "UG": {"en": "Uganda"}}


def test_a_connected_dataflow_is_asked_by_its_labels_until_it_is_removed(editing, service):
    connect(editing, service, "KEEPERS")
    assert values(ask(editing, "KEEPERS", "2020", ref_area="Uganda", sex="Female")) == [5]
    assert service.asked[-1].path == "/data/A,KEEPERS,1.0/UG.F"
    dataflows.disconnect(editing, "KEEPERS")
    assert not tables.has_data(editing.draft())
