"""See which claims of a RAG answer its chunks do not back. What this module exports is the public API."""

from grounding.api.answers import check, check_response, grounded_bertscore
from grounding.api.runs import Gate, check_many, compare
from grounding.errors import CitationError, GroundingError
from grounding.judging.pipeline import support
from grounding.judging.scorers.ngram import is_grounded
from grounding.repair.decoding import EvidenceLogitsProcessor
from grounding.report import VERSION as __version__  # noqa: N811
from grounding.report import Chunk, Report, Status

__all__ = [
    "Chunk",
    "CitationError",
    "EvidenceLogitsProcessor",
    "Gate",
    "GroundingError",
    "Report",
    "Status",
    "__version__",
    "check",
    "check_many",
    "check_response",
    "compare",
    "grounded_bertscore",
    "is_grounded",
    "support",
]
