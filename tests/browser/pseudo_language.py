"""A language in which each Latin letter of every message is a Cyrillic one.

Whatever a page then shows in Latin letters has not come from the catalogues.
"""

import re
from string import Formatter, ascii_lowercase, ascii_uppercase

from babel.messages import Catalog
from babel.messages.pofile import write_po

from scripts.translations import messages_in_code
from tests.browser.driving import Officer

CODE = "bg"  # its months are Cyrillic too, and it has the plural forms of English

_LETTERS = {
    ord(letter): first + position
    for letters, first in ((ascii_uppercase, 0x410), (ascii_lowercase, 0x430))
    for position, letter in enumerate(letters)
}
_TEXTS_ON_THE_PAGE = """() => {
    // These show icons by their names, and what a model is sent.
    const NOT_PROSE = `script, style, noscript, [data-testid$=IconMaterial], [translate=no],
        [data-testid^=stExpanderIcon], .stCode pre, .stJson`;
    const texts = [];
    for (const element of document.body.querySelectorAll("*")) {
        if (element.closest(NOT_PROSE)) continue;
        const place = element.closest("[data-testid]")?.dataset.testid;
        for (const node of element.childNodes) {
            if (node instanceof Text) texts.push([place, node.nodeValue]);
        }
        if (element.matches("input[type=text], textarea")) texts.push([place, element.value]);
        for (const name of ["placeholder", "title", "alt", "aria-label", "aria-description"]) {
            texts.push([`${place} ${name}`, element.getAttribute(name) ?? ""]);
        }
    }
    return texts.filter(([, text]) => /[a-z]/i.test(text));
}"""


def pseudo(text):
    return text.translate(_LETTERS)


def write_catalogue(folder):
    """Writes the language as an office would add it."""
    catalogue = Catalog(CODE, fuzzy=False)
    for entry in filter(lambda entry: entry.id, messages_in_code()):
        wording = tuple(map(_wording, entry.id)) if entry.pluralizable else _wording(entry.id)
        catalogue.add(entry.id, wording, context=entry.context)
    folder.mkdir(parents=True)
    with (folder / f"{CODE}.po").open("wb") as file:
        write_po(file, catalogue)


def _wording(template):
    pieces = []
    for words, name, form, _ in Formatter().parse(template):
        pieces.append(pseudo(words).replace("{", "{{").replace("}", "}}"))
        if name is not None:
            pieces.append(f"{{{name}:{form}}}" if form else f"{{{name}}}")
    return "".join(pieces)


def latin_words(text):
    """Returns the words in Latin letters, less those that are shaped like identifiers or codes."""
    text = re.sub(r"\w+://\S+", "", text)
    words = re.findall(r"[\w.-]*\w", text)
    return {word for word in words if re.fullmatch("[A-Za-zÀ-ÿ][a-zà-ÿ-]+", word)}


class PseudoOfficer(Officer):
    """Finds the controls by their English, and notes each text that is in Latin letters."""

    def __init__(self, context):
        super().__init__(context)
        self.texts = {}

    def settled(self):
        super().settled()
        self.does_not_see("The studio met a fault of its own")
        self.read()

    def read(self):
        for place, text in self.page.evaluate(_TEXTS_ON_THE_PAGE):
            self.texts.setdefault(text, f"{self.page.url.partition('&')[2]} {place}")

    def field(self, label):
        return super().field(pseudo(label))

    def button(self, name, exact=False):
        return super().button(pseudo(name), exact)

    def link(self, title):
        return super().link(pseudo(title))

    def tab(self, name):
        super().tab(pseudo(name))

    def sees(self, text):
        super().sees(pseudo(text))

    def does_not_see(self, text):
        super().does_not_see(pseudo(text))
