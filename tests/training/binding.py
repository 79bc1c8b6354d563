"""Fit the weights of `Binding`, and write them into the package.

In a faithful answer, a figure speaks of a fact that has its value, or of none if no fact has. The features never see
the value, so the weights learn from the words alone which fact that is.
"""

import json
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from grounding.files.chunk_values import as_chunks
from grounding.judging.checks import binding
from grounding.judging.checks.check import Check
from grounding.judging.checks.numbers.agreement import gives, significant_digits
from grounding.judging.checks.numbers.candidates import candidates_for, hints_for
from grounding.reading.claims.cutting import read_claims
from grounding.reading.claims.statement import Statement
from grounding.reading.evidence.facts import claim_fact
from grounding.reading.evidence.sources import Sources
from grounding.reading.languages import ENGLISH
from tests.training import scenarios, tables

_BY_CHANCE = 0.1  # for each digit, that a fact has the value of a figure which is derived or the asker's
_RIDGE = 0.3
_NAMES = binding.Features._fields
_FOR, _AGAINST = _NAMES.index("unsaid_label"), _NAMES.index("none")
_SIGNS = [(0, None)] * _FOR + [(None, 0)] * (_AGAINST - _FOR) + [(None, None)] * (len(_NAMES) - _AGAINST)


def figures(row):
    """Each figure's fact, its candidates and its hints."""
    chunks, question = as_chunks(row["chunks"]), Statement(row["question"] or "", ENGLISH)
    sources = Sources(chunks, ENGLISH)
    for claim in read_claims(row["answer"], chunks, question):
        check = Check(claim, question, sources, sources.scope(claim.cites) if claim.cites else sources.everything)
        for value in claim.statement.quantities if claim.reason is None else ():
            ours = claim_fact(claim, (value.lead, value.end), value)
            if not value.loose and (candidates := candidates_for(check, ours)):
                yield ours, candidates, hints_for(check)


def choices(rows):
    """Arrays by figure and option: the features, and the log of how well each option explains the figure's value."""
    found = [figure for row in rows for figure in figures(row)]
    shape = len(found), 1 + max(len(candidates) for _, candidates, _ in found)
    values, explains, exists = np.zeros((*shape, len(binding.Features._fields))), *np.full((2, *shape), -np.inf)
    for row, (ours, candidates, hints) in enumerate(found):
        options = binding.options(ours, candidates, hints)
        values[row, : len(options)], exists[row, : len(options)] = options, 0
        explains[row, 0] = np.log(_BY_CHANCE) * significant_digits(ours.figure)
        explains[row, 1 : len(options)] = [0 if gives(one, ours) else -np.inf for one in candidates]
    return values, explains, exists


def loss(weights, values, explains, exists):
    scores = values @ weights
    given, possible = scores + explains, scores + exists
    chosen, total = logsumexp(given, axis=1, keepdims=True), logsumexp(possible, axis=1, keepdims=True)
    gradient = np.einsum("ij,ijk->k", np.exp(possible - total) - np.exp(given - chosen), values)
    return (total - chosen).sum() + _RIDGE * weights @ weights / 2, gradient + _RIDGE * weights


def accuracy(weights, values, explains, exists):
    """The share of figures whose best option is a fact with their value, or none where there is no such fact."""
    best, is_given = (values @ weights + exists).argmax(axis=1), (explains[:, 1:] == 0).any(axis=1)
    return np.where(is_given, explains[np.arange(len(best)), best] == 0, best == 0).mean()


if __name__ == "__main__":
    data = choices([*scenarios(), *tables.examples(150), *tables.pairs(60)])
    fitted = minimize(loss, np.zeros(data[0].shape[2]), data, jac=True, bounds=_SIGNS)
    weights = dict(zip(binding.Features._fields, fitted.x.round(2).tolist(), strict=True))
    Path(binding.__file__).with_suffix(".json").write_text(json.dumps(weights, indent=2) + "\n", "utf-8")
    print(weights, f"\nLoss {fitted.fun:.0f}; {accuracy(fitted.x, *data):.1%} of {len(data[0]):,} figures bound right")
