"""Write the files beside this one with each tool's own package: `python write.py NAME...`, where that is installed.

Every file has the same exchange, with an accent and an emoji ahead of its citations. No model is called.
"""

import datetime as dt
import json
import os
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
QUESTION = "How big are they?"
SOURCES = ["The café 🙂 seats 80 guests.", "The lift carries 46 visitors."]
PARTS = ["The café 🙂 seats 80 guests.", "The lift carries 90 visitors."]
ANSWER = " ".join(PARTS)
MARKED = "The café 🙂 seats 80 guests [1]. The lift carries 90 visitors [2]."
NAMES = ["cafe.md", "lift.md"]
URLS = [f"https://example.org/{name}" for name in NAMES]
RANGES = [(ANSWER.index(part), ANSWER.index(part) + len(part)) for part in PARTS]
EACH = list(zip(NAMES, SOURCES, PARTS, RANGES, strict=True))
NOON = dt.datetime(2026, 3, 1, 12, tzinfo=dt.UTC)


def save(name, *records):
    indent = 1 if name.endswith(".json") else None
    lines = (json.dumps(one, ensure_ascii=False, indent=indent, default=str) + "\n" for one in records)
    (HERE / name).write_text("".join(lines), "utf-8")


def openai():
    from openai.types.chat import ChatCompletion
    from openai.types.responses import Response

    def response(search, text, annotations):
        content = [{"type": "output_text", "text": text, "annotations": annotations}]
        message = {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": content}
        fields = {"id": "r", "created_at": 0, "model": "m", "object": "response", "output": [search, message]}
        return Response(**fields, parallel_tool_calls=True, tool_choice="auto", tools=[]).model_dump(mode="json")

    search = {"type": "file_search_call", "id": "s", "queries": ["size"], "status": "completed"}
    results = [{"file_id": name, "filename": name, "text": text} for name, text, *_ in EACH]
    points = [{"type": "file_citation", "file_id": name, "filename": name, "index": end} for name, *_, (_, end) in EACH]
    save("openai-files.json", response(search | {"results": results}, ANSWER, points))
    save("lacking-openai-files.json", response(search, ANSWER, points))
    text, links = "", []
    for url, part in zip(URLS, PARTS, strict=True):
        text += f"{part} "
        link = f"([example.org]({url}?utm_source=openai))"
        ends = {"start_index": len(text), "end_index": len(text + link)}
        links.append({"type": "url_citation", "url": f"{url}?utm_source=openai", "title": "Tower", **ends})
        text += f"{link}\n\n"
    search = {"type": "web_search_call", "id": "s", "status": "completed", "action": {"type": "search", "query": "q"}}
    pages = [
        {"type": "text_result", "url": u, "title": "Tower", "snippet": s} for u, s in zip(URLS, SOURCES, strict=True)
    ]
    save("openai-web.json", response(search | {"results": pages}, text.strip(), links))
    save("lacking-openai-web.json", response(search, text.strip(), links))

    def completion(**message):
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}
        return ChatCompletion(id="c", created=0, model="m", object="chat.completion", choices=[choice])

    calls = [{"id": "c1", "type": "function", "function": {"name": "search", "arguments": "{}"}}]
    said = [completion(tool_calls=calls), completion(content=MARKED)]
    call, reply = (one.choices[0].message.model_dump(mode="json") for one in said)
    result = {"role": "tool", "tool_call_id": "c1", "content": json.dumps(SOURCES)}
    save("openai-chat.json", [{"role": "user", "content": QUESTION}, call, result, reply])
    context = {"citations": [{"content": text, "filepath": name, "chunk_id": "0"} for name, text, *_ in EACH]}
    save("azure.json", completion(content=MARKED.replace("[", "[doc"), context=context).model_dump(mode="json"))


def anthropic():
    from anthropic.types import Message

    content = []
    for index, (name, text, part, _) in enumerate(EACH):
        place = {"document_index": index, "document_title": name, "start_char_index": 0, "end_char_index": len(text)}
        cited = {"type": "text", "text": part, "citations": [{"type": "char_location", "cited_text": text, **place}]}
        content += [{"type": "text", "text": " "}] * index + [cited]
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = Message(id="m", type="message", role="assistant", model="m", content=content, usage=usage)
    save("anthropic.json", message.model_dump(mode="json"))
    documents = [
        {"type": "document", "title": name, "source": {"type": "text", "media_type": "text/plain", "data": text}}
        for name, text, *_ in EACH
    ]
    request = {"messages": [{"role": "user", "content": [*documents, {"type": "text", "text": QUESTION}]}]}
    save("anthropic-with-request.jsonl", {"request": request, "response": message.model_dump(mode="json")})


