// The highlight is the one current claim, and each key sends that claim's identity. `state/reviewing.py` hears it.
// Commands wait until Python has heard them, so a change of page loses none, and a reload no verdict.
const unheard = new Kept("sessionStorage", "verdicts");
const commands = (window.groundingCommands ??= unheard.value ?? []);
const drafts = (window.groundingNotes ??= new Drafts());
const PATIENCE = 4000; // milliseconds after which commands are sent again
const COOKIE_SECONDS = 400 * 86400; // the most that browsers allow
const FIELDS = "textarea, input:not([type=range], [type=checkbox]), [contenteditable]";
const MENUS = "[data-testid=stPopoverBody], [role=dialog], [role=listbox], [role=menu]";
const GLANCE = 100; // milliseconds that a claim shown ahead of the reply must be seen before it can be judged
const ARROWS = { ArrowDown: 1, ArrowUp: -1 };

// A list keeps the focus after a choice, and would take the next keys as a search.
function leaveList() {
  const list = document.activeElement;
  if (list.matches("[role=combobox]") && !list.closest(MENUS)) setTimeout(() => list.ariaExpanded !== "true" && list.blur(), 50);
}

class ReviewPanel {
  constructor(root) {
    Object.assign(this, { root, current: null, isDrawn: false, movedAt: 0 });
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
    listen(root, CHART_STATE, () => this.data && (chartState().picked ?? null) !== this.bar && this.pick(chartState().picked));
    linkBars(root);
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  get claim() {
    return this.data?.claims[this.current];
  }

  get element() {
    return this.view.querySelector(`[data-link="${this.current}"]`);
  }

  get subject() {
    return { answer: this.data.answer, claim: this.claim?.range };
  }

  get draft() {
    return this.claim ? drafts.of(this.data.answer, this.claim) : { note: "", words: [] };
  }

  keep(changes) {
    drafts.keep(this.data.answer, this.claim, changes);
    this.markUnsaved();
  }

  // What a command that gives verdicts on these claims carries.
  about(claims) {
    return { ...this.subject, drafts: claims.map((claim) => ({ range: claim.range, ...drafts.of(this.data.answer, claim) })) };
  }

  // A reply is drawn only once it answers every command, so it never pulls the highlight back.
  receive(data) {
    const heard = commands.splice(0, commands.findIndex(({ id }) => id === data.heard) + 1);
    for (const { id, answer, drafts: sent = [] } of heard) {
      for (const draft of sent) if (data.saved.includes(`${id}-${draft.range[0]}`)) drafts.saved(answer, draft);
    }
    if (heard.some((command) => command.do === "undo")) drafts.restore(data.answer, data.claims);
    this.wait();
    const isFirst = !this.data;
    if (!commands.length) this.draw(data);
    else if (!this.hasSent) this.post();
    if (!commands.length && this.recognise(data.cookie) && isFirst && this.claim?.own) this.amend();
  }

  // Whether Python knows this browser by its cookie. If not, it is told.
  recognise([name, id]) {
    const known = document.cookie.match(`(?:^|; )${name}=([0-9a-f]{32})(?:;|$)`)?.[1] ?? id;
    document.cookie = `${name}=${known}; max-age=${COOKIE_SECONDS}; path=/; samesite=lax`;
    if (known !== id) this.send({ do: "recognise", cookie: known }, false);
    return known === id;
  }

  // After a command that `moves` the highlight, no verdict is taken until its new place has been drawn.
  send(command, moves = true) {
    const id = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
    commands.push({ id, saw: this.data.problem, ...command });
    if (moves) this.isDrawn = false;
    this.root.ariaBusy = true;
    this.post();
  }

  post() {
    this.hasSent = true;
    this.setStateValue("commands", { waiting: [...commands], at: Date.now() });
    this.wait();
  }

  // Warns and sends again if Python does not answer in time, since what was sent while the connection was down is lost.
  wait() {
    unheard.value = commands.filter((command) => command.drafts);
    if (!commands.length) this.patience = clearTimeout(this.patience);
    else this.patience ??= setTimeout(() => {
      this.patience = null;
      if (!this.root.isConnected) return;
      const waiting = unheard.value.length ? ", so your last verdict is not saved yet" : "";
      this.find(".g-problem").textContent = `The app is not answering${waiting}. If it was restarted, reload this page to go on.`;
      this.post();
    }, PATIENCE);
  }

  draw(data) {
    const [isSameAnswer, before] = [data.answer === this.data?.answer, this.data && JSON.stringify(this.subject)];
    const refocus = focusKeeper(this.root);
    Object.assign(this, { data, current: data.current, bar: data.bar });
    setChartState({ picked: data.bar });
    this.root.ariaBusy = commands.length > 0;
    for (const [selector, html] of [[".g-totals", data.counts], [".g-done", data.done]]) {
      if (this.find(selector).drawn !== html) this.find(selector).innerHTML = this.find(selector).drawn = html;
    }
    this.find(".g-problem").textContent = data.problem;
    this.say(data.says);
    drawPane(this.find(".g-side"), 1, data.queue, true);
    drawPanes(this.view, data.panes, isSameAnswer);
    this.links.reveal(this.find("[aria-current]"));
    const hasMoved = before !== JSON.stringify(this.subject);
    this.show(hasMoved);
    refocus();
    this.movedAt = Math.min(performance.now(), hasMoved ? Infinity : this.movedAt);
    this.isDrawn = true;
  }

  show(hasMoved) {
    const { claim, element, data } = this;
    this.links.pin(element);
    if (hasMoved) {
      this.words.close();
      this.links.reveal(element);
      this.note.blur();
      if (this.root.getRootNode().activeElement?.dataset.link) element?.focus({ preventScroll: true });
    }
    if (!this.note.matches(":focus")) this.note.value = this.draft.note;
    this.markUnsaved();
    const usable = { u: data.canUndo, j: Boolean(data.answer), k: Boolean(data.answer) };
    for (const key of this.root.querySelectorAll("button[data-key]")) key.ariaDisabled = !(usable[key.dataset.key] ?? claim);
    this.note.disabled = !claim;
    for (const [key, label] of Object.entries({ y: "Backed", n: "Not backed" })) {
      this.find(`[data-key=${key}] span`).textContent = data.settles ? `Settle: ${label.toLowerCase()}` : label;
    }
  }

  markUnsaved() {
    const { answer, claims } = this.data;
    const isSent = ({ range }) => commands.some((one) => one.answer === answer && one.drafts?.some((draft) => draft.range[0] === range[0]));
    drafts.unsaved(answer, claims).forEach((what, number) => {
      const claim = this.view.querySelector(`[data-link="${number}"]`);
      claim?.querySelector(".g-unsaved")?.remove();
      if (!what || isSent(claims[number])) return;
      const until = what === "note" && claims[number].own && this.note.matches(":focus") ? "you press Enter" : "you judge this claim";
      const mark = Object.assign(document.createElement("p"), { className: "g-unsaved", textContent: `Not saved until ${until}: your ${what}` });
      (claim?.querySelector(".g-body") ?? claim?.lastElementChild)?.append(mark);
    });
  }

  say(text) {
    const element = this.find(".g-says");
    element.textContent = text;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => (element.textContent = ""), 3000);
  }

