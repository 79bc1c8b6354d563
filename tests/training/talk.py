"""Fit the classifier that tells facts from talk and refusals, and write its weights into the package.

    python -m tests.training.talk

All its sentences are model-written and model-labelled: `talk.jsonl`, `talk_more.jsonl` for the kinds that it lacks,
and the scenarios. A fifth of `talk.jsonl` and two files of scenarios are held aside, and only measured.
A `{}` in a sentence is filled with several topics from the scenarios, so that the topic comes to count for little.

The fit also sees the sum of a sentence's word embeddings. That is linear too, so it folds into a weight for each word,
and words that the corpus lacks get the weights of their like.
"""

import json
import random
import re
import zlib
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from grounding import check
from grounding.reading.claims.classifier import SCALE, SPELLED, WEIGHTS, Classifier, features, tokens
from grounding.reading.claims.exemptions import DECLINING, PLEASANTRY, QUESTION
from grounding.reading.claims.talk import clauses
from grounding.reading.languages import ENGLISH
from grounding.reading.text.blocks import Shape, read_blocks
from grounding.reading.text.sentences import read_sentences
from tests.training import HELD_ASIDE

HERE = Path(__file__).parent
C = 30
SCENARIO_WEIGHT = 0.5
CLAUSE_WEIGHT = 0.2
LISTS = 500
TOPICS_EACH = 16
COMMON_WORDS = 120
FEWEST_USES = 3  # of a known word, in the talk; four times as many will do in the scenarios
SMALLEST_WEIGHT = 3  # halves
EMBEDDINGS = "sentence-transformers/all-MiniLM-L6-v2"
EMBEDDING_WEIGHT = 2
HEADING = re.compile(r"#|\||\*\*[^.!?]*$")  # these are told by their markup
LEADS_IN = re.compile(r"(?:If|When|For|In|On|At|After|Before|With|Under|To|From|By|During|Once|Unless) .*,$")
SUBJECT = re.compile(r"(?:The|Your|A|An) [\w -]{3,40}?(?= (?:is|are|was|were|has|have|must|can|will) )")


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def fifth(text):
    """The fifth of the talk that a text is in. Number 0 is held aside."""
    return zlib.crc32(text.encode()) % 5


def sentences_of(scenario):
    """A faithful answer's sentences of prose, each labelled as talk or as a fact."""
    answer = re.sub(r" ?\[\d+\]", "", scenario["answer"])
    for block in read_blocks(answer):
        for start, end in read_sentences(answer, block.start, block.end, ENGLISH) if block.shape is Shape.PROSE else ():
            text = answer[start:end]
            yield text, "talk" if any(text in talk or talk in text for talk in scenario["talk"]) else "fact"


def prose_of(scenario):
    """The plain sentences of a scenario's chunks that are in the third person, and so can be taken for facts."""
    for chunk in scenario["chunks"]:
        for text in re.split(r"(?<=[.!?]) +|\n", chunk if isinstance(chunk, str) else chunk["text"]):
            if re.fullmatch(r"[A-Z][a-z][A-Za-z ,'-]{20,200}\.", text) and not re.search(
                r"\b(?:I|me|my|[Ww]e|us)\b", text
            ):
                yield text, "source"


def with_topics(talk, facts):
    """The talk, with each sentence that has a `{}` replaced by several that name a topic."""
    things = [thing[0].lower() + thing[1:] for text in facts for thing in SUBJECT.findall(text)]
    plain = [text[0].lower() + text[1:-1] for text in facts if re.fullmatch(r"[A-Z][a-z ]{20,90}\.", text)]
    draw = random.Random(0).choice
    forms = ["{0}", "{0} for {1}", "{0}, {1}, or {2}", "{0} or {1}", "whether {3}", "how {3}", "why {3}"]
    for text, label in talk:
        for _ in range(TOPICS_EACH if "{}" in text else 1):
            yield text.replace("{}", draw(forms).format(draw(things), draw(things), draw(things), draw(plain))), label


def lists_of(facts):
    """Lists of things without a verb, as they follow "The sources do not mention fees,"."""
    things = [thing.split(" ", 1)[1] for text in facts for thing in SUBJECT.findall(text)]
    draw = random.Random(0).choice
    forms = ["{0}, {1}, or {2}.", "{0}, or {1}.", "{0}, and {1}.", "{0}, {1}, and {2}.", "The {0}, {1}, {2},"]
    forms += ["such as {0}, {1} or {2}.", "{0}, {1}, or whether the {2} is available."]
    return [draw(forms).format(draw(things), draw(things), draw(things)) for _ in range(LISTS)]


