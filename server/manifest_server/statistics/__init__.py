"""Holds the one definition of a figure, a period, a status and a code list, and of SDMX-CSV."""

from manifest_server.statistics.codelists import Code, Codelist, normalized_label
from manifest_server.statistics.figures import (
    PUBLISHED_VALUE,
    PublishedNumber,
    has_ordinary_status,
    is_placeholder_zero,
    is_withheld,
    is_withheld_in_table,
    parse_figure,
    scale_in_words,
)
from manifest_server.statistics.periods import (
    ALL_TIME,
    PERIOD_SPELLINGS,
    Period,
    parse_period,
    usual_period_spelling,
)
from manifest_server.statistics.reporting_periods import YEAR_START_NAMES, day_of_moment
from manifest_server.statistics.statuses import RESTRICTED_CODES, StatusScheme, is_free_to_publish
from manifest_server.statistics.totals import TOTAL, Totals
from manifest_server.statistics.vocabulary import (
    AREA,
    NATIONAL,
    RECORD_FIELDS,
    VOCABULARY,
    added_field_schema,
    field_schema,
    meaning_of,
)

__all__ = [
    "ALL_TIME",
    "AREA",
    "NATIONAL",
    "PERIOD_SPELLINGS",
    "PUBLISHED_VALUE",
    "RECORD_FIELDS",
    "RESTRICTED_CODES",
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
    "has_ordinary_status",
    "is_free_to_publish",
    "is_placeholder_zero",
    "is_withheld",
    "is_withheld_in_table",
    "meaning_of",
    "normalized_label",
    "parse_figure",
    "parse_period",
    "scale_in_words",
    "sdmx_csv",
    "usual_period_spelling",
]