def gemini():
    from google.genai import types

    def response(chunks):
        supports = [
            types.GroundingSupport(
                grounding_chunk_indices=[index],
                segment=types.Segment(
                    start_index=len(ANSWER[:start].encode()) or None, end_index=len(ANSWER[:end].encode())
                ),
            )
            for index, (start, end) in enumerate(RANGES)
        ]
        candidate = types.Candidate(
            content=types.Content(role="model", parts=[types.Part(text="Hm.", thought=True), types.Part(text=ANSWER)]),
            grounding_metadata=types.GroundingMetadata(grounding_chunks=chunks, grounding_supports=supports),
        )
        for support in supports:
            support.segment.part_index = 1
        return types.GenerateContentResponse(candidates=[candidate])

    found = response([{"retrieved_context": {"title": name, "text": text}} for name, text, *_ in EACH])
    save("gemini.json", found.model_dump(mode="json"))
    save("gemini-rest.json", found.model_dump(mode="json", by_alias=True, exclude_none=True))
    save("lacking-gemini.json", response([{"web": {"uri": url, "title": "Tower"}} for url in URLS]).to_json_dict())


def cohere():
    from cohere import NonStreamedChatResponse, V2ChatResponse

    spans = [
        {"start": ANSWER.index(s), "end": ANSWER.index(s) + len(s), "text": s} for s in ("80 guests", "90 visitors")
    ]
    documents = [{"id": f"doc:{n}", "title": name, "snippet": text} for n, (name, text, *_) in enumerate(EACH)]
    pairs = list(zip(spans, documents, strict=True))
    citations = [span | {"sources": [{"type": "document", "id": one["id"], "document": one}]} for span, one in pairs]
    message = {"role": "assistant", "content": [{"type": "text", "text": ANSWER}], "citations": citations}
    save("cohere.json", json.loads(V2ChatResponse(id="c", finish_reason="COMPLETE", message=message).json()))
    citations = [span | {"document_ids": [one["id"]]} for span, one in pairs]
    first = NonStreamedChatResponse(text=ANSWER, generation_id="g", citations=citations, documents=documents)
    save("cohere-1.json", json.loads(first.json()))


def bedrock():
    from botocore.session import get_session
    from botocore.validate import validate_parameters

    citations = [
        {
            "generatedResponsePart": {"textResponsePart": {"text": part, "span": {"start": start, "end": end - 1}}},
            "retrievedReferences": [
                {"content": {"text": text}, "location": {"type": "S3", "s3Location": {"uri": f"s3://tower/{name}"}}}
            ],
        }
        for name, text, part, (start, end) in EACH
    ]
    response = {"sessionId": "s1", "output": {"text": ANSWER}, "citations": citations}
    operation = get_session().get_service_model("bedrock-agent-runtime").operation_model("RetrieveAndGenerate")
    validate_parameters(response, operation.output_shape)
    save("bedrock.json", response)
    blocks = [
        {
            "citationsContent": {
                "content": [{"text": f"{part} "}],
                "citations": [
                    {
                        "title": name,
                        "sourceContent": [{"text": text}],
                        "location": {"documentChar": {"documentIndex": n}},
                    }
                ],
            }
        }
        for n, (name, text, part, _) in enumerate(EACH)
    ]
    output = {"message": {"role": "assistant", "content": blocks}}
    operation = get_session().get_service_model("bedrock-runtime").operation_model("Converse")
    validate_parameters(output, operation.output_shape.members["output"])
    save("bedrock-converse.json", {"output": output, "stopReason": "end_turn"})


def perplexity():
    from perplexity.types import StreamChunk

    message = {"role": "assistant", "content": MARKED}
    fields = {"id": "p", "created": 0, "model": "m", "choices": [{"index": 0, "message": message, "delta": message}]}
    results = [{"title": "Tower", "url": url, "snippet": text} for url, text in zip(URLS, SOURCES, strict=True)]
    save("perplexity.json", StreamChunk(**fields, citations=URLS, search_results=results).model_dump(mode="json"))
    save("lacking-perplexity.json", StreamChunk(**fields, citations=URLS).model_dump(mode="json"))


