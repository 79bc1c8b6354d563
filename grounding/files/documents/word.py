"""All the text of a Word document, as it reads with its tracked changes accepted.

python-docx sees only a body's plain paragraphs and tables, so the XML is walked here.
"""

import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from grounding.errors import InputError
from grounding.files.documents.layout import grid_text, raised
from grounding.files.opening import Notify

MAIN_PART = re.compile(r"word/document\d*\.xml")
_OTHER_PARTS = re.compile(r"word/(?:footnotes|endnotes|header\d*|footer\d*)\.xml")
_TAKEN_OUT = ("del", "moveFrom")
_UNSEEN = (*_TAKEN_OUT, "pPr", "Fallback", "rt")  # settings, a second copy of a text box, and ruby
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_MOST_COLUMNS = 63  # Word's own limit


def word_text(archive: zipfile.ZipFile, label: str, notify: Notify) -> str:
    """The text of the body, then of its notes, headers and footers."""
    names = [name for pattern in (MAIN_PART, _OTHER_PARTS) for name in archive.namelist() if pattern.fullmatch(name)]
    try:
        body, *others = parts = [_parse(archive.read(name)) for name in names]
        margins = dict.fromkeys(block for part in others for block in _blocks(part))  # sections repeat their headers
        text = "\n\n".join(filter(str.strip, [*_blocks(body), *margins]))
    except (ElementTree.ParseError, zipfile.BadZipFile, zlib.error, ValueError, RuntimeError) as error:
        raise InputError(f"{label} cannot be read as a Word document: {error}") from None
    tags = {element.tag for part in parts for element in part.iter()}
    if tags & {"ins", "moveTo", *_TAKEN_OUT}:
        notify(f"{label} has tracked changes, and was read as if they were all accepted.")
    if any(_is_struck_or_hidden(run) for part in parts for run in part.iter("r")):
        notify(f"{label} has text that is struck out or hidden. It was left out.")
    if "altChunk" in tags:
        notify(f"{label} embeds another file, whose text was not read. Open it in Word and save it again.")
    return text


def _parse(data: bytes) -> Element:
    """The XML without namespaces, which differ between Word's strict and usual formats."""
    root = ElementTree.fromstring(data)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
    return root


def _find(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements with these tags that a reader sees, through content controls and other wrappers."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN and child.find("sdtPr/showingPlcHdr") is None:
            yield from _find(child, *tags)


def _blocks(parent: Element, *, tables: bool = True) -> Iterator[str]:
    line = ""
    for block in _find(parent, "p", "tbl"):
        if block.tag == "tbl":
            yield from _table(block) if tables else ()
            continue
        line += "".join(map(_run_text, _find(block, "r")))
        if block.find("pPr/rPr/del") is None:  # a deleted paragraph mark joins two paragraphs
            yield re.sub(" {2,}", " ", line)
            line = ""
        yield from (text for box in _find(block, "txbxContent") for text in _blocks(box))
    if line:
        yield line


def _run_text(run: Element) -> str:
    if _is_struck_or_hidden(run):
        return ""
    parts = _find(run, "t", "txbxContent", *_CHARACTERS)
    text = "".join(_CHARACTERS.get(part.tag, part.text or "") for part in parts if part.tag != "txbxContent")
    return text if run.find("rPr/vertAlign[@val='superscript']") is None else raised(text)


def _is_struck_or_hidden(run: Element) -> bool:
    marks = (mark for tag in ("strike", "dstrike", "vanish") for mark in run.findall(f"rPr/{tag}"))
    return any(mark.get("val") not in ("0", "false", "off") for mark in marks)


def _table(table: Element) -> Iterator[str]:
    rows = [list(_find(row, "tc")) for row in _find(table, "tr") if row.find("trPr/del") is None]
    cells = [cell for row in rows for cell in row]
    if all(len(row) < 2 for row in rows):  # a frame around text
        yield from (block for cell in cells for block in _blocks(cell))
        return
    grid: list[list[str]] = []
    for row in rows:
        above, texts = grid[-1] if grid else [], list[str]()
        for cell in row:
            merge, span = cell.find("tcPr/vMerge"), cell.find("tcPr/gridSpan")
            continued = merge is not None and merge.get("val") != "restart" and len(texts) < len(above)
            text = above[len(texts)] if continued else " ".join(_blocks(cell, tables=False))
            texts += [text] * (1 if span is None or len(row) == 1 else min(int(span.get("val", 1)), _MOST_COLUMNS))
        grid.append(texts)
    yield grid_text(grid)
    for inner in (one for cell in cells for one in _find(cell, "p", "tbl") if one.tag == "tbl"):
        yield from _table(inner)
