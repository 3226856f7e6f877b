"""No SQL needs more than SQLite 3.34. scripts/oldest-sqlite runs any test on that very release."""

import ast
import re

import pytest

from tests.support import REPOSITORY

# What SQLite has gained since, in the capitals in which this project writes its keywords.
LATER_KEYWORDS = (
    r"\bRETURNING\b|ON CONFLICT\s+DO UPDATE|DROP COLUMN|\bMATERIALIZED\b|[),]\s*STRICT\b|"
    r"\b(RIGHT|FULL)( OUTER)? JOIN|DISTINCT FROM|pragma_table_list|contentless_(delete|unindexed)"
)
LATER_IN_A_STATEMENT = (
    r"->|\b(unixepoch|format|concat|concat_ws|string_agg|octet_length|timediff|unhex|jsonb\w*|if|"
    r"ceil|ceiling|floor|ln|log|log2|log10|exp|pow|power|sqrt|mod|sign|trunc)\("
)


def later_sql(text):
    found = re.search(LATER_KEYWORDS, text)
    if not found and re.search(r"\b(SELECT|INSERT|UPDATE|DELETE|CREATE|WHERE) ", text):
        found = re.search(LATER_IN_A_STATEMENT, text, re.IGNORECASE)
    return found and found[0]


@pytest.mark.parametrize(
    "statement",
    [
        "INSERT INTO t VALUES (1) RETURNING id",
        "INSERT INTO t VALUES (1) ON CONFLICT DO UPDATE SET a = 1",
        "CREATE TABLE t (a TEXT) STRICT",
        "SELECT a ->> 'b' FROM t",
        "SELECT FLOOR(a) FROM t",
    ],
)
def test_later_sql_is_recognised(statement):
    assert later_sql(statement)


def texts_of(file):
    nodes = list(ast.walk(ast.parse(file.read_bytes())))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = (node for node in nodes if isinstance(node, ast.Constant))
    return [node for node in constants if isinstance(node.value, str) and node not in docstrings]


def test_the_product_has_no_later_sql():
    found = [
        f"{file.relative_to(REPOSITORY)}:{text.lineno}: {later}"
        for package in ("server", "studio")
        for file in (REPOSITORY / package).rglob("*.py")
        for text in texts_of(file)
        if (later := later_sql(text.value))
    ]
    assert found == []
