import pytest

from grounding import check, grounded_bertscore

PLAIN = "The lift carries 46 visitors.\nThe tower is made of iron."


@pytest.mark.parametrize(
    "marked",
    [
        "- The lift carries **46 visitors**.\n- The tower is made of *iron*.",
        "## The lift carries 46 visitors.\n\n---\n\n> 1. The [tower](https://example.org) is made of <b>`iron`</b>.",
    ],
)
def test_markdown_is_no_word_on_either_side(marked):
    for answer, chunk in ((marked, PLAIN), (PLAIN, marked)):
        score = grounded_bertscore(answer, [chunk], threshold=0.95)
        assert (score.precision, score.recall) == (1, 1)
    assert {claim.score for claim in check(marked, [PLAIN], scorer="bertscore", similarity=0.95).checked} == {1}
