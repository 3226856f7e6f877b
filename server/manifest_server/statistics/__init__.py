"""The one definition of a figure, a period, a status and a code list, and of SDMX-CSV."""

from manifest_server.statistics.codelists import Code, Codelist, normalized_label
from manifest_server.statistics.figures import (
    PUBLISHED_VALUE,
    PublishedNumber,
    is_ordinary,
    is_withheld,
    is_withheld_in_table,
    number_of,
    scale_in_words,
    stands_for_nothing,
)
from manifest_server.statistics.periods import (
    ALWAYS,
    SPELLINGS,
    Period,
    parse_period,
    usual_spelling,
)
from manifest_server.statistics.reporting_periods import YEAR_START_NAMES, day_of_moment
from manifest_server.statistics.statuses import RESTRICTED, StatusScheme, is_free
from manifest_server.statistics.totals import TOTAL, Totals
from manifest_server.statistics.vocabulary import (
    AREA,
    NATIONAL,
    RECORD_FIELDS,
    VOCABULARY,
    added_field_schema,
    field_schema,
)

__all__ = [
    "ALWAYS",
    "AREA",
    "NATIONAL",
    "PUBLISHED_VALUE",
    "RECORD_FIELDS",
    "RESTRICTED",
    "SPELLINGS",
    "TOTAL",
    "VOCABULARY",
    "YEAR_START_NAMES",
    "Code",
    "Codelist",
    "Period",
    "PublishedNumber",
    "StatusScheme",
    "Totals",
    "added_field_schema",
    "day_of_moment",
    "field_schema",
    "is_free",
    "is_ordinary",
    "is_withheld",
    "is_withheld_in_table",
    "normalized_label",
    "number_of",
    "parse_period",
    "scale_in_words",
    "sdmx_csv",
    "stands_for_nothing",
    "usual_spelling",
]
