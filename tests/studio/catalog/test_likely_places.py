"""Which codes are proposed as one place."""

import pytest

from manifest_studio.catalog.places import group_namesakes


def unlabelled(*codes):
    return {code: {} for code in codes}


@pytest.mark.parametrize(
    ("codes", "groups"),
    [
        (
            unlabelled("Total", "Nacional", "01-TOTAL DEL PAÍS", "NAT", "Salta"),
            [["NAT", "Total", "Nacional", "01-TOTAL DEL PAÍS"]],
        ),
        (
            unlabelled("14-CÓRDOBA", "Cordoba", "Provincia de Córdoba", "Salta"),
            [["Cordoba", "Provincia de Córdoba", "14-CÓRDOBA"]],
        ),
        ({"Northern": {}, "N": {"label": "Northern Region"}}, [["N", "Northern"]]),
        (unlabelled("KEN", "Kenya", "Uganda"), [["KEN", "Kenya"]]),
        (unlabelled("NAT", "Argentina", "Salta"), [["NAT", "Argentina"]]),
        (unlabelled("Total", "Kenya", "Uganda"), []),
        (unlabelled("Total", "Georgia", "Texas"), []),
        (unlabelled("District 1", "District 2", "Córdoba", "Córdoba (city)"), []),
        ({"01001": {"label": "San José"}, "02005": {"label": "San José"}}, []),
        ({"A": {"label": "Salta"}, "AB": {"label": "Salta", "parent": "A"}}, []),
        ({"A": {"label": "Sur", "parent": "X"}, "B": {"label": "Sur", "parent": "Y"}}, []),
    ],
)
def test_places(codes, groups):
    assert group_namesakes(codes) == groups


def test_the_codes_of_a_breakdown():
    codes = unlabelled("All ages", "_T", "15-24", "15 – 24", "15+", "<15", "15", "1-4", "14")
    assert group_namesakes(codes, "AGE") == [["_T", "All ages"], ["15-24", "15 – 24"]]
