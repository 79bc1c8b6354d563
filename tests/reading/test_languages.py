import re

import pytest
import Stemmer

from grounding import check
from grounding.reading.languages import LANGUAGES, language_for
from grounding.reading.languages.patterns import by_name
from grounding.reading.quantities.units import SYMBOLS
from grounding.reading.text.detection import detect_language

RULES = [
    pytest.param(code, kind, rule, id=f"{code}: {rule.name}")
    for code, language in LANGUAGES.items()
    for kind in ("attributions", "refusals", "courtesies")
    for rule in getattr(language.framing, kind)
]


@pytest.mark.parametrize(("code", "kind", "rule"), RULES)
def test_each_rule_fits_its_example_and_leaves_nothing_to_check(code, kind, rule, monkeypatch):
    assert re.search(rule.pattern, rule.example.lower())
    monkeypatch.setattr("grounding.judging.pipeline.detect_language", lambda *_: language_for(code))
    (claim,) = check(rule.example, ["-"]).claims
    assert {"attributions": "no words", "refusals": "declines", "courtesies": "pleasantry"}[kind] in claim.reason


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_a_file_names_only_what_exists(language):
    assert language.stemmer in (None, *Stemmer.algorithms())
    assert set(by_name(language.measures.units).values()) <= set(SYMBOLS)
    assert language.grammar.isdisjoint(language.negations)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "Dogs travel free."), ("en", "Café Müller sells cakes."), ("en", "MIT license, warranty"),
        ("en", "iPhone 15 Pro Max 的价格是多少"), ("de", "Der Turm ist 80 Meter hoch."), ("fr", "La ville a 90 ponts."),
        ("es", "El museo no abre el sábado."), ("it", "Il museo è aperto la domenica."),
        ("nl", "De winkel is op zondag open."), ("pl", "Muzeum jest otwarte w sobotę."), ("ru", "Музеи закрыты."),
    ],
)  # fmt: skip
def test_detection(code, text):
    assert detect_language(text).code == code


@pytest.mark.parametrize(
    ("answer", "chunk"),
    [
        ("Le biblioteche sono chiuse la domenica.", "La domenica le biblioteca sono chiusa."),
        ("Библиотеки работают в субботу.", "Библиотека работает в субботы."),
        ("Muzeum je otevřeno, ne zdarma, v sobotu.", "V sobotu je muzeum otevřeno, ne zdarma."),
    ],
)
def test_a_language_without_a_file_is_stemmed_where_it_can_be(answer, chunk):
    (claim,) = check(answer, [chunk]).claims
    assert (claim.status, claim.score) == ("supported", 1)


def test_another_languages_negation_denies_nothing():
    """In Swedish "ni" is "you"; in French and Spanish it is "nor"."""
    assert (
        check("Nu kan ni boka de nya rummen på hotellet.", ["Nu kan de boka de nya rummen på hotellet."]).status
        == "grounded"
    )


def test_one_languages_phrases_stay_out_of_anothers_text():
    """In German "fast" is "almost"."""
    assert check("It was a fast 100 miles.", ["It was a fast 104 miles."]).status == "flagged"
    assert check("Es sind fast 100 Kilometer.", ["Es sind 98 Kilometer."]).status == "grounded"


@pytest.mark.parametrize(
    ("answer", "chunk", "statuses"),
    [
        ("O museu abre no sábado.", "O museu abre sábado e domingo.", ["supported"]),
        ("O museu não abre no sábado.", "O museu abre no sábado.", ["contradicted"]),
        ("A cidade tem vinte e uma pontes.", "A cidade tem 21 pontes.", ["supported"]),
        ("A empresa tem 1,2 milhões de clientes.", "A empresa tem 1.200.000 clientes.", ["supported"]),
        ("O tratado é de 4 de maio de 1932.", "O tratado é de 4 de março de 1932.", ["wrong-number"]),
        ("O prazo é de um mês.", "O prazo é de três meses.", ["wrong-number"]),
        ("Há mais de 200 quartos no hotel.", "Há 214 quartos no hotel.", ["supported"]),
        ("Claro! Segundo o documento, o prazo é de duas semanas.", "O prazo é de 14 dias.", ["skipped", "supported"]),
        ("Não encontrei essa informação nos documentos.", "O prazo é de 14 dias.", ["skipped"]),
    ],
)
def test_portuguese(answer, chunk, statuses):
    assert [claim.status for claim in check(answer, [chunk]).claims] == statuses


@pytest.mark.parametrize(
    ("answer", "chunk", "status"),
    [
        ("De huur is 1250 euro per maand.", "De huur is 1.250 euro per maand.", "supported"),
        ("Los Angeles: 1.2 staff", "Los Angeles office: 1,200 staff", "wrong-number"),
        ("Le magasin accepte les cartes.", "Le magasin n'accepte que les cartes.", "supported"),
        ("Le magasin n'accepte pas les cartes.", "Le magasin n'accepte que les cartes.", "contradicted"),
        ("O plano custa R$ 50.", "O plano custa 50 reais.", "supported"),
        ("O plano custa R$ 50 por mês.", "O plano custa US$ 50 por mês.", "wrong-number"),
        ("The plan costs HK$50.", "The plan costs NZ$50.", "wrong-number"),
    ],
)
def test_what_looks_like_another_language_or_currency(answer, chunk, status):
    assert [claim.status for claim in check(answer, [chunk]).claims] == [status]
