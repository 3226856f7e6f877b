"""The way out to other services: who may be asked, and where a secret may go."""

import logging
import threading

import pytest

from manifest_server import InputError
from manifest_server.outbound.hosts import ANY_HOST, hosts_from, hosts_of_this_machine
from manifest_server.outbound.web import ReplyTooLarge, ServiceOutage, WebClient
from manifest_server.sources.sdmx import client
from manifest_server.sources.sdmx.flows import Flow
from manifest_studio.settings import read_settings
from tests.support.loopback import serving

pytestmark = pytest.mark.anyio
SECRET = "s3cret+key/="


async def test_a_shared_studio_contacts_only_listed_hosts_even_by_redirect(tmp_path):
    with (
        serving(lambda _: "other") as other,
        serving(lambda _: (302, "", {"Location": other.url})) as listed,
    ):
        (tmp_path / "settings.toml").write_text(f'[hosts."{listed.url}"]')
        shared = WebClient(read_settings(tmp_path, on_loopback=False).hosts)
        for address in (other.url, listed.url):
            with pytest.raises(InputError, match="not among the hosts"):
                await shared.fetch(address, "*/*")
        assert (len(listed.asked), other.asked) == (1, [])
        alone = WebClient(read_settings(tmp_path, on_loopback=True).hosts)
        assert (await alone.fetch(listed.url, "*/*")).body == b"other"


@pytest.mark.parametrize("place", [{"header": "X-Key", "prefix": "Key "}, {"query": "key"}])
async def test_a_secret_reaches_its_own_host_and_nothing_else(place, monkeypatch, caplog):
    monkeypatch.setenv("TEST_KEY", SECRET)
    caplog.set_level(logging.INFO)

    def echo(asked):
        if asked.path == "/away":
            return 307, "", {"Location": other.url + asked.target}
        return f"{asked.target} {asked.headers}"

    with serving(lambda _: "") as other, serving(echo) as own:
        hosts = hosts_from({own.url: {"secret_variable": "TEST_KEY", **place}}, allows_others=True)
        reply = await WebClient(hosts).fetch(own.url + "/here?a=1,2", "*/*")
        await WebClient(hosts).fetch(own.url + "/away", "*/*")
    first = own.asked[0]
    assert first.headers.get("x-key", first.query.get("key")) == place.get("prefix", "") + SECRET
    assert first.target.startswith("/here?a=1,2")
    assert len(other.asked) == 1
    assert "s3cret" not in f"{reply} {other.asked} {caplog.text} {hosts}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[hosts."example.org"]', "write the host"),
        ('[hosts."https://example.org"]\nheader = "X"', "needs secret_variable"),
        ('[hosts."https://example.org"]\nsecret = "x"', "takes only"),
        ('[hosts."https://example.org"]\nheader = "X"\nsecret_variable = "UNSET_KEY"', "not set"),
    ],
)
def test_a_faulty_list_of_hosts_is_refused(tmp_path, monkeypatch, text, cause):
    (tmp_path / "settings.toml").write_text(text)
    monkeypatch.setenv("MANIFEST_SERVER_HOSTS", str(tmp_path / "settings.toml"))
    for read in (hosts_of_this_machine, lambda: read_settings(tmp_path, on_loopback=True)):
        with pytest.raises(InputError, match=cause):
            read()


async def test_a_silent_a_circling_and_a_boundless_service_are_given_up():
    released = threading.Event()
    with serving(lambda _: released.wait(20) and "") as service:
        with pytest.raises(ServiceOutage, match=r"did not answer within 0\.2 seconds"):
            await WebClient(ANY_HOST, seconds=0.2).fetch(service.url, "*/*")
        released.set()
        service.answer = lambda _: (302, "", {"Location": "/"})
        with pytest.raises(ServiceOutage, match="keeps redirecting"):
            await WebClient(ANY_HOST).fetch(service.url, "*/*")
        service.answer = lambda _: "x" * 2000
        with pytest.raises(ReplyTooLarge):
            await WebClient(ANY_HOST, most_bytes=1000).fetch(service.url, "*/*")


async def test_an_sdmx_reply_is_kept_for_a_short_while(monkeypatch):
    with serving(lambda _: "TIME_PERIOD,OBS_VALUE\n2020,1\n") as service:
        flow, sdmx = (
            Flow(service.url, "2.1", "A", "F", "1.0", ["X"]),
            client.SdmxClient(WebClient(ANY_HOST)),
        )
        for _ in range(2):
            assert await sdmx.rows(flow, flow.data_address({})) == [
                {"TIME_PERIOD": "2020", "OBS_VALUE": "1"}
            ]
        assert len(service.asked) == 1
        monkeypatch.setattr(client, "KEPT_SECONDS", 0)
        await sdmx.rows(flow, flow.data_address({}))
        assert len(service.asked) == 2
