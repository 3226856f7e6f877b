"""A half-copied table is an outage, and one that a person has edited is served."""

import pytest

from manifest_server import InputError
from manifest_server.sources.tables.checksums import CHECKSUMS_FILE, checksums_of, require_whole
from tests.support import connected

HEADER = b"SERIES,TIME_PERIOD,OBS_VALUE\n"
ROWS = [b"PR_CPI,%d,%d\n" % (year, 50_321 + year) for year in range(1725, 2025)]
WHOLE = HEADER + b"".join(ROWS)
LATEST = {"idno": "PR_CPI", "start_period": "2024"}


@pytest.fixture
def table(example):
    """The prices, in a table that ends with a figure. The example's other series are beside it."""
    others = (example / "data/observations.csv").read_bytes().splitlines(keepends=True)
    (example / "data/observations-others.csv").write_bytes(
        b"".join(row for row in others if not row.startswith(b"PR_CPI,"))
    )
    (example / "data/observations.csv").write_bytes(WHOLE)
    (example / "data" / CHECKSUMS_FILE).write_bytes(checksums_of(example / "data"))
    return example / "data/observations.csv"


def is_refused(table, content):
    table.write_bytes(content)
    try:
        require_whole(table.parent)
    except InputError as error:
        assert "observations.csv ends early" in str(error)
        return True
    return False


@pytest.mark.anyio
@pytest.mark.parametrize("left", [WHOLE[:-4], WHOLE[:-4] + b"\0" * 4, HEADER, b"", None])
async def test_a_cut_or_missing_table_is_an_outage_until_it_is_whole(example, table, left):
    async with connected(example) as client:
        table.unlink() if left is None else table.write_bytes(left)
        result = await client.call_tool("get_observations", LATEST)
        assert result.is_error
        assert "does not mean that there is no such figure" in result.content[0].text
        with pytest.raises(InputError, match=r"observations.csv (ends early|is missing)"):
            async with connected(example):
                pass
        table.write_bytes(WHOLE)
        result = await client.call_tool("get_observations", LATEST)
    assert [row["OBS_VALUE"] for row in result.structured_content["observations"]] == [52345]


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_every_cut_inside_a_row_is_noticed(table, newline):
    whole = WHOLE.replace(b"\n", newline)
    last_row = range(len(whole) - len(ROWS[-1]), len(whole) - len(newline))
    cuts = [whole[:size] for size in (*range(1, len(whole) - 2, 7), *last_row)]
    assert [cut for cut in cuts if cut[-1:] != b"\n" and not is_refused(table, cut)] == []


EDITS = {
    "as git checks it out on Windows": WHOLE.replace(b"\n", b"\r\n"),
    "as Excel saves it": b"\xef\xbb\xbf" + WHOLE.replace(b",", b";").replace(b"\n", b"\r\n"),
    "without the last line end": WHOLE[:-1],
    "a shorter last figure": WHOLE[:-4] + b"\n",
    "another last figure, with no line end": WHOLE[:-6] + b"7",
    "a new row, with no line end": WHOLE + b"PR_CPI,2025,5",
    "the last rows deleted": HEADER + b"".join(ROWS[:-20]),
    "the first half deleted": HEADER + b"".join(ROWS[150:]),
    "the second half deleted, and an empty line": HEADER + b"".join(ROWS[:150]) + b"\n",
    "sorted the other way": (HEADER + b"".join(ROWS[::-1]))[:-1],
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_by_hand_is_not_taken_for_a_cut(table, edit):
    assert not is_refused(table, EDITS[edit])


def test_a_short_table_may_lose_its_last_row_and_a_long_one_not_its_half(table):
    assert is_refused(table, HEADER + b"".join(ROWS[:150]))
    table.write_bytes(HEADER + b"".join(ROWS[:3]))
    (table.parent / CHECKSUMS_FILE).write_bytes(checksums_of(table.parent))
    assert not is_refused(table, HEADER + b"".join(ROWS[:2]))


def test_a_table_may_be_renamed_by_hand(table):
    assert not is_refused(table.rename(table.with_name("observations-prices.csv")), WHOLE)


@pytest.mark.parametrize("record", [None, b"", b'{"tables": 3}', b"<<<<<<< HEAD"])
def test_without_a_record_only_a_cut_at_a_block_is_noticed(table, record):
    file = table.parent / CHECKSUMS_FILE
    file.unlink() if record is None else file.write_bytes(record)
    assert not is_refused(table, WHOLE[:-4])
    assert is_refused(table, WHOLE[:4096])
