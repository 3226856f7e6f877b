"""What the server would refuse in a series is refused when it is typed."""

import pytest

from manifest_server.common.errors import InputError
from manifest_studio.catalog.edits import tables


def test_decimals_are_a_whole_number(editing):
    with pytest.raises(InputError, match=r'whole number such as 1, and are "1\.5"'):
        tables.edit_series(editing, "Edit", {"PR_CPI": {"decimals": "1.5"}})
