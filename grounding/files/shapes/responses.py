"""Each vendor's response as messages, and the citations that it lists beside its text."""

from dataclasses import replace

from grounding.files.nested import Record, get, listed, records, text_at, whole_number
from grounding.files.results import Call
from grounding.files.shapes.blocks import Content
from grounding.files.shapes.sources import BYTES, about, chunks_in, locate, returned, source

CHOICE = "choice_index"  # the key of a message's place among those that a response offers
_GEMINI_WEB = "Gemini names web pages without their text, and cannot be asked for it. Add the pages as sources."
_COHERE = "The response holds only the documents that it cites. Save the request's beside it, under 'documents'."
_BEDROCK = "RetrieveAndGenerate returns only the passages that it cites. Save those of Retrieve as 'chunks' beside it."
_PERPLEXITY = "The response names web pages without their text. Save its search_results, with their snippets."


def _openai(response: Record) -> list[Record]:
    items = records(response, "output")
    fits = get(response, "object") == "response" or any(item.get("type") == "message" for item in items)
    return items if fits else []


def _anthropic(response: Record) -> list[Record]:
    return [response] * (response.get("type") == "message" and "stop_reason" in response)


def _gemini(response: Record) -> list[Record]:
    candidates = [one for one in records(response, "candidates") if get(one, "content.parts")]
    return [
        {**one, "role": "assistant", "content": get(one, "content.parts"), CHOICE: n}
        for n, one in enumerate(candidates)
    ]


def _cohere(response: Record) -> list[Record]:
    if get(response, "message.role") and "finish_reason" in response:
        return records(response, "message")
    names_documents = any("document_ids" in citation for citation in records(response, "citations"))
    is_first_version = isinstance(response.get("text"), str) and ("generation_id" in response or names_documents)
    asked = [one for one in records(response, "chat_history") if one.get("role") == "USER"][-1:]
    reply = {**response, "role": "assistant", "content": response.get("text")}
    return [*({"role": "user", "content": one.get("message")} for one in asked), reply] * is_first_version


def _bedrock(response: Record) -> list[Record]:
    if (text := text_at(response, "output.text")) and ("citations" in response or get(response, "session_id")):
        return [{"role": "assistant", "content": text, "references": get(response, "citations")}]
    return records(response, "output.message")


def _azure(response: Record) -> list[Record]:
    return [message for message in _choices(response) if get(message, "context.citations", "context.intent")]


def _perplexity(response: Record) -> list[Record]:
    urls = [{"url": url} for url in listed(response.get("citations")) if isinstance(url, str)]
    results = records(response, "search_results")
    by_url = {text_at(result, "url"): result for result in results}
    pages = [by_url.get(one["url"], one) for one in urls] or results
    return [{**message, "pages": pages} for message in _choices(response) if pages]


def _choices(response: Record) -> list[Record]:
    choices = [(choice, one) for choice in records(response, "choices") for one in records(choice, "message")]
    return [
        {"role": "assistant", "context": choice.get("context"), **one, CHOICE: n}
        for n, (choice, one) in enumerate(choices)
    ]


# By name, the readers of a response. Each gives no messages for another vendor's.
VENDORS = {
    "a response of OpenAI's Responses API": _openai,
    "an Anthropic message": _anthropic,
    "a Gemini response": _gemini,
    "a Cohere response": _cohere,
    "a Bedrock response": _bedrock,
    "a response of Azure OpenAI On Your Data": _azure,
    "a Perplexity response": _perplexity,
    "a chat completion": _choices,
}


def response_messages(record: Record) -> list[Record]:
    """The messages of any vendor's response. Another record has none."""
    return next(filter(None, (read(record) for read in VENDORS.values())), [])


def read_citations(message: Record, content: Content) -> None:
    """Record the citations listed beside a message. They are told by their fields, as a chat may mix vendors."""
    sources = content.sources
    for annotation in records(message, "annotations"):
        content.annotate(annotation, content.text, 0)
    # The markers of these two count the list in the response, so it comes first.
    sources.chunks[:0] = [
        *(source(text_at(page, "snippet"), _PERPLEXITY, **about(page)) for page in records(message, "pages")),
        *(
            source(text_at(one, "content"), "", title=one.get("title"), source=text_at(one, "filepath", "url"))
            for one in records(message, "context.citations")
        ),
    ]
    if grounding := get(message, "grounding_metadata", "response_metadata.grounding_metadata"):
        _cite_gemini(grounding, content)
    if "references" in message:
        _cite_bedrock(records(message, "references"), content)
    elif cited := [one for one in records(message, "citations") if get(one, "sources", "document_ids")]:
        _cite_cohere(message, cited, content)


def _cite_gemini(grounding: Record, content: Content) -> None:
    first = len(content.sources.chunks)
    for one in records(grounding, "grounding_chunks"):
        found = next(iter(records(list(one.values()))), {})
        page = get(found, "page_number", "rag_chunk.page_span.first_page")
        text = text_at(found, "text", "rag_chunk.text")
        chunk = source(text, _GEMINI_WEB, title=found.get("title"), uri=found.get("uri"), page=page)
        content.sources.chunks.append(chunk)
    for support in records(grounding, "grounding_supports"):
        segment, shift = get(support, "segment"), content.start_of(get(support, "segment.part_index"))
        ends = get(segment, "start_index"), get(segment, "end_index")
        span = locate(content.text[shift:], *ends, text_at(segment, "text"), BYTES, shift)
        indexes = map(whole_number, listed(get(support, "grounding_chunk_indices")))
        content.sources.cite([first + index for index in indexes if index is not None], span)


def _cite_bedrock(citations: list[Record], content: Content) -> None:
    sources = content.sources
    sources.rest = None if sources.chunks else _BEDROCK
    for citation in citations:
        part, places = get(citation, "generated_response_part.text_response_part"), []
        for chunk in chunks_in(records(citation, "retrieved_references")):
            places += sources.with_text(chunk.text)[:1] or [sources.add(chunk)]
        end = (whole_number(get(part, "span.end")) or -2) + 1  # it names its last character, not the next
        if places:
            sources.cite(places, locate(content.text, get(part, "span.start"), end, text_at(part, "text")))


def _cite_cohere(message: Record, citations: list[Record], content: Content) -> None:
    sources = content.sources
    sources.rest = None if sources.chunks else _COHERE
    given = {text_at(one, "id"): one for one in records(message, "documents")}
    for citation in citations:
        if citation.get("type") not in (None, "TEXT_CONTENT"):
            continue  # of its plan or its thinking
        cited = {text_at(one, "id"): get(one, "document", "tool_output") for one in records(citation, "sources")}
        cited |= {name: given.get(name) for name in listed(citation.get("document_ids")) if isinstance(name, str)}
        places: list[int] = []
        for name, document in cited.items():
            chunks = [replace(chunk, id=name) for chunk in returned(document, Call())]
            texts = [chunk.text for chunk in chunks]
            known = [i for i, chunk in enumerate(sources.chunks) if chunk.id == name or chunk.text in texts]
            places += known or map(sources.add, chunks)
        shift = content.start_of(citation.get("content_index"))
        ends = citation.get("start"), citation.get("end")
        sources.cite(places, locate(content.text[shift:], *ends, text_at(citation, "text"), shift=shift))
