// One sample's text, with its history. `state/draft.py` is the other side, and says how the two keep in step.
// The history is ours and not the text field's, because one step may change the answer and the sources together.
const STEPS_KEPT = 200;
const STEP_ENDS_AFTER = 1000; // milliseconds without typing

class Draft {
  // A draft outlives its page in `window`, and a reload in sessionStorage.
  static named(name, original) {
    const drafts = (window.groundingDrafts ??= new Map());
    if (!drafts.has(name)) drafts.set(name, new Draft(name, original));
    return drafts.get(name);
  }

  constructor(name, original) {
    this.kept = new Kept("sessionStorage", `draft:${name}`);
    const stored = this.kept.value ?? {};
    Object.assign(this, { name, original, past: [], future: [], asked: [], done: [], says: "" });
    this.text = stored.text ?? original;
    this.stamp = stored.text ? newId() : "";
    this.editing = stored.editing ?? { answer: !original.answer, sources: !original.answer };
    this.caret = stored.caret;
  }

  get isEdited() {
    return this.text !== this.original;
  }

  // Edits of one `run`, such as letters typed into one field, make one step.
  edit(text, { run = null, says = "", stamp = newId() } = {}) {
    const goesOn = run && run === this.run && (run.includes("Composition") || Date.now() - this.at < STEP_ENDS_AFTER);
    if (!goesOn) this.past = [...this.past.slice(1 - STEPS_KEPT), { text: this.text, says }];
    Object.assign(this, { text, says, stamp, run, at: Date.now(), future: [] });
    this.store();
  }

  // Takes one step back through `past`, or on through `future`.
  travel(from, to, verb) {
    const step = this[from].pop();
    if (!step) return;
    this[to].push({ text: this.text, says: step.says });
    Object.assign(this, { text: step.text, says: step.says && `${verb}: ${step.says}`, stamp: newId(), run: null });
    this.store();
  }

  // Takes a change that Python made, if it was made on this very text.
  accept(offer, stamp) {
    if (!offer || offer.base !== this.stamp || offer.done.some((id) => this.done.includes(id))) return false;
    this.done = [...this.done.slice(-STEPS_KEPT), ...offer.done];
    const pasted = Draft.named("pasted", "");
    if (offer.done.includes(pasted.stamp)) pasted.edit(""); // only now is it safe among the sources
    this.asked = this.asked.filter(({ id }) => !offer.done.includes(id));
    if (JSON.stringify(offer.text) === JSON.stringify(this.text)) Object.assign(this, { stamp, says: offer.says });
    else this.edit(offer.text, { says: offer.says, stamp });
    return true;
  }

  store() {
    this.kept.value = { text: this.isEdited ? this.text : null, editing: this.editing, caret: this.caret };
  }
}
