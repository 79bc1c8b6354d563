"""How well a scorer finds whole answers that are labelled as not grounded, by task and in all.

python -m tests.benchmarks.accuracy FILE [--scorer NAME]... [--every N] [--aside third|quarter] [--cross-validate]
"""

import argparse
import hashlib
from functools import partial

from sklearn.metrics import f1_score, roc_auc_score

from grounding.files.cases import Reader
from grounding.files.opening import InputFile
from grounding.judging.pipeline import WRONG_NUMBER_FACTOR
from grounding.judging.settings import Settings
from grounding.report import Kind, Status
from grounding.runs.batch import check_case
from grounding.runs.labels import overlaps
from grounding.runs.thresholds.examples import labels_of
from grounding.runs.thresholds.fitting import fit_and_validate
from tests.training.meaning.examples import ASIDE, part_of

BY_A_FINDING = (Status.WRONG_NUMBER, Status.CONTRADICTED)


def weakest(report):
    """An answer's score is its weakest claim's, marked down where a number or a contradiction fails that claim."""

    def marked_down(claim):
        failed = claim.status in BY_A_FINDING or any(f.kind in (Kind.NUMBER, Kind.NEGATION) for f in claim.findings)
        return claim.score * (WRONG_NUMBER_FACTOR if failed else 1)

    return min(map(marked_down, report.checked), default=1)


def describe(judged):
    bad = [not labels.grounded for _, labels in judged]
    flagged = [report.status == "flagged" for report, _ in judged]
    parts = [
        f"{len(judged):,} answers",
        f"F1 {100 * f1_score(bad, flagged):.1f} (flagging everything {100 * f1_score(bad, [True] * len(bad)):.1f})",
        f"AUROC {100 * roc_auc_score(bad, [-weakest(report) for report, _ in judged]):.1f}",
    ]
    for status in BY_A_FINDING:
        right = [
            any(map(partial(overlaps, claim), labels.spans))
            for report, labels in judged
            for claim in report.claims
            if claim.status is status and labels.spans is not None
        ]
        parts += [f"{status} on a marked error {sum(right)} of {len(right)}"] * bool(right)
    return "; ".join([*parts, *by_claim(judged)])


def by_claim(judged):
    """Marked errors that a flagged claim touches; and of grounded answers, the claims and answers with no flag."""
    marked = [(report, labels.spans) for report, labels in judged if labels.spans is not None]
    good = [report for report, spans in marked if not spans]
    shares = {
        "caught": [any(c.flagged and overlaps(c, span) for c in r.checked) for r, spans in marked for span in spans],
        "passed": [claim.status is Status.SUPPORTED for report in good for claim in report.checked],
        "clean": [report.status != "flagged" for report in good],
        "doubtful": [claim.doubtful for report in good for claim in report.checked],
    }
    return [f"{name} {100 * sum(some) / len(some):.1f}" for name, some in shares.items() if some]


def held_aside(cases, part):
    """Groups go by their hash: the lowest third, or the quarter that `meaning` never saw."""
    hashes = {case.extra["group"]: hashlib.sha1(case.extra["group"].encode()).digest() for case in cases}
    ordered = sorted(hashes, key=hashes.get)
    aside = ordered[: len(ordered) // 3] if part == "third" else [group for group in ordered if part_of(group) == ASIDE]
    return [case for case in cases if case.extra["group"] in aside]


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("file")
parser.add_argument("--scorer", action="append")
parser.add_argument("--every", type=int, default=1, help="take every Nth row")
parser.add_argument("--aside", choices=["third", "quarter"], help="take only the groups that were held aside")
parser.add_argument("--model")
parser.add_argument("--cross-validate", action="store_true", help="also score with weights fitted on the other folds")
given = parser.parse_args()
cases = list(Reader().read(InputFile(given.file)))[:: given.every]
cases = held_aside(cases, given.aside) if given.aside else cases
settings = [Settings(name, model=given.model) for name in given.scorer or ["overlap"]]
# Row by row, so that two scorers with one model find its results still cached.
for results in zip(*([check_case(case, one) for one in settings] for case in cases), strict=True):
    assert not any(report.error for _, report in results)
    name, labels = results[0].report.scorer, labels_of(results, {})
    runs = {name: results}
    if given.cross_validate and any(claim.signals for _, report in results for claim in report.claims):
        runs[f"{name}, cross-validated"] = fit_and_validate(results, labels, name)[1]
    for title, run in runs.items():
        tasks = {}
        for (case, report), known in zip(run, labels, strict=True):
            tasks.setdefault(case.extra.get("task"), []).append((report, known))
        for task, judged in tasks.items():
            if len(tasks) > 1 and len({known.grounded for _, known in judged}) > 1:
                print(f"{title}, {task}: {describe(judged)}")
        print(f"{title}: {describe([pair for judged in tasks.values() for pair in judged])}", flush=True)
