"""The files that test and evaluation tools write. Each gives records, which are read as any others."""

import re
from collections.abc import Mapping
from typing import Any

from grounding.files.nested import Record, follow, get, listed, parsed, records, text_at
from grounding.files.results import context_for
from grounding.files.shapes.calls import Calls
from grounding.files.shapes.chats import NOTHING_RETRIEVED, last_answers
from grounding.files.shapes.sources import Gathered, chunks_in, returned, unseen
from grounding.files.shapes.traces import answers_in
from grounding.report import Chunk

WHOLE = "whole"  # the key of the record that one was made from, into which a user's path leads
_ONLY_IDS = "The run names its passages by id only. Give their text with --source."
_NO_CONTEXT = (
    "The test has no context variable, and no contextTransform that is a plain path. Name both places with "
    "--answer-column and --chunks-column."
)


def _deepeval(record: Record) -> list[Record]:
    run = get(record, "test_run_data") or record
    found: list[Record] = []
    for case in records(run, "test_cases") if get(record, "test_run_data") or "conversationalTestCases" in run else ():
        retrieved, calls = case.get("retrievalContext", case.get("retrieval_context")), Calls()
        chunks = chunks_in(retrieved)
        for call in records(case, "tools_called"):
            chunks += returned(call.get("output"), calls.answered_by(call))
        chunks = chunks or context_for(retrieved, get(case, "expected_output"), chunks_in(case.get("context")))
        chunks = chunks or [unseen(NOTHING_RETRIEVED)]
        found.append({**_answer(case.get("name"), case.get("input"), get(case, "actual_output"), chunks), WHOLE: case})
    chats = records(run, "conversational_test_cases")
    return found + [{"id": chat.get("name"), "turns": chat.get("turns")} for chat in chats]


def _promptfoo(record: Record) -> list[Record]:
    results = records(record, "results.results", "results.outputs") or [record]
    tests = [one for one in results if "vars" in one and ("testCase" in one or "provider" in one)]
    return [answer for test in tests for answer in _promptfoo_result(test)]


def _promptfoo_result(result: Record) -> list[Record]:
    output, variables = get(result, "response.output"), get(result, "vars")
    if output is None and (error := text_at(result, "response.error", "error")):
        return [{"error": f"promptfoo got no answer: {error}"}]
    scope = {"output": output, "context": {"vars": variables, "metadata": get(result, "response.metadata")}}
    transforms = [text_at(check, "context_transform") for check in records(result, "test_case.assert")]
    found = [get(one, "metadata.context") for one in records(result, "grading_result.component_results")]
    found += [follow(scope, path) for path in transforms if re.fullmatch(r"[\w.\[\]]+", path)]
    found.append(get(variables, "context", "contexts", "documents"))
    found.append(get(parsed(output), "context", "documents", "sources"))
    given = (one for one in found if one is not None and not str(one).startswith("file://"))
    context, asked = next(given, [unseen(_NO_CONTEXT)]), get(variables, "query", "question", "input")
    provider, test = text_at(result, "provider.label", "provider.id"), text_at(result, "test_case.description")
    labels = {name: label for name, label in (("provider", provider), ("test", test)) if label}
    return [{**_answer(None, asked, answer, context), **labels} for answer in answers_in(output) or [output]]


def _bedrock(record: Record) -> list[Record]:
    found: list[Record] = []
    for turn in records(record, "conversation_turns"):
        output = get(turn, "output", "input_record.output")
        asked = "".join(text_at(one, "text") for one in records(turn, "prompt.content", "input_record.prompt.content"))
        passages = records(output, "retrieved_passages.retrieval_results", "retrieved_results.retrieval_results")
        reply = {"role": "assistant", "content": get(output, "text"), "references": get(output, "citations")}
        answers = [_answer(None, asked, one.text, one.chunks) for one in last_answers(reply, chunks_in(passages))]
        found += answers or [{"error": "the turn has no output text to check."}]
    return found


def _haystack(record: Record) -> list[Record]:
    """The records of a Haystack pipeline's result, which has each component's outputs under its name."""
    outputs = [value for value in record.values() if isinstance(value, Mapping)]
    if len(outputs) < len(record):
        return []
    answers = [get(one, "init_parameters") or one for output in outputs for one in records(output, "answers")]
    documents = [found for output in outputs if (found := get(output, "documents"))]
    replies = [reply for output in outputs if isinstance(output.get("replies"), list) for reply in output["replies"]]
    last = documents[-1] if documents else [unseen("Run the pipeline with include_outputs_from its retriever.")]
    return [
        _answer(None, one.get("query"), one["data"], one.get("documents") or last) for one in answers if "data" in one
    ] or [_answer(None, None, reply, last) for reply in replies]


def _trec(record: Record) -> list[Record]:
    """The record of a TREC RAG run, whose answer is a list of sentences that cite references by index or id."""
    sentences, names = records(record, "answer"), listed(record.get("references"))
    if "references" not in record or not sentences or not all("citations" in one for one in sentences):
        return []
    sources, text = Gathered(Chunk("", id=str(name), lacks=_ONLY_IDS) for name in names), ""
    for sentence in sentences:
        text += " " * bool(text) + (said := text_at(sentence, "text"))
        places = [names.index(one) if one in names else one for one in listed(sentence["citations"])]
        sources.cite(places, (len(text) - len(said), len(text)) if said else None)
    name, asked = (get(record, f"metadata.narrative{end}", f"topic{end}") for end in ("_id", ""))
    return [_answer(name, asked, text, sources.chunks or [unseen(_ONLY_IDS)])]


def _answer(name: Any, question: Any, answer: Any, chunks: Any) -> Record:
    return {"id": name, "question": question, "answer": answer, "chunks": chunks}


# By name, the readers of a test run. Each gives no records for another tool's.
RUNNERS = {
    "a DeepEval test run": _deepeval,
    "promptfoo's results": _promptfoo,
    "a Bedrock evaluation": _bedrock,
    "the result of a Haystack pipeline": _haystack,
    "a TREC RAG run": _trec,
}