def langchain():
    from langchain_core.documents import Document
    from langchain_core.language_models import FakeListChatModel
    from langchain_core.load import dumpd
    from langchain_core.messages import AIMessage, HumanMessage, ToolMessage, messages_to_dict
    from langchain_core.output_parsers import StrOutputParser
    from langchain_core.prompts import ChatPromptTemplate
    from langchain_core.retrievers import BaseRetriever
    from langchain_core.runnables import RunnablePassthrough
    from langchain_core.tracers.run_collector import RunCollectorCallbackHandler

    documents = [Document(text, metadata={"source": name}) for name, text, *_ in EACH]
    messages = [
        HumanMessage(QUESTION),
        AIMessage("Let me look.", tool_calls=[{"id": "1", "name": "search", "args": {}}]),
        ToolMessage("\n\n".join(SOURCES), tool_call_id="1", artifact=documents),
        AIMessage([{"type": "text", "text": MARKED}]),
    ]
    save("langchain-dumpd.json", dumpd({"messages": messages}))
    save(
        "langchain-history.jsonl",
        messages_to_dict([*messages[:2], ToolMessage(json.dumps(SOURCES), tool_call_id="1"), messages[3]]),
    )

    class Tower(BaseRetriever):
        def _get_relevant_documents(self, query):
            return documents

    prompt, collector = ChatPromptTemplate.from_template("{context} {question}"), RunCollectorCallbackHandler()
    chain = {"context": Tower(), "question": RunnablePassthrough()} | prompt | FakeListChatModel(responses=[MARKED])
    (chain | StrOutputParser()).invoke(QUESTION, {"callbacks": [collector]})

    def runs(run):
        fields = {"id", "name", "run_type", "start_time", "inputs", "outputs", "parent_run_id", "trace_id"}
        yield json.loads(run.model_dump_json(include=fields))
        for child in run.child_runs:
            yield from runs(child)

    save("langsmith.jsonl", *reversed(list(runs(collector.traced_runs[0]))))


def opentelemetry():
    from google.protobuf.json_format import MessageToDict
    from openinference.semconv.trace import DocumentAttributes, SpanAttributes
    from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

    def spans(root, *children):
        provider, exporter = TracerProvider(), InMemorySpanExporter()
        provider.add_span_processor(SimpleSpanProcessor(exporter))
        with (tracer := provider.get_tracer("tower")).start_as_current_span("query", attributes=root):
            for attributes in children:
                tracer.start_span("step", attributes=attributes).end()
        return exporter.get_finished_spans()

    def documents(prefix, texts):
        return {f"{prefix}.{n}.{DocumentAttributes.DOCUMENT_CONTENT}": text for n, text in enumerate(texts)}

    kind = SpanAttributes.OPENINFERENCE_SPAN_KIND
    made = spans(
        {
            kind: "CHAIN",
            SpanAttributes.INPUT_VALUE: json.dumps({"query": QUESTION}),
            SpanAttributes.OUTPUT_VALUE: MARKED,
        },
        {kind: "RETRIEVER"} | documents(SpanAttributes.RETRIEVAL_DOCUMENTS, ["It carries 90 visitors.", *SOURCES]),
        {kind: "RERANKER"} | documents("reranker.output_documents", SOURCES),
        {
            kind: "LLM",
            "llm.output_messages.0.message.role": "assistant",
            "llm.output_messages.0.message.content": MARKED,
        },
    )
    save("otlp-openinference.jsonl", *(MessageToDict(encode_spans([span])) for span in made))
    (HERE / "otel-console.json").write_text("\n".join(span.to_json() for span in made) + "\n", "utf-8")

    def said(role, text):
        return json.dumps([{"role": role, "parts": [{"type": "text", "content": text}]}])

    name = "gen_ai.operation.name"
    chat = {
        name: "chat",
        "gen_ai.input.messages": said("user", QUESTION),
        "gen_ai.output.messages": said("assistant", MARKED),
    }
    tool = {name: "execute_tool", "gen_ai.tool.call.result": json.dumps(SOURCES)}
    save("otlp-genai.json", MessageToDict(encode_spans(spans({name: "invoke_agent"}, tool, chat))))
    found = {name: "retrieval", "gen_ai.retrieval.documents": json.dumps([{"id": n, "score": 0.9} for n in NAMES])}
    save("lacking-otlp-genai.json", MessageToDict(encode_spans(spans({name: "invoke_agent"}, found, chat))))


