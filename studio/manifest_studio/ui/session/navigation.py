"""A session remembers where its person is, and handlers move them elsewhere."""

from dataclasses import dataclass, field

from manifest_studio.design.draft import Address, item_of
from manifest_studio.ui.session import data_place
from manifest_studio.ui.session.data_place import DataPlace
from manifest_studio.ui.session.pages import Page, Tab, page_of
from manifest_studio.ui.session.state import state_of


@dataclass
class Location:
    """Holds what is open, and what the next drawing has been asked to open or focus."""

    project: str | None = None
    page: Page = Page.TOOLS
    item: Address = ()
    open_tabs: dict[Page, str] = field(default_factory=dict)
    wanted_tabs: dict[Page, str] = field(default_factory=dict)
    """An id that came from the browser's address may name no tab."""
    wanted_field: Address = ()
    """A link, such as a finding's, has just led to this field. It lasts for one drawing."""
    wanted_control: str = ""
    query: dict[str, str] | None = None
    """The browser's address last held these parameters. It is None until the first drawing."""


def location() -> Location:
    return state_of(Location)


def go_to(address: Address) -> None:
    """Opens an item or a table and, if the address goes further, puts the cursor there."""
    location().wanted_field = address
    if address[0] == "data":
        show_data(DataPlace.from_address(address))
    else:
        location().item = item_of(address)
        show_page(Page.TOOLS)


def focus_on(key: str) -> None:
    """Puts the cursor in a control of the drawing in progress."""
    location().wanted_control = key


def show_page(page: Page) -> None:
    location().page = page


def show_tab(tab: Tab) -> None:
    """Opens a tab, and the page that it is on."""
    here = location()
    here.page = page_of(tab)
    here.wanted_tabs[here.page] = tab


def show_data(place: DataPlace) -> None:
    data_place.keep(place)
    show_tab(place.tab)


def open_project(project: str) -> None:
    here = location()
    here.project, here.item = project, ()
    data_place.keep(DataPlace())
    show_page(Page.TOOLS)
