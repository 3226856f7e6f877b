"""A fault in a data file reaches an officer in their own language."""

import pytest

from manifest_server.common.errors import InputError
from manifest_server.sources.tables import cache
from manifest_studio.i18n import bundled_translator

HEADER = "SERIES,TIME_PERIOD,OBS_VALUE\n"


@pytest.mark.parametrize(
    ("files", "french"),
    [
        (
            {"observations.csv": HEADER + "POP,2020,1\nPOP,2021,beaucoup\n"},
            "data/observations.csv, ligne 3 : la valeur « beaucoup » n’est pas un nombre simple.",
        ),
        (
            # The place of this fault has been through the index of figures.
            {"observations.csv": HEADER + "POP,2020,1\nPIB,2020,2\n"},
            "data/observations.csv, ligne 3 : la série « PIB » ne figure pas dans data/series.csv.",
        ),
        (
            {"codes.csv": "codelist,code,parent\nREF_AREA,A,A\n"},
            "data/codes.csv, ligne 2 : le code « A » de REF_AREA est inclus dans lui-même",
        ),
    ],
)
def test_a_faulty_table_is_explained_in_french(tmp_path, files, french):
    for name, text in ({"series.csv": "idno\nPOP\n"} | files).items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(InputError) as raised, cache.opened(tmp_path):
        pass
    shown = bundled_translator("fr").render(str(raised.value))
    assert " ".join(shown.split()).startswith(french)
