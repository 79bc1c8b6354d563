// The editor's fields. Each text area lies over a backdrop with the same text, in which the highlights are drawn.
const MARKS = ["g-claim", "g-0-soft", "g-1-doubt", "g-1-missing", "g-2-opposite", "g-3-number", "g-evidence", "g-value"];
const ABOUT = ["title", "source", "page", "date"];
const NO_SOURCE = { text: "", id: null, cited: [], lacks: null, title: "", source: "", page: "", date: "" };

// The part in which two texts differ: its start, and its end in each.
function difference(old, now) {
  let [start, oldEnd, end] = [0, old.length, now.length];
  while (start < Math.min(oldEnd, end) && old[start] === now[start]) start++;
  while (start < Math.min(oldEnd, end) && old[oldEnd - 1] === now[end - 1]) [oldEnd, end] = [oldEnd - 1, end - 1];
  return [start, oldEnd, end];
}

// The backdrop's text node, brought up to date. Only the part that differs is replaced, so other highlights stay put.
function backdropOf(area) {
  const backdrop = area.previousElementSibling;
  const node = backdrop.firstChild ?? backdrop.appendChild(new Text());
  if (node.data !== area.value) {
    const [start, oldEnd, end] = difference(node.data, area.value);
    node.replaceData(start, oldEnd - start, area.value.slice(start, end));
  }
  return node;
}

// A function from Python's offsets to a Range. Python counts characters, and the browser counts two for an emoji.
function rangesIn(area) {
  const node = backdropOf(area);
  const places = /[\ud800-\udbff]/.test(node.data) && [0];
  if (places) for (const char of node.data) places.push(places.at(-1) + char.length);
  return (start, end) => {
    const range = new Range();
    range.setStart(node, Math.min(node.length, places ? places[start] : start));
    range.setEnd(node, Math.min(node.length, places ? places[end] : end));
    return range;
  };
}

function highlight(name, ranges) {
  if (!CSS.highlights) return;
  CSS.highlights.set(name, Object.assign(new Highlight(), { priority: MARKS.indexOf(name) }));
  for (const range of ranges) CSS.highlights.get(name).add(range);
}

// Sets a field that shows something else, with the caret after the change. Returns whether it did.
function fill(field, value) {
  if (field.held === value) return false;
  const caret = difference(field.value, value)[2];
  field.held = field.value = value;
  field.setSelectionRange(caret, caret);
  if (field.matches("textarea")) backdropOf(field);
  return true;
}

function fillSources(form, blank, chunks, changed) {
  const rows = new Map([...form.children].map((row) => [row.dataset.key, row]));
  const keys = new Set(chunks.map(({ key }) => key));
  for (const [key, row] of rows) if (!keys.has(key)) row.remove();
  chunks.forEach((chunk, place) => {
    const row = rows.get(chunk.key) ?? blank.content.firstElementChild.cloneNode(true);
    if (form.children[place] !== row) form.insertBefore(row, form.children[place] ?? null);
    row.dataset.key = chunk.key;
    const name = `source ${place + 1}`;
    row.querySelector(".g-number").textContent = place + 1;
    for (const field of row.querySelectorAll("[data-field]")) {
      const part = field.dataset.field;
      field.ariaLabel = part === "text" ? `Source ${place + 1}` : `${field.placeholder} of ${name}`;
      if (part === "text") field.placeholder = chunk.lacks ?? "Paste a source here.";
      if (fill(field, chunk[part])) changed.push(field);
    }
    for (const button of row.querySelectorAll("[data-ask][title]")) {
      button.ariaLabel = button.title.replace(/^\w+/, `$& ${name}`);
      button.ariaDisabled = { up: place === 0, down: place === chunks.length - 1 }[button.dataset.ask] ?? false;
    }
  });
}

// Makes the fields show a text, and gives those that had to change.
function fillFields(root, text) {
  const changed = [...root.querySelectorAll(".g-answer [data-field]")].filter((one) => fill(one, text[one.dataset.field]));
  fillSources(root.querySelector(".g-sources .g-form"), root.querySelector(".g-blank-source"), text.chunks, changed);
  return changed;
}

// The text with what a field now holds. Text that wholly replaces a sample's does not keep the sample's title or date.
function withField(draft, field, isReplaced) {
  const key = field.closest("[data-key]")?.dataset.key;
  const edited = { [field.dataset.field]: (field.held = field.value) };
  if (key === undefined) return { ...draft.text, ...edited };
  if ("text" in edited) edited.lacks = null;
  const sample = isReplaced && draft.original.chunks.find((chunk) => chunk.key === key);
  const cleared = (chunk) => (sample?.text && ABOUT.every((part) => chunk[part] === sample[part]) ? NO_SOURCE : {});
  const chunks = draft.text.chunks.map((chunk) => (chunk.key === key ? { ...chunk, ...cleared(chunk), ...edited } : chunk));
  return { ...draft.text, chunks };
}
