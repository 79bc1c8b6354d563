import pytest

from grounding import check


def claim_of(answer, *chunks):
    (claim,) = check(answer, chunks).claims
    return claim


@pytest.mark.parametrize(
    ("answer", "chunk"),
    [
        ("The children built shelters.", "A child builds a shelter."),
        ("The cafe has Wi-Fi and takeout.", "The café has WiFi and take out."),
        ("The ＡＰＩ is efficient.", "The API is ef\u00adﬁcient."),
        ("They organised the colours.", "They organized the colors."),
        ("It requires certification.", "It re-\nquires certi-\nfication."),
        ("Die Häuser wurden an der Straße gebaut.", "Das Haus wurde an der Strasse gebaut."),
        ("Les musées sont fermés.", "Le musée est fermé."),
        ("Las playas están cerradas.", "La playa está cerrada."),
        ("Музей закрыт.", "музей закрыт сегодня"),
        ("图书馆周末开放。", "图书馆在周末开放。"),
        ("According to the retrieved support documents, the pool is heated.", "The pool is heated."),
        ("Based on the information provided, the pool is heated.", "The pool is heated."),
    ],
)
def test_the_same_words(answer, chunk):
    assert claim_of(answer, chunk).score == 1


@pytest.mark.parametrize(
    ("answer", "chunk"),
    [
        ("Le chat de la maison est dans le jardin.", "Le prix de la place est dans le guide."),
        ("Der Hund ist in dem Garten.", "Der Preis ist in dem Katalog."),
        ("企鹅守卫大门。", "图书馆每周一闭馆。"),
    ],
)
def test_filler_is_no_support(answer, chunk):
    assert claim_of(answer, chunk).score == 0


def test_a_swapped_name_comes_with_the_name_in_its_place():
    (finding,) = claim_of(
        "The prize went to Helena Lind in spring.", "The prize went to Oscar Lind in spring."
    ).findings
    assert (finding.kind, finding.text, finding.expected) == ("name", "Helena Lind", "Oscar Lind")


def test_a_quotation_must_be_word_for_word():
    chunk = 'She said "the wall held. The town is safe" on Monday.'
    assert claim_of('She said "the wall held ... town is safe".', chunk).findings == ()
    assert [f.kind for f in claim_of('She said "the town held".', chunk).findings] == ["quote"]


@pytest.mark.parametrize(
    ("answer", "chunk"),
    [
        ("Refunds are never issued in cash.", "Refunds are issued in cash."),
        ("Guests can bring pets.", "Guests cannot bring pets."),
        ("The plan doesn’t include dental care.", "The plan includes dental care and glasses."),
        ("There is a fee for parking.", "There is no fee for parking."),
        ("The warranty covers theft.", "The warranty covers water damage, but it does not cover theft."),
        ("Dogs are allowed.", "Dogs are not allowed."),
        ("The vaccine is not safe for infants.", "In trials the vaccine was safe for infants."),
        ("Die Garantie gilt nicht für Akkus.", "Die Garantie gilt für Akkus."),
        ("Le musée n'est pas ouvert le lundi.", "Le musée est ouvert le lundi."),
        ("图书馆周末不开放。", "图书馆周末开放。"),
    ],
)
def test_a_flipped_negation(answer, chunk):
    assert claim_of(answer, chunk).status == "contradicted"


@pytest.mark.parametrize(
    ("answer", "chunk"),
    [
        ("The plan covers dental care.", "The plan not only covers dental care but also glasses."),
        ("The plan does not cover theft.", "The plan fails to cover theft."),
        ("The plan does not cover floods.", "The plan does not cover fire, theft or floods."),
        ("The drug is approved for adults.", "The drug is not approved for children. The drug is approved for adults."),
        ("The light turns green.", "If the light does not turn green, call us."),
        ("The room has no windows.", "It is a room without windows."),
        ("Dogs are allowed in the garden.", "Cats are not allowed in the garden, but dogs are."),
    ],
)
def test_no_flipped_negation(answer, chunk):
    assert claim_of(answer, chunk).status == "supported"
