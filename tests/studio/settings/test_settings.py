import pytest

from manifest_server import InputError
from manifest_studio.cli import main
from manifest_studio.people import Role
from manifest_studio.settings import read_settings

PROXY = 'address = "https://studio.example.org"\n[proxy]\naccount_header = "X-User"\n'
ROLES = '[roles]\npublishers = ["Head@example.org"]\nviewers = ["*@example.org"]\n'


def read(folder, text):
    (folder / "settings.toml").write_text(text)
    return read_settings(folder, on_loopback=True)


def test_the_highest_matching_role_counts_and_strangers_have_none(tmp_path):
    settings = read(tmp_path, PROXY + ROLES)
    accounts = ("head@EXAMPLE.org", "other@example.org", "head@example.org.example")
    assert list(map(settings.role_of, accounts)) == [Role.PUBLISHER, Role.VIEWER, None]
    assert (settings.is_alone, settings.independent_approval) == (False, True)
    assert (read(tmp_path, "").is_alone, read(tmp_path, "").independent_approval) == (True, False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[review]\nindependant_approval = true", "did you mean review.independent_approval"),
        ('[review]\nindependent_approval = "no"', "must be true or false"),
        ("[oidc]", r"\[oidc\] needs address"),
        (PROXY, "need each other"),
        (ROLES, "need each other"),
        (PROXY + 'addresses = ["proxy"]\n' + ROLES, "proxy.addresses"),
        (PROXY + "addresses = [1]\n" + ROLES, "proxy.addresses must be a list of texts"),
        ("[repository]\naddress = 5", "repository.address must be text in quotes"),
        ("[reveiw]\nindependent_approval = true", "reveiw.independent_approval is not a setting"),
        ("on_loopback = true", "on_loopback is not a setting"),
        ('address = "https://example.org/studio"', "address must be like"),
        ('[assistants.a]\nmodel = "m"', r"\[assistants.a\] needs endpoint and model"),
        ("address = ", "cannot be read"),
    ],
)
def test_a_faulty_setting_stops_the_start(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_a_key_in_quotes_and_an_empty_table_are_taken(tmp_path):
    settings = read(tmp_path, '"review.independent_approval" = true\n[roles]\n[notes]\n')
    assert (settings.independent_approval, settings.is_alone) == (True, True)


def test_another_interface_without_sign_in_is_refused(tmp_path, capsys):
    assert main(["--workspace", str(tmp_path), "--host", "0.0.0.0", "--no-browser"]) == 2
    assert "--allow-anyone" in capsys.readouterr().err
