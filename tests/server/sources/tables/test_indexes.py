"""The indexes of the tables: what rebuilds each, where they are kept, and their faults."""

import hashlib
import os
import shutil
from contextlib import closing

import pytest

from manifest_server import InputError
from manifest_server.sources.base import Call
from manifest_server.sources.tables import cache
from manifest_server.sources.tables.source import TableSource
from tests.support import connected

UNDERNOURISHED = {"idno": "FS_UNDERNOURISH_PCT", "end_period": "2022"}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("MANIFEST_SERVER_CACHE", str(tmp_path / "indexes"))
    return tmp_path / "indexes"


def indexes(home, kind):
    return {(file.name, file.stat().st_ino) for file in home.glob(f"*.{kind}-*.db")}


def index(data):
    with cache.opened(data) as opened:
        return opened.record("FS_UNDERNOURISH_PCT")


def rewrite(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.unlink()  # it may be a link to another folder's file
    file.write_text(text.replace(old, new), encoding="utf-8")


def digests_of(data):
    return {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in data.glob("*.csv")}


def test_a_change_of_metadata_keeps_the_index_of_figures(example, home):
    index(example / "data")
    figures, catalog = indexes(home, "figures"), indexes(home, "catalog")
    rewrite(example / "data/series.csv", "CC0 1.0", "CC BY")
    assert index(example / "data")["license"] == "CC BY"
    assert indexes(home, "figures") == figures
    assert len(indexes(home, "catalog") - catalog) == len(indexes(home, "catalog")) == 1
    rewrite(example / "data/observations.csv", "2022,8.4", "2022,8.6")
    index(example / "data")
    assert len(indexes(home, "figures") - figures) == len(indexes(home, "figures")) == 1


def test_folders_with_the_same_observations_share_an_index_until_it_is_let_go(example, tmp_path):
    first, own = example / "data", tmp_path / "workspace's"
    cache.vouch_for(first, digests_of(first), own)
    index(first)
    figures = indexes(own, "figures")
    for number in range(6):
        other = shutil.copytree(first, tmp_path / str(number), copy_function=os.link)
        (other / ".digests.json").unlink()
        rewrite(other / "series.csv", "CC0 1.0", f"Licence {number}")
        cache.vouch_for(other, digests_of(other), own)
        assert index(other)["license"] == f"Licence {number}"
    assert indexes(own, "figures") == figures
    assert len(indexes(own, "catalog")) == 3
    cache.keep_only(own, [digests_of(first)])
    assert indexes(own, "figures") == figures
    cache.keep_only(own, [digests_of(first) | {"observations.csv": "another"}])
    assert list(own.iterdir()) == []


def test_a_copy_of_a_vouched_folder_is_read_for_itself(example, tmp_path):
    cache.vouch_for(example / "data", digests_of(example / "data"), tmp_path / "own")
    index(example / "data")
    copy = shutil.copytree(example / "data", tmp_path / "copy")
    rewrite(copy / "observations.csv", "2022,8.4", "2022,8.6")
    with cache.opened_figures(copy) as figures:
        national = next(iter(figures.slices("FS_UNDERNOURISH_PCT", ["NAT"])))
        assert ("2022", "8.6") in figures.values(national)


def test_the_figures_open_without_a_catalog(tmp_path):
    (tmp_path / "observations.csv").write_text(
        "SERIES,REF_AREA,SEX,TIME_PERIOD,OBS_VALUE\n"
        "A,,F,2021,2.0\nA,,F,2020,1\nA,,F,2020,1\nA,KE,,2022,\nB,,,2020,\n"
    )
    with cache.opened_figures(tmp_path) as figures:
        assert {idno: held[1:] for idno, held in figures.series.items()} == {
            "A": (2, "2020", "2021", {"SEX": ["F", "_T"]}, "observations.csv", 2),
            "B": (0, "", "", {}, "observations.csv", 6),
        }
        assert figures.areas("A") == ["KE", "NAT"]
        assert {key: (*held, figures.values(key)) for key, held in figures.slices("A").items()} == {
            1: ("NAT", {"SEX": "F"}, [("2020", "1"), ("2021", "2.0")]),
            2: ("KE", {}, [("2022", "")]),
        }


@pytest.mark.anyio
async def test_the_search_index_is_built_for_the_first_search_and_again_if_damaged(example, home):
    index(example / "data")
    assert not indexes(home, "search")
    for _ in range(2):
        async with connected(example) as client:
            found = await client.call_tool("search_series", {"query": "tourists"})
        assert found.structured_content["results"][0]["idno"] == "TO_ARRIVALS"
        (file,) = home.glob("*.search-*.db")
        file.write_bytes(DAMAGE["zeros inside"](file.read_bytes()))


DAMAGE = {
    "empty": lambda content: b"",
    "cut short": lambda content: content[:8192],
    "no database": lambda content: b"x" * len(content),
    "zeros inside": lambda content: content[:4096].ljust(len(content), b"\0"),
}


@pytest.mark.anyio
@pytest.mark.parametrize("kind", ["figures", "catalog"])
@pytest.mark.parametrize("damage", DAMAGE)
async def test_a_damaged_index_is_built_again(example, home, kind, damage):
    index(example / "data")
    (file,) = home.glob(f"*.{kind}-*.db")
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    with closing(TableSource(example / "data", {})) as source:
        answer = await source.answer(Call("get_observations", UNDERNOURISHED, {}, {}))
    assert [row["OBS_VALUE"] for row in answer["observations"]] == [8.4]


def test_damage_that_a_question_meets_is_explained_and_then_gone(example, home):
    index(example / "data")
    (file,) = home.glob("*.figures-*.db")
    file.write_bytes(DAMAGE["zeros inside"](file.read_bytes()))
    with pytest.raises(InputError, match="damaged"), cache.opened(example / "data") as opened:
        opened.figures.areas("PR_CPI")
    with cache.opened(example / "data") as opened:
        assert "NAT" in opened.figures.areas("PR_CPI")


@pytest.mark.anyio
@pytest.mark.parametrize("left", [None, "SERIES,TIME_PERIOD,OBS_VALUE\nPR_CPI,2020,1\n", ""])
async def test_lost_observations_are_an_outage(example, left):
    async with connected(example) as client:
        (example / "data/observations.csv").unlink()
        if left is not None:
            (example / "data/observations-prices.csv").write_text(left)
        result = await client.call_tool("get_observations", UNDERNOURISHED)
    assert result.is_error
    assert "does not mean that there is no such figure" in result.content[0].text


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("REF_AREA,A,,yes\nREF_AREA,B,,Yes", 'line 3: both "A" and "B" are marked national'),
        ("SEX,A,,yes", "only a code of REF_AREA"),
        ("REF_AREA,A,,perhaps", "Write yes"),
        ("REF_AREA,C,A,\nREF_AREA,A,B,\nREF_AREA,B,A,", 'line 3: the code "A" .* inside itself'),
        ("REF_AREA,A,A,", "inside itself"),
        ("REF_AREA,A,B,\nREF_AREA,A,C,", "two different parents"),
    ],
)
def test_codes_that_could_give_the_wrong_place_are_refused(example, rows, message):
    (example / "data/codes.csv").write_text(f"codelist,code,Parent,National\n{rows}\n")
    with pytest.raises(InputError, match=message):
        index(example / "data")


def test_decimals_are_read_as_a_number_and_a_parent_is_no_label(example):
    (example / "data/series-more.csv").write_text("idno,Decimals,headline\nNEW,2.0,yes\n")
    (example / "data/codes-more.csv").write_text(
        "codelist,code,label,parent,aliases\nREF_AREA,X,Ex,NAT,Old | Older\n"
    )
    with cache.opened(example / "data") as opened:
        assert opened.record("NEW")["DECIMALS"] == 2
        assert opened.code("REF_AREA", "X") == ("X", {"": "Ex"}, "NAT", ("Old", "Older"))


def test_an_offices_own_fields_under_the_new_columns_names_are_still_served(example):
    (example / "data/series-more.csv").write_text("idno,decimals,headline\nNEW,varies,Prices up\n")
    with cache.opened(example / "data") as opened:
        own = {"decimals": "varies", "headline": "Prices up"}
        assert opened.record("NEW") == {"idno": "NEW", "name": "NEW", **own}
