"""The commands of query_docs, held to the real programs where this machine has them."""

import json
import os
import shlex
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manifest_server.common.errors import CallError
from manifest_server.sources.documents.shell.folders import Folders
from manifest_server.sources.documents.shell.running import MOST_OUTPUT_BYTES, run

API = '{"paths": {"/b": {"get": {"summary": "Bé"}}, "/a": {}}, "n": [1.10, 12345678901234567890]}'
TEXTS = {
    "/a.md": "# One\nalpha\nBeta 12\n",
    "/api.json": API,
    "/guides/b c.md": "beta\ngamma",
    "/guides/deep/d.md": "delta\n",
}


def output(line, texts=TEXTS):
    return run(line, Folders(texts))["output"]


def flags(*choices):
    return st.lists(st.sampled_from(choices), max_size=3).map(" ".join)


def spelt(form, *parts):
    return st.tuples(*parts).map(lambda values: form.format(*values))


WORDS = ["", "", "ab", "Ab cd", "abab", "a.b", "# é", "É 12", "a|b", "(a)+", " cd\r", "x_ab", "-5"]
texts = spelt("{}{}", st.lists(st.sampled_from(WORDS), max_size=14).map("\n".join), flags("\n"))
number = st.integers(0, 12)
basic = st.sampled_from(
    [
        *("ab", "^a", "b$", "a.b", "^$", "é", "[0-9]", "[[:upper:]]", "[^a-z ]", "a|b", "(a)+"),
        *(r"a\|ab", r"\(ab\)\{2\}", r"\<ab", r"ab\>", r"a\.b", "*", r"b\+", r"\(ab\)\1", "a*"),
    ]
)
extended = st.sampled_from(["a|abab|cd", "(ab){2}", r"\(a\)", "^(#|-)", "[a.]+b?", r"\bcd\b", ""])
address = st.integers(1, 12).map(str) | st.just("$") | basic.map("/{}/".format).filter("/*/".__ne__)
selection = address | spelt("{},{}", address, address | number.map("+{}".format))
instruction = spelt("{}{}", selection, st.sampled_from(["p", "p", "!p", "=", "d"]))
script = st.lists(instruction | address.map("{}q".format), min_size=1, max_size=3).map(";".join)
COMMANDS = {
    "cat": flags("-n", "-b", "-s").map("cat {}".format),
    "head and tail": spelt(
        "{} {} {}",
        st.sampled_from(["head", "tail"]),
        spelt(
            "{}{}",
            st.sampled_from(["-n ", "-n", "--lines=", "-n +", "-n -", "-c ", "-c +"]),
            st.integers(1, 12),
        ),
        flags("-q", "-v"),
    ),
    "sed": spelt("sed {} {}", st.sampled_from(["-n", "-n", ""]), script.map(shlex.quote)),
    "grep": spelt(
        "grep {} {}",
        flags(*"-i -n -v -c -l -L -w -x -o -h -H -m2 -A1 -B2 -C1 -in -2 -q".split()),
        basic.map(shlex.quote)
        | extended.map(lambda pattern: f"-E {shlex.quote(pattern)}")
        | basic.map(lambda pattern: f"-F -e -5 -e {shlex.quote(pattern)}"),
    ),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    if not all(map(shutil.which, ("sh", "sed", "grep"))) or b"GNU" not in _real(
        "sed --version", "."
    ):
        pytest.skip("needs the GNU programs to compare with")
    return tmp_path_factory.mktemp("files")


def _real(line, folder):
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    return subprocess.run(
        ["sh", "-c", line], cwd=folder, env=environment, capture_output=True
    ).stdout


@pytest.mark.thorough
@pytest.mark.parametrize("name", COMMANDS)
@settings(max_examples=200)
@given(st.data(), texts, texts, st.sampled_from(["{} a.md", "{} *.md", "cat b.md a.md | {}"]))
def test_the_output_equals_the_real_programs(folder, name, data, first, second, form):
    line = form.format(data.draw(COMMANDS[name]))
    (folder / "a.md").write_bytes(first.encode())
    (folder / "b.md").write_bytes(second.encode())
    real = _real(line, folder).decode(errors="ignore")
    assert output(line, {"/a.md": first, "/b.md": second}) == real


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("head -n 3 /a.md | tail -2", "alpha\nBeta 12\n"),
        ("cd guides && pwd && cat 'b c.md'", "/guides\nbeta\ngamma"),
        ("cat /guides/b\\ c.md 2>/dev/null | head -1 # a remark", "beta\n"),
        ("cat /../../a.md | head -1", "# One\n"),
        ("grep -q zeta a.md && cat a.md; ls guides", "b c.md\ndeep\n"),
        ("grep zeta a.md || ls -d /guides/*/", "/guides/deep/\n"),
        ("ls /**/*.md", "/a.md\n/guides/b c.md\n/guides/deep/d.md\n"),
        ("ls -lF /guides", "-r--r--r--       10 b c.md\ndr--r--r--        0 deep/\n"),
        ("ls -R guides", "guides:\nb c.md\ndeep\n\nguides/deep:\nd.md\n"),
        ("tree -L 1 /guides", "/guides\n├── b c.md\n└── deep\n\n1 directory, 1 file\n"),
        ("grep -rni beta /", "/a.md:3:Beta 12\n/guides/b c.md:1:beta\n"),
        ("grep -rl --include='*.json' a", "api.json\n"),
        ('grep "a$" /* -h', "alpha\n"),
        ("rg -S beta", "a.md:Beta 12\nguides/b c.md:beta\n"),
        ("rg -S Beta -c", "a.md:1\n"),
        (r"rg -n -C 1 '\d+|zeta' /a.md", "2-alpha\n3:Beta 12\n"),
        ("rg --files -t md -g '!d.md'", "a.md\nguides/b c.md\n"),
        ("cat a.md | rg -o 'l.h'", "lph\n"),
        ("jq -c '.paths | keys' api.json", '["/a","/b"]\n'),
        ("jq -r --arg p /b '.paths[$p].get.summary' api.json", "Bé\n"),
        ("cat api.json | jq .n", "[\n  1.10,\n  12345678901234567890\n]\n"),
        ("jq -cS .paths api.json", '{"/a":{},"/b":{"get":{"summary":"Bé"}}}\n'),
        ("jq -n '$ENV'", "{}\n"),
    ],
)
def test_a_command_line(line, expected):
    assert output(line) == expected


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ls && rm a.md", '"rm" is not a command here. Use cat, head, tail, sed, grep, rg, ls'),
        ("/bin/cat a.md", "is not a command here"),
        ("  ", "is not a command here"),
        ("tail -f a.md", 'the flag "-f" is not supported. These work: -n, -c, -q and -v'),
        ("head -n", "needs a value"),
        ("head -n x a.md", "needs a whole number"),
        ("sed -i 1d a.md", '"-i" is not supported'),
        ("sed -n '1r /etc/passwd' a.md", "can only choose lines"),
        ("sed -n '1w out' a.md", "can only choose lines"),
        ("sed 's/a/b/e' a.md", "can only choose lines"),
        ("grep -f /etc/passwd a.md", '"-f" is not supported'),
        ("rg --pre sh a", '"--pre" is not supported'),
        ("grep -E '(' a.md", "is not valid"),
        ("grep a /guides", "is a folder"),
        ("cat", "needs a file"),
        ("cat /guide/b.md", "Did you mean /guides/b c.md"),
        ("cat ../../etc/passwd", "There is no document"),
        ("cd a.md", "not a folder"),
        ("cat a.md > b.md", "no redirection"),
        ("cat < /etc/passwd", "no redirection"),
        ("cat $(ls)", "substitution"),
        ('cat "`ls`"', "substitution"),
        ("cat $HOME/a.md", "variables"),
        ("cat a.md &", "not a real shell"),
        ("cat 'a.md", "never closed"),
        ("cat a.md |", "missing"),
        ("&& ls", "missing"),
        ("jq -n env", "not available"),
        ("jq -n '\"x\" | modulemeta'", "not available"),
        ('jq -n \'import "a" as $a {search: "/etc"}; $a\'', "not available"),
        ("jq -n '# hidden\ninclude \"a\"; .'", "syntax error"),
        ("jq --rawfile x /etc/passwd -n .", "not supported"),
        ("jq . a.md", "jq: parse error"),
    ],
)
def test_what_is_not_supported_says_why(line, cause):
    with pytest.raises(CallError) as refusal:
        output(line)
    assert cause in str(refusal.value)


@pytest.mark.parametrize("text", ["é line\n" * 9_000, "é" * 40_000, json.dumps([1234] * 12_000)])
def test_cut_output_says_how_to_read_on_and_nothing_is_skipped(text):
    command, read = "cd in && cat long.md", []
    while command:
        answer = run(command, Folders({"/in/long.md": text}))
        assert len(answer["output"].encode()) <= MOST_OUTPUT_BYTES
        read.append(answer["output"])
        command = answer["truncated"] and answer["notice"].partition("To read on: ")[2]
    assert (len(read), "".join(read)) == (3, text)