def parts_of(text):
    return [text[start:end].strip() for start, end in clauses(text, ENGLISH)]


@cache
def embeddings():
    """Each English word of the embedding model's vocabulary, with its centred unit vector."""
    table = load_file(hf_hub_download(EMBEDDINGS, "model.safetensors"))["embeddings.word_embeddings.weight"]
    vocabulary = json.loads(Path(hf_hub_download(EMBEDDINGS, "tokenizer.json")).read_bytes())["model"]["vocab"]
    words = [word for word in vocabulary if word.isascii() and word.isalpha()]
    vectors = table[[vocabulary[word] for word in words]]
    vectors -= vectors.mean(axis=0)
    return words, vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def regress(rows, known, common, embedding_weight=0):
    """The bias and each feature's weights for (text, label, weight) rows, against the first label in the alphabet."""
    texts, labels, weights = zip(*rows, strict=True)
    found = [features(tokens(text), known, common) for text in texts]
    counter = CountVectorizer(analyzer=list, min_df=2)
    table, names = counter.fit_transform(found), counter.get_feature_names_out().tolist()
    words, vectors = embeddings()
    vectors = embedding_weight * vectors[:, : None if embedding_weight else 0]
    sums = CountVectorizer(analyzer=list, vocabulary=words).transform(found) @ vectors
    table = sparse.hstack([table, sums]).multiply([[len(one) ** -0.5] for one in found]).tocsr()
    model = LogisticRegression(C=C, max_iter=1000).fit(table, labels, sample_weight=weights)
    fitted = SCALE * np.column_stack([model.intercept_, model.coef_])
    fitted = (fitted if len(fitted) == 1 else (fitted - fitted[0])[:0:-1]).T  # talk, then refusal
    by_name = dict(zip(words, vectors @ fitted[1 + len(names) :], strict=True))
    by_name |= {name: row + by_name.get(name, 0) for name, row in zip(names, fitted[1:], strict=False)}
    return fitted[0].round(2).tolist(), {name: np.rint(row).astype(int).tolist() for name, row in by_name.items()}


def fit_cues(rows, known):
    """The weights of single words, in tenths."""
    texts, labels, weights = zip(*rows, strict=True)
    counter = CountVectorizer(analyzer=lambda text: [w * (w in known) for w in SPELLED.findall(text.lower())])
    model = LogisticRegression(C=0.5, max_iter=1000)
    model.fit(counter.fit_transform(texts), [label != "fact" for label in labels], sample_weight=weights)
    return dict(zip(counter.get_feature_names_out(), np.rint(10 * model.coef_[0]).astype(int).tolist(), strict=True))


