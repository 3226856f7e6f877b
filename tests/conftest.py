import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from manifest_studio import projects
from manifest_studio.common import bundled
from manifest_studio.people import Person, Role
from manifest_studio.workspace import Workspace
from manifest_studio.workspace.editing import Editing
from tests.support.repositories import Office

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _own_environment(tmp_path_factory):
    os.environ["MANIFEST_SERVER_EMBEDDINGS"] = "none"
    os.environ["MANIFEST_SERVER_CACHE"] = str(tmp_path_factory.mktemp("indexes"))


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def example(tmp_path):
    """A copy of the example project that a test may change."""
    return shutil.copytree(bundled.EXAMPLE, tmp_path / "example")


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    yield workspace
    workspace.close()


@pytest.fixture
def editing(workspace):
    person = Person("first browser", role=Role.PUBLISHER)
    return Editing(workspace, projects.start_from_example(workspace, person), person)


@pytest.fixture
def colleague(editing):
    return Editing(
        editing.workspace, editing.project, Person("second browser", role=Role.PUBLISHER)
    )


@pytest.fixture
def office(tmp_path):
    return Office(tmp_path)
