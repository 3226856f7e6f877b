"""Holds the texts that the browser's scripts show, and Streamlit's own, which they replace.

The scripts get each text as a template in the reader's language, and fill in its parameters. They
keep them, so they can still say what is not saved while the studio is down.
"""

from collections.abc import Callable
from functools import cache

from manifest_server.common.messages import Message, tr, trc, trn
from manifest_server.common.values import JsonObject
from manifest_studio.i18n import Translator

# A script asks for one of these by its id: `text("removeName", { name })`. See assets/language.js.
TEXTS = {
    # Fields and grids
    "yes": tr("yes"),
    "no": tr("no"),
    "ownEntry": tr("Your own entry"),
    "typeAnother": tr("Type another…"),
    "addField": tr("Add a field"),
    "removeName": tr("Remove {name}", name=""),
    "nameAndMeaning": tr("{name}: {text}", name="", text=""),
    "cell": tr("{column}, row {number}", column="", number=0),
    "removeRow": tr("Remove row {number}", number=0),
    # What is not saved, and the actions that it names
    "notSaved": tr("Not yet saved: {field}", field=""),
    "cutOff": tr("The studio cannot be reached. This is kept here, and is sent when it is back."),
    "saveAgain": tr("Save again"),
    "discard": trc("an entry that is not saved", "Discard"),
    "dismiss": tr("Dismiss"),
    "pastingCells": tr("Pasting cells"),
    "removingRow": tr("Removing a row"),
    "goingBack": trc("the browser's button", "Back"),
    "movingAbout": tr("Moving about the sheet"),
    "addingFiles": tr("Adding {names}", names=""),
    "connectionLost": tr("The studio cannot be reached"),
    "connectionAdvice": tr(
        "What you typed is kept in this browser, and is sent when the studio is back. If this "
        "lasts, ask your IT colleagues."
    ),
    # Uploads
    "sendingFiles": tr("Sending the files"),
    "tooLarge": tr(
        "{name} is too large. A file may have up to {megabytes:,} MB.", name="", megabytes=0
    ),
    "notAdded": tr("{name} was not added. {cause}", name="", cause=""),
    "notSent": tr("It cannot be opened, or the studio cannot be reached."),
    "proxyAnswered": tr("A proxy answered {status}.", status=""),
    # The sheet
    "sheet": tr("Sheet {name}", name=""),
    "row": tr("Row"),
    "figure": tr("Figure"),
    "flag": tr("Flag"),
    "columnTitle": tr("Column title"),
    "title": tr("Title"),
    "note": tr("Note"),
    "leftOut": tr("Left out"),
    "otherTable": tr("Another table"),
    "corrections": tr("Correct how the selection is read"),
    "selectionHint": tr(
        "Drag, or hold Shift with the arrow keys, to select a table. Enter comes to these choices, "
        "and Escape goes back."
    ),
    "apply": tr("Apply"),
    "legend": tr("Legend"),
    "goToCell": tr("Go to a row or cell"),
    "goToExample": tr("Go to 120 or C120"),
    "top": trc("of a sheet", "Top"),
    "end": trc("of a sheet", "End"),
}

# A script gives these a `count`.
PLURALS: dict[str, Callable[[int], Message]] = {
    "rows": lambda count: trn("{count:,} row", "{count:,} rows", count),
    "columns": lambda count: trn("{count:,} column", "{count:,} columns", count),
}

_TOOLBAR = [
    tr("Fullscreen"),
    tr("Fullscreen: {chart}", chart=""),
    tr("Close fullscreen"),
    trc("a table's button", "Search"),
    tr("Show/hide columns"),
    tr("Show data"),
    tr("Show chart"),
    tr("Download as PNG"),
    tr("Copy Vega-Lite spec"),
    tr("Copy to clipboard"),
    tr("Copied"),
    tr("Copied!"),
]
_UPLOAD_FAULTS = [
    tr("File must be {size} or smaller.", size=""),
    tr("Only one file is allowed."),
]