  go(element) {
    if (!element) return;
    const hasMoved = this.current !== Number(element.dataset.link);
    if (hasMoved) this.note.blur();
    this.current = Number(element.dataset.link);
    if (hasMoved || commands.length) this.send({ do: "go", ...this.subject }, false);
    this.isDrawn = true;
    this.show(hasMoved);
  }

  pick(bar) {
    this.bar = bar;
    this.send({ do: "pick", bar });
  }

  judge(command) {
    // A key that waited while the browser was busy was pressed before the move too.
    if (!this.isDrawn || this.pressedAt < this.movedAt) return this.say("That key came too soon after the last, and was not used.");
    this.note.blur();
    const ahead = !commands.length && this.data.ahead[command.do ?? "judge"];
    const about = this.about(command.do === "accept" ? this.data.claims : [this.claim]);
    this.send({ do: "judge", ...about, settle: this.data.settles, stay: false, ...command });
    if (!ahead) return;
    this.draw({ ...this.data, says: "", ...ahead });
    this.movedAt += GLANCE;
  }

  // A note on a claim that has your verdict is saved at once. On another, it waits for the verdict.
  amend() {
    const { own } = this.claim ?? {};
    if (own && own.note !== this.draft.note.trim()) {
      this.send({ do: "judge", ...this.about([this.claim]), ruling: own.ruling, settle: false, stay: true }, false);
    }
    this.markUnsaved();
  }

  use(key) {
    const control = this.find(`[data-key="${key}"]`);
    if (control.ariaDisabled === "true") return;
    if (control.dataset.ruling) this.judge({ ruling: control.dataset.ruling });
    else if (key === "a") this.judge({ do: "accept" });
    else if (key === "u") this.send({ do: "undo" });
    else if (key === "t") this.note.focus();
    else if (key === "w") this.words.isOpen ? this.words.close() : this.markWords(this.draft.words);
    else this.send({ do: "step", by: key === "j" ? 1 : -1 });
  }

  markWords(words) {
    this.go(this.element);
    this.words.open(this.claim, words);
    this.links.reveal(this.element);
    this.keep({ words: this.words.ranges });
  }

  // The arrows reach skipped text too, and go on through the queue at either end of an answer.
  arrow(by) {
    const next = this.claim && this.view.querySelector(`[data-link="${this.current + by}"]`);
    if (next && this.isDrawn) this.go(next);
    else this.use(by > 0 ? "j" : "k");
  }

  pressed(event) {
    const [target] = event.composedPath();
    this.pressedAt = event.timeStamp;
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey || !this.data) return;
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
    if (event.repeat && (commands.length || !(ARROWS[event.key] || "jk".includes(key)))) return;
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
    const link = cited.includes(String(this.current)) ? this.current : cited[0];
    const claim = target.closest("[data-link]") ?? this.view.querySelector(`[data-link="${link}"]`);
    this.go(claim);
    if (key) this.use(key);
    else if (action === "settle") this.judge({ ruling: about, settle: true });
    else if (action === "open") this.send({ do: "open", answer: about });
    else if (action === "inspect") this.setTriggerValue("inspect", { answer: this.data.answer, number: this.current });
    else if (action === "clear" || action === "more") this.send({ do: action });
    else if (action) this.send({ do: action, ...this.subject });
    else if (target.closest("[data-link]")) {
      const selected = rangeOf(String(this.root.getRootNode().getSelection?.() ?? getSelection()).trim(), this.claim);
      if (selected) this.markWords([...this.draft.words, selected]);
    }
    if (key && detail && key !== "w") target.closest("button").blur(); // or Enter and Space would press it again
  }
}

function show({ parentElement, data, setStateValue, setTriggerValue }) {
  const root = parentElement.querySelector(".g-root");
  Object.assign((root.panel ??= new ReviewPanel(root)), { setStateValue, setTriggerValue }).receive(data);
}
