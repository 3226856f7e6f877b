"""The languages' files, the notation of their phrases, and advice in the text's own language."""

import json
import os
import re
import shutil
import sys
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import manifest_server
from manifest_server import check_manifest, read_project
from manifest_server.check.sentences import read_sentences, split_sentences
from manifest_server.manifest.language import known_languages, readable_languages
from manifest_server.manifest.validation import Validator, value_faults
from manifest_studio.common import bundled
from manifest_studio.export.server import server_files
from tests.server.check.offices import edited
from tests.support import json_values, run

BUILT_IN = "any number year period code name quoted mention question exclamation".split()


@pytest.mark.parametrize("language", readable_languages(), ids=repr)
def test_a_file_has_every_cue_and_keeps_to_the_notation(language):
    english = known_languages()["en"]
    assert language.phrases.keys() == english.phrases.keys()
    assert language.advice.keys() == english.advice.keys()
    assert language.words.keys() <= english.words.keys()
    lists = {*BUILT_IN, *language.words, *language.values}
    for phrase in (phrase for phrases in language.phrases.values() for phrase in phrases):
        first = phrase.split()[0]
        assert not first.endswith("?") and first[0] not in "!.$", phrase
        assert set(re.findall(r"<(\w+)>", phrase)) <= lists, phrase
        for step in phrase.split():
            choices = step.strip("!?").split("|")
            assert len(choices) == 1 or not {"^", "$", "$$", "..."} & set(choices), phrase
            assert not any(re.fullmatch(r"\w{,2}\*|\*\w|\*\w{4,}|.*'.*", c) for c in choices), (
                phrase
            )


@pytest.mark.parametrize(
    ("language", "text", "openers"),
    [
        ("en", "Scans the published series of the office", ("Returns", "Use this when")),
        ("fr", "Parcourt les séries publiées de l'institut", ("Renvoie", "À utiliser lorsque")),
        ("es", "Recorre las series publicadas del instituto", ("Devuelve", "Úsela cuando")),
    ],
)
def test_advice_is_in_the_language_of_the_text(language, text, openers):
    topics = "population, prix, transport, commerce, climat, agriculture, énergie, santé, finance"
    manifest = edited(
        language, f"search = {text} ({topics}, tourisme, logement, culture, art, sport)."
    )
    details = [
        finding.detail
        for finding in check_manifest(manifest)
        if finding.rule.endswith("not-described")
    ]
    assert details == [f'add a sentence that starts with "{opener}".' for opener in openers]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("fr", "Commencez ici. Avec deux ou trois mots, vous obtiendrez les séries du sujet"),
        ("fr", "Passez par cet outil dès que le sujet est connu : on obtient les séries du sujet"),
        ("es", "Empiece por aquí. Con dos o tres palabras obtendrá las series del tema"),
        ("es", "Conviene acudir a ella con el tema en la mano, y recibirá las series del tema"),
    ],
)
def test_natural_ways_to_say_when_and_what_get_no_advice(language, text):
    manifest = edited(language, f"search = {text} (idno, name, periodicity, measurement_unit) .")
    manifest["tools"][0]["description"] += " Transport, climat, commerce, santé."
    assert [finding.rule for finding in check_manifest(manifest)] == ["range-not-enforced"]


def test_a_new_language_needs_only_its_file(tmp_path):
    package = shutil.copytree(Path(manifest_server.__file__).parent, tmp_path / "manifest_server")
    file = package / "manifest" / "languages" / "de.json"
    german = json.loads(file.read_bytes()) | {"phrases": {"screen": ["klicken sie"]}}
    file.write_text(json.dumps(german), encoding="utf-8")
    text = "Die Zahlen der Behörde. Klicken Sie auf den Knopf und die Liste ist da."
    manifest = edited("en", f"server = {text}")
    assert "written-for-a-screen" not in [finding.rule for finding in check_manifest(manifest)]
    script = (
        "import json, sys, manifest_server\n"
        "print([one.rule for one in manifest_server.check_manifest(json.loads(sys.argv[1]))])"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    found = run(sys.executable, "-c", script, json.dumps(manifest), env=environment)
    assert "written-for-a-screen" in found


def test_the_files_travel_in_an_export():
    exported = server_files(read_project(bundled.EXAMPLE))
    assert {f"manifest_server/manifest/languages/{code}.json" for code in known_languages()} <= set(
        exported
    )


def test_a_shortened_word_ends_no_sentence():
    assert split_sentences("A year, e.g. 2024. Une zone, p. ex. NAT.\nEnd") == [
        "A year, e.g. 2024.",
        "Une zone, p. ex. NAT.",
        "End",
    ]


@pytest.mark.parametrize(
    ("text", "is_affirmed"),
    [
        ("It is the best, and you can filter by sex.", True),
        ("It does not sort, chart or filter by sex.", False),
        ("It does not sort, but it can filter by sex.", True),
        ("If you do not want the total, filter by sex.", True),
        ("Do not forget to filter by sex.", True),
        ("Filtering by sex is not supported.", False),
        ('The user may say "filter by sex".', False),
    ],
)
def test_a_negation_reaches_as_far_as_its_clause(text, is_affirmed):
    assert bool(read_sentences(text)[0].affirmed("filtering")) is is_affirmed


WORDS = sorted({word for language in readable_languages() for word in language.vocabulary})
MARKS = [
    *'.,;:()[]"«»`?!-',
    "...",
    "NAT",
    "1",
    "2024-Q1",
    "1-5",
    "YYYY",
    "search_series",
    "²",
    "\n",
]


@given(
    st.sampled_from(["en", "fr", "es"]),
    st.sampled_from(["search", "figures", "limit", "area", "start", "language", "guidance"]),
    st.lists(st.sampled_from(WORDS) | st.sampled_from(MARKS), max_size=25),
)
def test_any_run_of_known_words_is_read_without_raising(language, place, words):
    findings = check_manifest(edited(language, f"{place} = {' '.join(words)}"))
    assert all(finding.message for finding in findings)


@given(
    st.sampled_from(["string", "integer", "number", "boolean", "array", "object", "null"]),
    st.dictionaries(st.sampled_from(["minimum", "maximum"]), st.integers(-2, 2)),
    st.dictionaries(st.sampled_from("ab"), st.integers(-3, 3) | json_values),
    st.lists(st.sampled_from("ab"), unique=True),
)
def test_the_quick_judgement_of_a_plain_example_agrees_with_jsonschema(kind, ends, call, required):
    schema = {"type": "object", "properties": {"a": {"type": kind, **ends}}, "required": required}
    schema["additionalProperties"] = False
    assert value_faults(schema, call) == Validator(schema).faults(call)


@pytest.mark.parametrize(
    "typed",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("'", "’").replace(" :", "\u202f:").replace("'à ", "'à\u00a0"),
        lambda text: text.replace(" ", "  "),
        str.upper,
    ],
    ids=["loose accents", "typographic marks", "double spaces", "capitals"],
)
def test_a_mistake_is_found_however_it_is_typed(typed):
    notice = typed("Attention : les données sont fermées jusqu'à nouvel ordre.")
    findings = check_manifest(edited("fr", f"figures + {notice}"))
    assert [finding.rule for finding in findings if finding.severity == "warning"] == ["goes-stale"]
