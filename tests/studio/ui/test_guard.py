from contextlib import closing

import httpx2
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browser.driving import Studio


def test_other_host_names_and_other_sites_are_refused(tmp_path):
    with closing(Studio(tmp_path).start()) as studio:
        assert httpx2.get(studio.url).status_code == 200
        assert httpx2.get(studio.url, headers={"Host": "other.example"}).status_code == 403
        stream = f"ws://127.0.0.1:{studio.port}/_stcore/stream"
        with connect(stream, origin=studio.url, proxy=None) as ours:
            assert ours.response.status_code == 101
        with pytest.raises(InvalidStatus), connect(stream, origin="http://localhost:1", proxy=None):
            pass
