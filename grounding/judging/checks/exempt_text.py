"""Which faults overrule which exemption."""

from grounding.judging.models.defaults import MULTILINGUAL_MODEL
from grounding.reading.claims.exemptions import CODE, GAP, HEADING, LEAD_IN, PLEASANTRY, QUESTION, REFUSAL, YES_OR_NO
from grounding.report import Kind

OTHER_LANGUAGE = (
    "Its sources are in another language, so only its figures and codes could be compared. "
    f"The nli scorer with the model {MULTILINGUAL_MODEL} can judge its meaning."
)
NOT_ENGLISH = (
    "Meaning reads only English, so only its figures and codes could be compared. "
    f"The nli scorer with the model {MULTILINGUAL_MODEL} reads other languages."
)

# Exempt text is still examined, and is a claim after all if it has a fault of one of these kinds.
OVERRULED_BY = {
    HEADING: (Kind.IDENTIFIER,),
    LEAD_IN: (Kind.IDENTIFIER,),
    QUESTION: (Kind.IDENTIFIER,),
    CODE: (Kind.IDENTIFIER,),
    PLEASANTRY: (Kind.IDENTIFIER, Kind.NEGATION),
    REFUSAL: (Kind.IDENTIFIER, Kind.NUMBER, Kind.NEGATION),
    GAP: (Kind.IDENTIFIER, Kind.NUMBER),
    YES_OR_NO: (Kind.NEGATION,),
    OTHER_LANGUAGE: (Kind.IDENTIFIER, Kind.NUMBER),
    NOT_ENGLISH: (Kind.IDENTIFIER, Kind.NUMBER, Kind.NEGATION),
}
