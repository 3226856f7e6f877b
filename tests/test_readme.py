"""The README's commands, as a shell runs them in a copy of the tracked files."""

import os
import re
import shutil

import httpx2
import pytest

from tests.support import REPOSITORY, free_port, listening, run


@pytest.mark.thorough
def test_each_command_works_as_written(tmp_path):
    if not (REPOSITORY / ".git").exists() or not shutil.which("bash"):
        pytest.skip("needs a git checkout and bash")
    clone, port = tmp_path / "clone", free_port()
    run("git", "checkout-index", "--all", f"--prefix={clone}/", cwd=REPOSITORY)
    start, without_pages, test = re.findall(
        r"(?s)```sh\n(.*?)\n```", (clone / "README.md").read_text("utf-8")
    )
    alone = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}
    options = {"cwd": clone, "env": alone | {"XDG_DATA_HOME": str(tmp_path)}}
    installing, _, studio = start.rpartition(" && ")
    run("bash", "-ec", installing, **options)
    with listening([*studio.split(), "--port", port, "--no-browser"], port, **options):
        assert httpx2.get(f"http://127.0.0.1:{port}").status_code == 200
    run("bash", "-ec", without_pages, **options)
    assert (clone / "my-server" / "manifest_server").is_dir()
    # The whole suite is what .ci/run runs by this same line.
    assert " passed" in run("bash", "-ec", f"{test} -n0 tests/test_docs.py", **options)
