"""These ids name the pages and their tabs, in the code and in the browser's address.

Their labels are given where they are drawn.
"""

from enum import StrEnum


class Page(StrEnum):
    TOOLS = "tools"
    DATA = "data"
    PREVIEW = "preview"
    TRY = "try"
    REVIEW = "review"
    PUBLISH = "publish"
    PROJECTS = "projects"


class ToolsTab(StrEnum):
    INPUTS = "inputs"
    OUTPUTS = "outputs"
    EXAMPLE = "example"
    BINDING = "binding"


class DataTab(StrEnum):
    PUBLISHED = "published"
    ADD = "add"
    CODES = "codes"
    SEARCH = "search"


class TryTab(StrEnum):
    CALL = "call"
    QUESTIONS = "questions"
    TRIAL = "trial"
    BY_HAND = "by-hand"
    RESULTS = "results"
    USAGE = "usage"


class ReviewTab(StrEnum):
    CHANGES = "changes"
    MEETING = "meeting"
    SECOND_READER = "second-reader"
    SPREADSHEET = "spreadsheet"
    HISTORY = "history"


class ProjectsTab(StrEnum):
    LIST = "list"
    IMPORT = "import"


Tab = ToolsTab | DataTab | TryTab | ReviewTab | ProjectsTab

_PAGE_OF = {
    ToolsTab: Page.TOOLS,
    DataTab: Page.DATA,
    TryTab: Page.TRY,
    ReviewTab: Page.REVIEW,
    ProjectsTab: Page.PROJECTS,
}


def page_of(tab: Tab) -> Page:
    return _PAGE_OF[type(tab)]
