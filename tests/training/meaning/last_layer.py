"""Fitting the weights that join the tagger's reading to the rules' findings."""

import random
from dataclasses import replace

from grounding import check
from grounding.runs.thresholds.fitting import fit
from tests.training.meaning.examples import TUNING, edited, own_scenarios, public_rows

_PUBLIC_WEIGHT = 3  # real answers decide, and they are the fewer


def tuning_rows(paths, seed):
    """Answers that the adapter was not trained on: the public ones, and each scenario faithful and with errors."""
    chance, rows = random.Random(seed), public_rows(paths, TUNING) * _PUBLIC_WEIGHT
    for one in own_scenarios(TUNING):
        errors = chance.sample(one["errors"], len(one["errors"]))
        rows += [edited(one, edits) for edits in (one.get("rewordings", ()), errors[::2], errors[1::2])]
    return rows


def labelled_claims(rows):
    """Each claim that the tagger read, and whether it is backed."""
    for row in rows:
        report = check(row["answer"], row["chunks"], question=row["question"], scorer="meaning", strict=False)
        for claim in (claim for claim in report.checked if claim.signals):
            yield claim, not any(start < claim.end and claim.start < end for start, end in row["spans"])


def fit_last_layer(rows):
    fitted_on = f"{len({row['answer'] for row in rows}):,} labelled answers"
    return replace(fit(list(labelled_claims(rows)), "meaning"), fitted_on=fitted_on)