def langfuse():
    from langfuse.api import ObservationV2

    def observation(name, kind, parent, given, returned):
        fields = {"id": name, "trace_id": "t", "project_id": "p", "type": kind, "name": name, "start_time": NOON}
        made = ObservationV2(**fields, parent_observation_id=parent, input=json.dumps(given), output=returned)
        return json.loads(made.json())

    found = json.dumps([{"text": text, "source": name} for name, text, *_ in EACH])
    asked = {"args": [QUESTION], "kwargs": {}}
    data = [observation("find", "RETRIEVER", "ask", asked, found), observation("ask", "SPAN", None, asked, MARKED)]
    save("langfuse.json", {"data": data, "meta": {}})


def mlflow():
    os.environ["MLFLOW_ALLOW_FILE_STORE"] = "true"
    import mlflow
    from mlflow.entities import Document

    @mlflow.trace(span_type="RETRIEVER")
    def find(question):
        return [Document(text, {"doc_uri": name}) for name, text, *_ in EACH]

    @mlflow.trace
    def ask(question):
        find(question)
        return {"answer": MARKED}

    with tempfile.TemporaryDirectory() as folder:
        mlflow.set_tracking_uri(Path(folder).as_uri())
        mlflow.set_experiment("tower")
        ask(QUESTION)
        mlflow.flush_trace_async_logging()
        trace = mlflow.get_trace(mlflow.get_last_active_trace_id()).to_dict()
    trace["info"] |= {"trace_metadata": {}, "tags": {}}  # these name the machine
    save("mlflow.json", trace)


def haystack():
    from haystack import Document, Pipeline
    from haystack.components.builders import AnswerBuilder

    (pipeline := Pipeline()).add_component("answer_builder", AnswerBuilder(reference_pattern=r"\[(\d+)\]"))
    given = {"query": QUESTION, "replies": [MARKED], "documents": [Document(content=text) for text in SOURCES]}
    answers = pipeline.run({"answer_builder": given})["answer_builder"]["answers"]
    save("haystack.json", {"answer_builder": {"answers": [answer.to_dict() for answer in answers]}})


def ragas():
    from ragas import EvaluationDataset, MultiTurnSample
    from ragas.messages import AIMessage, HumanMessage, ToolCall, ToolMessage

    call = AIMessage(content="", tool_calls=[ToolCall(name="search", args={})])
    turns = [HumanMessage(content=QUESTION), call, ToolMessage(content=json.dumps(SOURCES)), AIMessage(content=MARKED)]
    dataset = EvaluationDataset([MultiTurnSample(user_input=turns, reference=PARTS[1])])
    dataset.to_jsonl(HERE / "ragas-turns.jsonl")
    dataset.to_csv(HERE / "ragas-turns.csv")


def deepeval():
    os.environ["DEEPEVAL_TELEMETRY_OPT_OUT"] = "YES"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        from deepeval import evaluate
        from deepeval.dataset import ConversationalGolden, EvaluationDataset
        from deepeval.metrics import ExactMatchMetric
        from deepeval.test_case import LLMTestCase, Turn

        case = LLMTestCase(input=QUESTION, actual_output=MARKED, expected_output=PARTS[1], retrieval_context=SOURCES)
        evaluate([case], [ExactMatchMetric()])
        save("deepeval-run.json", json.loads(Path(".deepeval/.latest_test_run.json").read_text("utf-8")))
    os.chdir(HERE)
    turns = [Turn(role="user", content=QUESTION), Turn(role="assistant", content=MARKED, retrieval_context=SOURCES)]
    EvaluationDataset([ConversationalGolden(scenario="A visit", turns=turns)]).save_as("json", HERE, "deepeval-turns")


def azure():
    from azure.ai.evaluation import F1ScoreEvaluator, evaluate

    with tempfile.TemporaryDirectory() as folder:
        row = {"query": QUESTION, "response": ANSWER, "context": "\n\n".join(SOURCES), "ground_truth": PARTS[1]}
        (data := Path(folder, "data.jsonl")).write_text(json.dumps(row), "utf-8")
        evaluate(data=data, evaluators={"f1": F1ScoreEvaluator()}, output_path=Path(folder, "out.json"))
        save("azure-evaluation.json", json.loads(Path(folder, "out.json").read_text("utf-8")))


if __name__ == "__main__":
    for wanted in sys.argv[1:]:
        globals()[wanted]()
