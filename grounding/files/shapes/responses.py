"""A response as messages, and the citations that it lists beside its text."""

from dataclasses import replace

from grounding.files.nested import Record, get, listed, records, text_at, whole_number
from grounding.files.results import Call
from grounding.files.shapes.blocks import Content
from grounding.files.shapes.known import Kind, read_shape
from grounding.files.shapes.sources import BYTES, chunks_in, locate, returned, source

CHOICE = "choice_index"  # the key of a message's place among those that a response offers
_GEMINI_WEB = "Gemini names web pages without their text, and cannot be asked for it. Add the pages as sources."
_COHERE = "The response holds only the documents that it cites. Save the request's beside it, under 'documents'."
_BEDROCK = "RetrieveAndGenerate returns only the passages that it cites. Save those of Retrieve as 'chunks' beside it."
_PERPLEXITY = "The response names web pages without their text. Save its search_results, with their snippets."


def read_response(record: Record) -> tuple[str, list[Record]]:
    """The name of a response's shape, and its messages. Another record has none."""
    shape, parts = read_shape(record, Kind.MESSAGE, Kind.CHOICE)
    if shape and shape.kind is Kind.CHOICE:
        parts = [{**part, "role": "assistant", CHOICE: number} for number, part in enumerate(parts)]
    return shape.name if shape else "", parts


def read_citations(message: Record, content: Content) -> None:
    """Record the citations listed beside a message. They are told by their fields, as a chat may mix vendors."""
    sources = content.sources
    for annotation in records(message, "annotations"):
        content.annotate(annotation, content.text, 0)
    results = {text_at(result, "url"): result for result in records(message, "pages")}
    pages = [results.get(url, {"url": url}) for url in listed(message.get("urls")) if isinstance(url, str)]
    web = [source(text_at(page, "snippet"), _PERPLEXITY, page) for page in pages or records(message, "pages")]
    own = [
        source(text_at(one, "content"), "", title=one.get("title"), source=text_at(one, "filepath", "url"))
        for one in records(message, "context.citations")
    ]
    sources.chunks[:0] = web + own  # their markers count the list in the response, so it comes first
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
            places += [n for n, one in enumerate(sources.chunks) if one.text == chunk.text][:1] or [sources.add(chunk)]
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