def fit(talk, scenarios):
    """The fields of the weights' file, from two lists of (text, label)."""
    facts = [text for text, label in scenarios if label == "fact"]
    talk = [row for row in with_topics(talk, facts) if not HEADING.match(row[0])]
    in_talk, in_all = (
        Counter(
            word for text, _ in rows for word in sorted({one.lower() for one in tokens(text) if not one[0].isdigit()})
        )
        for rows in (talk, talk + [row for row in scenarios if row[1] != "source"])
    )
    common = {word for word, _ in in_talk.most_common(COMMON_WORDS)}
    known = {word for word, uses in in_all.items() if in_talk[word] >= FEWEST_USES or uses >= 4 * FEWEST_USES}

    # A first fit labels what the corpus does not: the clauses of a sentence, and the refusals in a scenario's talk.
    rows = [(text, label, 1) for text, label in talk if label != "fragment"]
    rows += [(text, "fact", SCENARIO_WEIGHT) for text in facts]
    unmixed = [row for row in rows if row[1] != "fact" or row[2] < 1 or len(parts_of(row[0])) == 1]
    bias, weights = regress(unmixed, known, common)
    rows += [(text, "fact", SCENARIO_WEIGHT) for text, label in scenarios if label == "source"]
    first = Classifier(known, common, [*bias, 0], {name: [*pair, 0] for name, pair in weights.items()}, {})

    def guess(text):
        seen = first.chances(text)
        return max(("fact", "talk", "refusal"), key=lambda label: getattr(seen, label)) if seen else "fact"

    for text, label in scenarios:
        if label == "talk" and not text.rstrip("*").endswith(":") and not HEADING.match(text):
            rows.append((text, "refusal" if guess(text) == "refusal" else "talk", 1))
    plain = set(facts)
    fragments, whole = [text for text, label in talk if label == "fragment"] * 3, []
    for text, label in [*(row for row in talk if row[1] != "fragment"), *((text, "fact") for text in facts)]:
        parts = parts_of(text)
        if label != "fact":
            fragments += [part for part in parts if len(parts) > 1 and guess(part) == "fact"]
            whole += [text] * (len(parts) == 1)
            rows += [(part, guess(part), SCENARIO_WEIGHT) for part in parts if len(parts) > 1 and guess(part) != "fact"]
            continue
        whole += [text, *(part for part in parts[1:] if re.match(r"(?:but|which|so|because|although) ", part))]
        if len(parts) > 1:
            rows += [
                (part, "fact", CLAUSE_WEIGHT)
                for part in parts
                if guess(part) == "fact" or (text in plain and guess(part) == "talk")
            ]
            if text not in plain:  # at least one of its clauses is a fact
                rows.append((max(parts, key=lambda part: (first.chances(part) or [1])[0]), "fact", 1))
            is_label = parts[0].rstrip("*").endswith(":") and len(tokens(parts[0])) < 5
            fragments += parts[: bool(is_label or LEADS_IN.match(parts[0]))]
            fragments += [part for part in parts[1:] if len(tokens(part)) < 3]
        fragments += SUBJECT.findall(text)[:1]

    fragments += lists_of(facts)
    bias, weights = regress(rows, known, common, EMBEDDING_WEIGHT)
    pieces = [(text, "fragment", 0.3) for text in fragments] + [(text, "clause", 0.3) for text in whole]
    piece_bias, piece_weights = regress(pieces, known, common)
    alike = {}
    for name in sorted(weights | piece_weights):
        row = (*weights.get(name, [0, 0]), *piece_weights.get(name, [0]))
        if max(map(abs, row)) >= SMALLEST_WEIGHT:
            alike.setdefault(row, []).append(name)
    return {
        "known": " ".join(sorted(known)),
        "common": " ".join(sorted(common)),
        "cues": fit_cues(rows, known),
        "bias": bias + piece_bias,
        "weights": [["|".join(names), *row] for row, names in sorted(alike.items())],
    }


def shares_right(rows):
    """By label, the percentage of sentences that `check` treats rightly: facts checked, and all else not."""
    right = {}
    for text, label in rows:
        is_checked = bool(check(text, ["Lichens grow slowly on granite."], strict=False).checked)
        right.setdefault(label, []).append(is_checked == (label == "fact"))
    return {label: round(100 * sum(ones) / len(ones), 1) for label, ones in sorted(right.items())}


def taken_for_talk(names):
    """How many claims of these files' faithful answers are skipped as talk that is not labelled so, and of how many."""
    reasons = [
        claim.reason
        for name in names
        for one in read(HERE / f"scenarios/{name}.jsonl")
        for claim in check(one["answer"], one["chunks"], question=one["question"], strict=False).claims
        if not any(claim.text in talk or talk in claim.text for talk in one["talk"])
    ]
    return sum(reason in (PLEASANTRY, QUESTION, *DECLINING) for reason in reasons), len(reasons)


def corpus():
    """The talk that is fitted and that held aside, and the scenarios' sentences by file."""
    talk, more = (
        [(row["text"], row["label"]) for row in read(HERE / f"{name}.jsonl")] for name in ("talk", "talk_more")
    )
    aside = {text: label for text, label in talk if fifth(text) == 0}
    files = {
        path.stem: [row for one in read(path) for row in (*sentences_of(one), *prose_of(one)) if row[0] not in aside]
        for path in sorted(HERE.glob("scenarios/*.jsonl"))
    }
    return [row for row in talk + more if row[0] not in aside], list(aside.items()), files


def main():
    talk, aside, files = corpus()
    fitted = fit(talk, [row for name, rows in files.items() if name not in HELD_ASIDE for row in rows])
    WEIGHTS.write_text(json.dumps(fitted, separators=(",", ":")) + "\n", encoding="utf-8")
    print(f"{WEIGHTS.stat().st_size} bytes")
    print("talk held aside:", shares_right(aside))
    print("facts of the scenarios held aside taken for talk: {} of {}".format(*taken_for_talk(HELD_ASIDE)))


if __name__ == "__main__":
    main()
