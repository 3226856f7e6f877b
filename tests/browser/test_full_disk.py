import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.thorough

resource = pytest.importorskip("resource", reason="needs Linux, to take the disk from a process")


@pytest.fixture
def set_disk(studio):
    def set_disk(is_full):
        most = 1 if is_full else resource.RLIM_INFINITY
        resource.prlimit(studio.process.pid, resource.RLIMIT_FSIZE, (most, resource.RLIM_INFINITY))

    yield set_disk
    set_disk(is_full=False)


def test_on_a_full_disk_texts_stay_on_the_page_until_they_are_saved(officer, studio, set_disk):
    before = studio.stored().tools[0].description
    set_disk(is_full=True)
    officer.retype("Description", "Typed on a full disk")
    officer.sees("Not saved: the disk")
    officer.field("Description").press_sequentially(", and more.")
    officer.page.get_by_text("Comment or suggest a wording").click()
    officer.page.get_by_role("textbox", name="Comment").fill("A remark")
    officer.settled()
    expect(officer.page.get_by_role("textbox", name="Comment")).to_have_value("A remark")
    officer.go("Publish")
    officer.sees("Typed on a full disk, and more.")
    officer.sees("a field is not saved")
    officer.go("Tools")
    expect(officer.field("Description")).to_have_value("Typed on a full disk, and more.")
    assert studio.stored().tools[0].description == before

    set_disk(is_full=False)
    officer.click("Save again")
    officer.go("Review")  # any press sends the remark again
    officer.sees("all changes saved")
    assert studio.stored().tools[0].description == "Typed on a full disk, and more."
