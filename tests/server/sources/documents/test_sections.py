from hypothesis import given
from hypothesis import strategies as st

from manifest_server.sources.documents.sections import LONGEST_SECTION, lines_of, outline_of

DOCUMENT = """---
title: "Prices: a guide"
type: method
---
Before any heading.

# The *index*
## Basket `W_1`
It has [640 items](http://example.org).

````sh
# a comment
```
# still code
````

    # indented code

Weights
-------
> # quoted

<!--
# hidden
-->
"""


def found(text, path="/methods/prices.md"):
    return [
        (section.title, section.first, section.last) for section in outline_of(path, text).sections
    ]


def test_only_real_headings_start_sections():
    expected = [("Prices: a guide", 5, 5), ("Basket W_1", 8, 17), ("Weights", 19, 25)]
    assert found(DOCUMENT) == found(DOCUMENT.replace("\n", "\r\n")) == expected
    outline = outline_of("/methods/prices.md", DOCUMENT)
    assert outline[:3] == ("Prices: a guide", "methods", "method")
    basket = outline.sections[1]
    assert (basket.headings[0], basket.summary, basket.has_code) == (
        "The index",
        "It has 640 items.",
        True,
    )


def test_a_document_with_little_in_it_is_still_found():
    assert found("Just words.") == [("prices", 1, 1)]
    assert found("# Only a title\n") == [("Only a title", 1, 1)]
    assert found("a\rb\n# Next\nc") == [("Next", 1, 1), ("Next", 2, 3)]
    assert found("\n\n") == []


def test_a_long_section_is_split_between_its_blocks():
    code = "```\n" + "x = 1\n\n" * 300 + "```\n"
    parts = outline_of("/a.md", f"# Long\n\n{'word ' * 400}\n\n{code}").sections
    assert [(part.title, part.has_code) for part in parts] == [
        ("Long (part 1)", False),
        ("Long (part 2)", True),
    ]
    assert parts[1].text == code


LINES = [
    "",
    "# A",
    "## B",
    "```",
    "words " * 150,
    "- item",
    "===",
    "    code",
    "| a |",
    "\r",
    "<p>",
]


@given(st.lists(st.sampled_from(LINES), max_size=60).map("\n".join))
def test_sections_are_short_do_not_overlap_and_leave_out_no_words(text):
    lines, sections = lines_of(text), outline_of("/a.md", text).sections
    numbers = [number for section in sections for number in range(section.first - 1, section.last)]
    assert numbers == sorted(set(numbers))
    for section in sections:
        assert section.text == "".join(lines[section.first - 1 : section.last])
        assert len(section.text) <= LONGEST_SECTION
    is_title = "===" in text  # underlined, any line can be a heading with nothing below it
    assert is_title or not [
        number for number, line in enumerate(lines) if "words" in line and number not in numbers
    ]
