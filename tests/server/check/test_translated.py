"""Findings, their examples and the server's errors, as a French or Spanish reader gets them."""

import pickle

import pytest

from manifest_server import InputError
from manifest_server.check import acceptance_for, all_findings, check_manifest, wording_examples
from manifest_server.check.rules import RULES
from manifest_server.common.errors import UnknownCodeError
from manifest_server.common.messages import Message, plain_text, tr
from manifest_server.common.values import walk, with_value
from manifest_server.manifest import parse_manifest
from manifest_server.outbound.web import DATA_SERVICE, ServiceOutage, UntrustedCertificate
from manifest_server.statistics import field_schema, meaning_of
from manifest_studio.i18n import ENGLISH, bundled_translator, reading_with
from tests.server.check.test_rules import LIMIT, MISTAKES, appended, put, with_example

FRENCH, SPANISH = bundled_translator("fr"), bundled_translator("es")
each_language = pytest.mark.parametrize("language", [FRENCH, SPANISH], ids=["fr", "es"])


def in_language(example, language):
    for path, value in walk(example):
        if isinstance(value, Message):
            example = with_value(example, path, language.render(value))
    return example


def findings_of(rule, example):
    manifest = with_example(rule, example)
    return [finding for finding in check_manifest(manifest) if finding.rule == rule.id]


@each_language
def test_every_part_of_a_finding_is_translated(language):
    examples = [with_example(rule, in_language(rule.bad, ENGLISH)) for rule in RULES]
    for manifest in [*examples, *(manifest for _, manifest in MISTAKES)]:
        for finding in check_manifest(manifest):
            labels = [finding.fix.label] if finding.fix else []
            for text in (finding.title, finding.detail, finding.why, *labels):
                assert language.render(text) != text


@each_language
@pytest.mark.parametrize(
    "rule", [rule for rule in RULES if wording_examples(rule.id)], ids=lambda rule: rule.id
)
def test_a_translated_example_still_shows_its_fault(rule, language):
    assert findings_of(rule, in_language(rule.bad, language))
    assert not findings_of(rule, in_language(rule.good, language))


def test_an_example_is_shown_as_lines_and_only_if_it_is_about_words():
    bad, good = wording_examples("two-tools-first")
    assert list(map(SPANISH.render, bad)) == [
        "search_series: Úsela primero.",
        "list_topics: Empiece siempre por aquí.",
    ]
    assert good[1] == "list_topics: Use this to browse."
    assert wording_examples("tool-name") == (["SeriesSearch"], ["search_series"])
    assert wording_examples("default-mismatch") is None
    assert wording_examples("no-such-rule") is None


def test_a_schemas_fault_is_a_whole_spanish_sentence():
    (finding,) = check_manifest(put((*LIMIT, "default"), "five"))
    assert SPANISH.render(finding.message) == (
        "Un valor predeterminado no se ajusta a su parámetro: "
        "el valor predeterminado de «limit» debe "
        'ser un número entero, pero su valor es "five".'
    )


def test_advice_keeps_the_language_of_the_text_whoever_reads_it():
    (rule,) = [rule for rule in RULES if rule.id == "use-not-described"]
    (finding,) = findings_of(rule, in_language(rule.bad, FRENCH))
    assert SPANISH.render(finding.detail) == "añada una frase que empiece por «À utiliser lorsque»."


def test_a_warning_that_one_reader_accepted_is_accepted_for_another():
    manifest = appended("Then call `get_values`.")
    with reading_with(FRENCH):
        (warning,) = check_manifest(manifest)
        manifest["accepted"] = [acceptance_for(warning, manifest) | {"reason": "Bientôt"}]
    with reading_with(SPANISH):
        assert [finding.accepted_because for finding in all_findings(manifest)] == ["Bientôt"]


def test_an_unreadable_file_is_explained_in_spanish():
    with pytest.raises(InputError) as raised:
        parse_manifest(b'{"a": 1,}', "m.json")
    assert SPANISH.render(str(raised.value)) == (
        "No se puede leer m.json en la línea 1, columna 8: el último elemento va seguido de una "
        "coma."
    )


@pytest.mark.parametrize(
    "error",
    [
        InputError(tr("Try again later.")),
        UnknownCodeError(tr("Try again later."), "ref_area", "REF_AREA", "Nord"),
        ServiceOutage(tr("{service} keeps redirecting.", service=DATA_SERVICE), pause=3),
        UntrustedCertificate("expired"),
    ],
    ids=lambda error: type(error).__name__,
)
def test_an_error_keeps_its_message_between_processes(error):
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))
    assert FRENCH.render(str(copy)) == FRENCH.render(str(error)) != str(error)


def test_an_outage_is_said_of_the_address_that_an_officer_typed():
    outage = ServiceOutage(tr("{service} keeps redirecting.", service=DATA_SERVICE))
    assert SPANISH.render(str(outage)).startswith("El servicio de datos redirige sin fin. Esto no")
    assert SPANISH.render(outage.about("example.org")) == "example.org redirige sin fin."


def test_what_a_model_is_given_cannot_be_translated_by_a_page():
    assert FRENCH.render(meaning_of("idno")) == "Identifiant de la série"
    assert FRENCH.render(field_schema("idno")["description"]) == "Identifier of the series"
    assert type(plain_text(tr("Try again later."))) is str
