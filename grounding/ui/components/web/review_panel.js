// The highlight is the one current claim, and each key sends that claim's id. `state/reviewing.py` hears it.
// After a verdict the highlight moves at once, to the next of the claims that Python has sent ahead.
const notes = (window.groundingNotes ??= new Notes());
const FIELDS = "textarea, input:not([type=range], [type=checkbox]), [contenteditable]";
const MENUS = "[data-testid=stPopoverBody], [role=dialog], [role=listbox], [role=menu]";
const ARROWS = { ArrowDown: 1, ArrowUp: -1 };
const answerOf = (id) => id?.split(".")[0];

// A list keeps the focus after a choice, and would take the next keys as a search.
function leaveList() {
  const list = document.activeElement;
  if (list.matches("[role=combobox]") && !list.closest(MENUS)) setTimeout(() => list.ariaExpanded !== "true" && list.blur(), 50);
}

class ReviewPanel {
  constructor(root, channel) {
    Object.assign(this, { root, channel, movedAt: 0, answer: { claims: [], panes: [] } });
    this.view = this.find(".g-main");
    this.note = this.find(".g-keys input");
    this.links = linkView(this.view);
    this.view.onclick = this.view.onkeydown = null;
    this.view.removeEventListener("focusin", this.view.onFocus);
    this.words = new WordPicker(this.find(".g-words"), (words) => this.keep({ words }));
    root.onclick = (event) => this.clicked(event);
    this.view.addEventListener("focusin", ({ target }) => target.matches("[data-link]:focus-visible") && this.go(target));
    this.note.onfocus = () => this.go(this.element); // so that no reply moves on under a note
    this.note.oninput = () => this.keep({ note: this.note.value });
    this.note.onblur = () => this.amend();
    listen(root, "keydown", (event) => this.pressed(event));
    listen(root, "pointerup", ({ target }) => target.closest("[role=option]") && leaveList());
    listen(root, CHART_STATE, () => (chartState().picked ?? null) !== this.bar && this.ask("pick", "", { bar: (this.bar = chartState().picked) }));
    channel.onOverdue = () => (this.find(".g-problem").textContent = "The app is not answering. Your verdicts wait here, and are saved once it is back.");
    linkBars(root);
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  get number() {
    return this.answer.claims.findIndex(({ id }) => id === this.at);
  }

  get claim() {
    return this.answer.claims[this.number];
  }

  get element() {
    return this.view.querySelector(`[data-link="${this.number}"]`);
  }

  // The ids of the claims whose verdicts are on their way.
  get sent() {
    return this.channel.waiting.flatMap(({ value }) => value.claims?.map(({ id }) => id) ?? []);
  }

  keep(changes) {
    notes.keep(this.claim, changes);
    this.markUnsaved();
  }

  // Python's place is taken only once it has heard every message, so that a reply never pulls the highlight back.
  receive(data, heard) {
    const [isFirst, isLate, before] = [!this.data, this.channel.waiting.length > 0, this.at];
    for (const { id, value } of heard) if (!data.failed.includes(id)) value.claims?.forEach((claim) => notes.saved(claim));
    Object.assign(this, { data, bar: isLate && !isFirst ? this.bar : data.bar, isLost: isLate && (this.isLost || isFirst) });
    setChartState({ picked: this.bar });
    for (const [selector, html] of [[".g-totals", data.counts], [".g-done", isLate ? "" : data.done]]) {
      if (this.find(selector).drawn !== html) this.find(selector).innerHTML = this.find(selector).drawn = html;
    }
    this.find(".g-problem").textContent = data.problem;
    if (data.says) this.say(data.says);
    const refocus = focusKeeper(this.root);
    drawPane(this.find(".g-side"), 1, data.queue, true);
    this.links.reveal(this.find("[aria-current]"));
    if (heard.some((message) => message.do === "undo")) notes.restore(data.answers[answerOf(data.at)]?.claims ?? []);
    this.show(isLate && !isFirst ? this.at : data.at);
    refocus();
    if (this.at !== before) this.movedAt = performance.now();
    if (isFirst && !isLate) this.amend();
  }

  send(what, about, value = {}) {
    this.channel.send(what, about, { saw: this.data.problem, ...value });
    this.root.ariaBusy = true;
  }

  // Sends a message after which Python moves the highlight. No verdict is taken until its new place is drawn.
  ask(what, about, value) {
    this.isLost = true;
    this.send(what, about, value);
  }

  show(at) {
    const [hasMoved, isSameAnswer] = [at !== this.at, answerOf(at) === answerOf(this.at)];
    if (hasMoved) this.note.blur();
    this.at = at;
    this.answer = this.data.answers[answerOf(at)] ?? (isSameAnswer ? this.answer : { claims: [], panes: [] });
    drawPanes(this.view, this.answer.panes, isSameAnswer);
    const { claim, element } = this;
    this.links.pin(element);
    if (hasMoved) {
      this.words.close();
      this.links.reveal(element);
      if (this.root.getRootNode().activeElement?.dataset.link) element?.focus({ preventScroll: true });
      putInAddress("at", at);
    }
    if (!this.note.matches(":focus")) this.note.value = notes.of(claim).note;
    this.markUnsaved();
    const usable = { u: this.data.canUndo || this.sent.length, j: Boolean(at), k: Boolean(at) };
    for (const key of this.root.querySelectorAll("button[data-key]")) key.ariaDisabled = !(usable[key.dataset.key] ?? claim);
    this.note.disabled = !claim;
    this.root.ariaBusy = this.channel.waiting.length > 0;
  }

  markUnsaved() {
    const [{ claims }, { sent }] = [this.answer, this];
    notes.unsaved(claims).forEach((what, number) => {
      const claim = this.view.querySelector(`[data-link="${number}"]`);
      claim?.querySelector(".g-unsaved")?.remove();
      if (!what || sent.includes(claims[number].id)) return;
      const until = what === "note" && claims[number].own && this.note.matches(":focus") ? "you press Enter" : "you judge this claim";
      const mark = Object.assign(document.createElement("p"), { className: "g-unsaved", textContent: `Not saved until ${until}: your ${what}` });
      (claim?.querySelector(".g-body") ?? claim?.lastElementChild)?.append(mark);
    });
  }

  say(text) {
    const element = Object.assign(this.find(".g-says"), { textContent: text });
    clearTimeout(this.timer);
    this.timer = setTimeout(() => (element.textContent = ""), 3000);
  }

  go(element) {
    const at = this.answer.claims[element?.dataset.link]?.id;
    if (!at) return;
    if (at !== this.at) this.note.blur();
    if (at !== this.at || this.channel.waiting.length) this.send("go", at);
    this.isLost = false;
    this.show(at);
  }

  // Gives these claims a verdict. Unless told the `next` claim, it moves on to the next that is open.
  give(claims, ruling, settle, next) {
    const [{ ahead }, done] = [this.data, [...this.sent, ...claims.map(({ id }) => id)]];
    next ??= ahead.includes(this.at) ? ahead.slice(ahead.indexOf(this.at) + 1).find((id) => !done.includes(id)) : null;
    const given = claims.map((claim) => ({ id: claim.id, ...notes.of(claim) }));
    this[next ? "send" : "ask"]("judge", this.at, { ruling, settle, claims: given, next: next ?? null });
    return next;
  }

  judge(claims, ruling, settle = this.data.settles) {
    // A key that waited while the browser was busy was pressed before Python's move was drawn too.
    if (this.isLost || this.pressedAt < this.movedAt) return this.say("That key came before its claim, and was not used.");
    if (!claims.length) return this.say("No claim of this answer is left for you to judge.");
    this.note.blur();
    this.show(this.give(claims, ruling, settle) ?? this.at);
  }

  // A note on a claim that has your verdict is saved at once. On another, it waits for the verdict.
  amend() {
    const { claim } = this;
    if (claim?.own && claim.own.note !== notes.of(claim).note.trim()) this.give([claim], claim.own.ruling, false, claim.id);
    this.markUnsaved();
  }

  use(key) {
    const control = this.find(`[data-key="${key}"]`);
    if (control.ariaDisabled === "true") return;
    if (control.dataset.ruling) this.judge([this.claim], control.dataset.ruling);
    else if (key === "a") this.judge(this.answer.claims.filter(({ id, isOpen }) => isOpen && !this.sent.includes(id)), "backed", false);
    else if (key === "u") this.ask("undo", "");
    else if (key === "t") this.note.focus();
    else if (key === "w") this.words.isOpen ? this.words.close() : this.markWords(notes.of(this.claim).words);
    else this.ask("step", "", { by: key === "j" ? 1 : -1 });
  }

  markWords(words) {
    this.go(this.element);
    this.words.open(this.claim, words);
    this.links.reveal(this.element);
    this.keep({ words: this.words.ranges });
  }

  // The arrows reach skipped text too, and go on through the queue at either end of an answer.
  arrow(by) {
    const next = this.claim && this.view.querySelector(`[data-link="${this.number + by}"]`);
    if (next && !this.isLost) this.go(next);
    else this.use(by > 0 ? "j" : "k");
  }

  pressed(event) {
    const [target] = event.composedPath();
    this.pressedAt = event.timeStamp;
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.matches(FIELDS)) {
      const leaves = target === this.note ? ["Enter", "Escape"] : target.closest(".st-key-reviewer") ? ["Enter"] : [];
      if (event.key === "Enter") leaveList();
      if (target === this.note) event.stopPropagation(); // Streamlit has keys of its own
      if (leaves.includes(event.key)) target.blur();
      return;
    }
    const key = event.key.toLowerCase();
    if (document.querySelector(MENUS)) return;
    if (key === "escape") return this.words.close();
    if (!ARROWS[event.key] && !/^[ynsxtwaukje]$/.test(key)) return event.repeat && target.dataset.key && event.preventDefault();
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat && (this.channel.waiting.length || !(ARROWS[event.key] || "jk".includes(key)))) return;
    if (ARROWS[event.key]) this.arrow(ARROWS[event.key]);
    else if (key === "e") this.find("[data-action=inspect]")?.click();
    else this.use(key);
  }

  clicked({ target, detail, timeStamp }) {
    this.pressedAt = timeStamp;
    if (detail > 1) return; // by then another claim may lie under it
    const key = target.closest("button[data-key]")?.dataset.key;
    const [action, about] = target.closest("[data-action]")?.dataset.action.split(":") ?? [];
    const cited = target.closest("[data-for]")?.dataset.for.split(" ") ?? [];
    const link = cited.includes(String(this.number)) ? this.number : cited[0];
    const isOnClaim = target.closest("[data-link]");
    this.go(isOnClaim ?? this.view.querySelector(`[data-link="${link}"]`));
    if (key) this.use(key);
    else if (action === "settle") this.judge([this.claim], about, true);
    else if (action) this.ask(action, about ?? this.at);
    else if (isOnClaim) {
      const selected = rangeOf(String(this.root.getRootNode().getSelection?.() ?? getSelection()).trim(), this.claim);
      if (selected) this.markWords([...notes.of(this.claim).words, selected]);
    }
    if (key && detail && key !== "w") target.closest("button").blur(); // or Enter and Space would press it again
  }
}

function show({ root, data, channel, heard }) {
  (root.panel ??= new ReviewPanel(root, channel)).receive(data, heard);
}
