"""Rewriting a flagged claim from its evidence with a small local model."""

import re
import threading
from pathlib import Path
from typing import Any

from grounding.judging.models.cache import Cache
from grounding.judging.models.defaults import WRITER_MODEL
from grounding.judging.models.hub import TORCH_FILES, load_model
from grounding.judging.models.runtimes import explained, import_transformers, load_pretrained
from grounding.judging.settings import Settings
from grounding.reading.text.markers import read_markers
from grounding.reading.text.words import blank
from grounding.repair.decoding import EvidenceLogitsProcessor
from grounding.repair.edits import Edit, EditKind, apply_edits, edit_at
from grounding.repair.suggestions import recheck
from grounding.report import Claim, Report, Status

_PROMPT = (
    "Source: {evidence}\n\nDraft: {claim}\n\nThe draft is wrong. "
    "Write one full sentence that says what the source says about it."
)
_BEAMS = 4
_LONGEST_EVIDENCE = 1500


class Writer:
    def __init__(self, name: str) -> None:
        self.name, self._lock, self._transformers = name, threading.Lock(), import_transformers("Rewriting")
        load_model(name, TORCH_FILES, self._load)

    def _load(self, folder: Path) -> None:
        config = self._transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        self._continues = not config.is_encoder_decoder
        kind = self._transformers.AutoModelForCausalLM if self._continues else self._transformers.AutoModelForSeq2SeqLM
        self.tokenizer, self._model = load_pretrained(kind, folder, "float32")

    def write(self, prompt: str, processors: list[EvidenceLogitsProcessor], **options: Any) -> list[str]:
        with self._lock, explained(self.name, "run"):
            if self._continues and self.tokenizer.chat_template:
                messages = [{"role": "user", "content": prompt}]
                prompt = self.tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
            inputs = self.tokenizer(prompt, return_tensors="pt", return_token_type_ids=False)
            written = self._model.generate(**inputs, logits_processor=processors, **options)
            skipped = inputs["input_ids"].shape[1] if self._continues else 0
            return list(map(str.strip, self.tokenizer.batch_decode(written[:, skipped:], skip_special_tokens=True)))


_writers: Cache[str, Writer] = Cache(1)


def load_writer(name: str) -> Writer:
    return _writers.get(name, Writer)


def rewrite_claim(report: Report, claim: Claim, settings: Settings, model: str = WRITER_MODEL) -> Edit | None:
    """A generated sentence in the claim's place, if the model writes one that then checks as supported."""
    sentences = [report.chunks[place.chunk - 1].text[place.start : place.end] for place in claim.evidence]
    evidence = " ".join(
        s for i, s in enumerate(sentences) if not i or sum(map(len, sentences[: i + 1])) <= _LONGEST_EVIDENCE
    )
    if not evidence.strip():
        return None
    writer, markers = load_writer(model), read_markers(claim.text, report.chunks)
    draft = " ".join(blank(claim.text, (marker[:2] for marker in markers)).split())
    cited = "".join(claim.text[marker.start : marker.end] for marker in markers)
    strict = EvidenceLogitsProcessor(writer.tokenizer, evidence, strength=1.0, strict=True)
    options = {"num_beams": _BEAMS, "num_return_sequences": _BEAMS, "max_new_tokens": 70, "no_repeat_ngram_size": 4}
    for text in writer.write(_PROMPT.format(evidence=evidence, claim=draft), [strict], do_sample=False, **options):
        sentence = re.split(r"(?<=[a-z\d)][.!?])\s+(?=[A-Z])|\n", text)[0].rstrip(" .")
        if len(sentence.split()) < 3:
            continue
        ending = claim.text[-1] if claim.text[-1] in ",;" else "."
        after = f"{sentence[0].upper()}{sentence[1:]} {cited}".rstrip() + ending
        edit = edit_at(EditKind.REWRITE, report.answer, claim.start, claim.end, after)
        mended = recheck(report, apply_edits(report.answer, [edit]), settings)
        new = [one for one in mended.claims if edit.start <= one.start < edit.start + len(edit.after)]
        if new and all(one.status is Status.SUPPORTED and not one.flagged for one in new):
            return edit
    return None
