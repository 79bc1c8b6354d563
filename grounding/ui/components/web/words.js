// A claim's words as buttons, to mark those at fault. Ranges count characters as Python does.
const MOVES = { ArrowLeft: "previousElementSibling", ArrowRight: "nextElementSibling" };

class WordPicker {
  constructor(element, onChange) {
    this.element = element;
    element.onclick = ({ target }) => {
      if (!target.range) return;
      target.ariaPressed = target.ariaPressed !== "true";
      onChange(this.ranges);
    };
    element.onkeydown = ({ target, key }) => target[MOVES[key]]?.focus();
  }

  get isOpen() {
    return !this.element.hidden;
  }

  // Words that stand side by side make one range.
  get ranges() {
    const ranges = [];
    for (const button of this.element.querySelectorAll("[aria-pressed=true]")) {
      if (button.previousElementSibling.ariaPressed === "true") ranges.at(-1)[1] = button.range[1];
      else ranges.push([...button.range]);
    }
    return ranges;
  }

  open({ text, start }, marked) {
    const buttons = [];
    for (const { segment, index, isWordLike } of new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)) {
      const range = [start, (start += [...segment].length)];
      const ariaPressed = marked.some(([first, last]) => first < range[1] && range[0] < last);
      const isMarker = text[index - 1] === "[" && /^\d+$/.test(segment);
      if (isWordLike && !isMarker) buttons.push(Object.assign(document.createElement("button"), { textContent: segment, range, ariaPressed }));
    }
    const hint = Object.assign(document.createElement("b"), { textContent: "Pick the words at fault, then press N:" });
    this.element.replaceChildren(hint, ...buttons);
    this.element.hidden = false;
    buttons[0]?.focus();
  }

  close() {
    this.element.hidden = true;
  }
}

// Where a selected text lies in a claim, if it is there just once.
function rangeOf(selected, { text, start }) {
  const at = selected ? text.indexOf(selected) : -1;
  if (at < 0 || at !== text.lastIndexOf(selected)) return null;
  const first = start + [...text.slice(0, at)].length;
  return [first, first + [...selected].length];
}
