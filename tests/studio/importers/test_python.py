from manifest_server import list_tools

SOURCE = '''
import enum, typing
raise SystemExit("this file must never be run")
USUAL = 5

class Sex(str, enum.Enum):
    FEMALE = "F"
    TOTAL = "_T"

class Theme(BaseModel):
    name: str = Field(description="Its name")
    children: "list[Theme]" = []

def _helper(): ...

async def search(
    query: str,
    areas: list[str] | None = None,
    limit: Annotated[int, Field(ge=1, le=20)] = USUAL,
    *rest,
    sex: Sex = Sex.TOTAL,
    order: typing.Optional[Literal["NO", "010"]] = None,
    since: datetime.date = today(),
    exact=False,
    theme: Theme = None,
    frame: pd.DataFrame = None,
    ctx: Context = None,
) -> list[Theme]:
    """Find series.

    Use this first.

    Args:
        query: Words from
            the question.

    Returns:
        The matches.

    Note: figures are in thousands.
    """
'''


def test_a_signature_and_its_docstring_become_a_tool(imported):
    project, report = imported(SOURCE, name="tools.py")
    (tool,) = list_tools(project)
    assert tool["description"] == (
        "Find series.\n\nUse this first.\n\nReturns: The matches.\n\nNote: figures are in "
        "thousands."
    )
    assert tool["inputSchema"]["required"] == ["query"]
    inputs = tool["inputSchema"]["properties"]
    assert [schema.pop("description") for schema in inputs.values()][:2] == [
        "Words from the question.",
        "",
    ]
    assert inputs.pop("theme")["properties"]["children"]["items"] == {"type": "object"}
    assert inputs == {
        "query": {"type": "string"},
        "areas": {"type": "array", "items": {"type": "string"}},
        "limit": {"type": "integer", "minimum": 1, "maximum": 20, "default": 5},
        "sex": {"type": "string", "enum": ["F", "_T"], "default": "_T"},
        "order": {"type": "string", "enum": ["NO", "010"]},
        "since": {"type": "string", "format": "date"},
        "exact": {"type": "boolean", "default": False},
        "frame": {"type": "string"},
    }
    assert project.manifest["tools"][0]["outputs"] == ["name", "children"]
    assert [piece for piece in ("DataFrame", "rest can hold") if piece not in report] == []


def test_where_tools_are_marked_only_those_come_in(imported):
    marked = '@mcp.tool(name="b2", annotations={"readOnlyHint": True})\n'
    marked += 'def b(x):\n    """B.\n\n    :param int x: The x\n    """'
    (tool,) = list_tools(imported(f"def a(): ...\n{marked}", name="pasted")[0])
    assert (tool["name"], tool["annotations"]) == ("b2", {"readOnlyHint": True})
    assert tool["inputSchema"]["properties"] == {"x": {"type": "integer", "description": "The x"}}


def test_a_syntax_error_is_named_with_its_line(imported):
    assert "as Python at line 2" in imported("x = 1\ndef a(:", name="a.py", status=2)[1]