# Streamlit has no translations. These are its English texts, exactly as it writes them, under a
# selector of the elements that show them. See assets/streamlit_texts.js.
_STREAMLIT_TEXTS = {
    "[data-testid=stFileUploaderDropzone] :is(p, span, div, button, input)": [
        trc("a button that chooses a file", "Upload"),
        tr("{size}MB per file", size=""),
        tr("{size}GB per file", size=""),
        tr("Drag and drop a file here"),
        tr("Drag and drop files here"),
        tr("Add files"),
        tr("file upload"),
    ],
    "[data-testid=stFileChipDeleteBtn] button": [
        tr("Remove {name}", name=""),
        tr("Cancel upload of {name}", name=""),
    ],
    "[data-testid=stFileChip] [role=alert]": _UPLOAD_FAULTS,
    ":is(.stSelectbox, .stMultiSelect) :is(input, button, [role=group], [role=grid])": [
        tr("Choose an option"),
        tr("Choose options"),
        tr("No options to select"),
        trc("a list of options", "Open"),
        tr("Clear value"),
        tr("Clear all"),
        tr("Selected values"),
        tr("Remove {name}", name=""),
    ],
    "[role=listbox], [role=listbox] *": [
        tr("Suggestions"),
        tr("No results"),
        tr("Add: {text}", text=""),
        tr("Select all"),
        tr("Select {number} matches", number=""),
    ],
    ".stPagination :is(button, [role=navigation])": [
        tr("Pagination"),
        tr("Previous page"),
        tr("Next page"),
        tr("Page {number}", number=""),
    ],
    ":is([data-testid=stElementToolbar], .stCode) button, .copy-to-clipboard-container": _TOOLBAR,
    "[data-testid^=stTooltip][data-testid$=Content] *": [*_TOOLBAR, *_UPLOAD_FAULTS],
    "[data-testid^=stDataFrameColumn], [data-testid^=stDataFrameColumn] *": [
        tr("Dataframe column menu"),
        tr("Copy column name"),
        tr("Sort ascending"),
        tr("Sort descending"),
        trc("of a column", "Statistics"),
        tr("Autosize"),
        tr("Pin column"),
        tr("Unpin column"),
        tr("Hide column"),
        tr("Select all"),
    ],
    ".stDataFrame :is(button, label)": [
        tr("Type to search"),
        tr("Previous Result"),
        tr("Next Result"),
        tr("Close Search"),
    ],
    "[data-testid=stTooltipIcon] button": [tr("Help"), tr("Help for {label}", label="")],
    "[data-testid^=stTabsScroll]": [tr("Scroll tabs left"), tr("Scroll tabs right")],
    ".stSidebar, :is([data-testid=stSidebarHeader], [data-testid=stHeader]) button": [
        tr("Sidebar"),
        tr("Collapse sidebar"),
        tr("Expand sidebar"),
    ],
    "[data-testid=stSkipToContent]": [tr("Skip to main content")],
    "[data-testid=stHeaderActionElements] a": [tr("Link to heading")],
    "[data-testid$=Dropdown] button": [tr("Dismiss")],
    "[data-live-announcer] div": [
        tr("1 option available."),
        tr("{number} options available.", number=""),
    ],
    ".stTextInput button": [tr("Show password"), tr("Hide password")],
    "[data-testid=InputInstructions], [data-testid=InputInstructions] *": [
        tr("Press Enter to apply"),
        tr("Press Ctrl+Enter to apply"),
        tr("Press ⌘+Enter to apply"),
    ],
    ".stProgress [aria-label]": [trc("a progress bar", "progress")],
    "[data-testid=stBaseButton-borderlessIcon] *": [tr("add icon")],
    "[role=dialog] button": [tr("Close")],
}

# Every plural form of every language is that of one of these numbers.
_SAMPLE_COUNTS = (*range(112), 1_000_000)


@cache
def in_language(translator: Translator) -> JsonObject:
    """Returns all that the scripts need in order to write in a language."""
    texts = {name: translator.wording_of(message) for name, message in TEXTS.items()}
    # A browser knows a number's category, such as "one" or "few", and a catalogue knows its form.
    plurals = {
        name: {
            translator.locale.plural_form(count): translator.wording_of(message_for(count))
            for count in reversed(_SAMPLE_COUNTS)
        }
        for name, message_for in PLURALS.items()
    }
    replacements = {
        selector: changed
        for selector, messages in _STREAMLIT_TEXTS.items()
        if (changed := _replacements(messages, translator))
    }
    return {"tag": translator.tag, "texts": texts | plurals, "replacements": replacements}


def _replacements(messages: list[Message], translator: Translator) -> dict[str, str]:
    pairs = ((message.template.singular, translator.wording_of(message)) for message in messages)
    return {english: translation for english, translation in pairs if translation != english}
