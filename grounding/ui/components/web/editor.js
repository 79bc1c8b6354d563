const PAUSE = 120; // milliseconds after a keystroke
const OFFLINE = "Out of touch with the app, so nothing new is checked. What you type is kept, and checked once the app is back.";
const UNANSWERED = "The app has not answered yet, so this text is not checked. What you type is kept.";
const UNDATED = "This is kept, but names no single day, so it does not order the sources. Write it as 2026-03-31.";
const NOTHING = { drawn: null, splits: {}, undated: [] };
const IS_DATA = /^\s*(```\w*\s*)?[[{]\s*["'{]/;

class Editor {
  constructor(root, channel) {
    Object.assign(this, { root, channel, isOffline: chartState().isOffline });
    this.view = this.find(".g-view");
    this.area = this.find(".g-answer textarea");
    this.links = linkView(this.view, (claim, scroll) => this.lit(claim, scroll));
    linkBars(root);
    listen(root, CHART_STATE, () => (this.followConnection(), this.follow()));
    root.onclick = (event) => this.clicked(event);
    root.oninput = (event) => this.typed(event);
    root.onkeydown = (event) => this.pressed(event);
    root.addEventListener("beforeinput", (event) => this.aboutToType(event));
    root.addEventListener("compositionend", () => this.sendSoon());
    channel.onOverdue = () => this.showState(true);
    root.addEventListener("focusout", () => this.timer && this.send());
    for (const type of ["click", "keyup"]) this.area.addEventListener(type, () => this.followCaret());
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  // Takes Python's reply. Results are painted only if they are of the present text.
  receive(data) {
    const isFirst = !this.draft;
    const isInvited = data.invitations > (window.groundingInvitations ?? 0);
    window.groundingInvitations = data.invitations;
    if (this.channel.isNewSession) this.sent = null; // the app has started again, and has heard nothing
    this.data = data;
    const draft = Draft.named(data.name, data.original);
    if (this.draft !== draft) this.open(draft);
    const [source, isUnpacking] = [draft.text.chunks[0]?.key, draft.asked.some(({ action }) => action === "unpack")];
    if (!this.isComposing && draft.accept(data.offer, data.stamp)) this.showText();
    if (isUnpacking && source !== draft.text.chunks[0]?.key) this.showUnpacked();
    if (data.stamp === draft.stamp) (this.isUnanswered = false), this.paint(data);
    if ((data.stamp !== draft.stamp || draft.asked.length) && !this.timer && !this.isComposing) this.send();
    if (isInvited) this.setMode({ answer: true, sources: true });
    if (isInvited) this.area.focus();
    else if (isFirst && draft.caret) this.restoreCaret(draft.caret);
    this.showState();
  }

  open(draft) {
    if (this.timer) this.send();
    Object.assign(this, { draft, sent: null });
    this.paint(NOTHING);
    this.find(".g-sources .g-form").replaceChildren();
    for (const pane of this.root.querySelectorAll(".g-scroll")) pane.scrollTop = 0;
    setChartState({ picked: null });
    this.showText();
  }

  send() {
    clearTimeout(this.timer);
    this.timer = null;
    const { name, stamp, text, asked, done } = this.draft;
    const what = [stamp, ...asked.map(({ id }) => id)].join();
    if (this.sent !== what) this.channel.send("type", name, { stamp, text, asked, done }, true);
    this.sent = what;
  }

  // Sends again, since what was sent while the app was out of reach is lost.
  followConnection() {
    if (this.isOffline === chartState().isOffline) return;
    Object.assign(this, { isOffline: chartState().isOffline, sent: null });
    if (!this.isOffline && !this.isComposing) this.send();
    this.showState();
  }

  sendSoon() {
    clearTimeout(this.timer);
    this.isComposing = false;
    this.timer = setTimeout(() => this.send(), PAUSE);
  }

  showText() {
    const focused = this.root.getRootNode().activeElement;
    const changed = fillFields(this.root, this.draft.text);
    if (focused?.isConnected && !focused.matches(":focus")) focused.focus(); // its source was moved
    this.showState();
    return changed;
  }

  // A response that came with its sources is there to be read, and a field cannot show its citations.
  showUnpacked() {
    const hadFocus = this.area.matches(":focus");
    this.setMode({ answer: false, sources: false });
    if (hadFocus) this.find(".g-answer .g-modes button").focus();
  }

  showState(isOverdue = false) {
    const { draft, data } = this;
    if (data.stamp !== draft.stamp && (isOverdue || this.isOffline) && !this.isUnanswered) {
      this.isUnanswered = true;
      this.paint(NOTHING);
      for (const name of MARKS) highlight(name, []);
    }
    document.body.toggleAttribute("data-unanswered", Boolean(this.isUnanswered));
    for (const pane of this.view.children) {
      const isEditing = pane.classList.toggle("g-editing", Boolean(draft.editing[pane.dataset.pane] || this.isUnanswered));
      [...pane.querySelector(".g-modes").children].forEach((button, i) => (button.ariaPressed = isEditing === (i === 1)));
    }
    this.root.ariaBusy = data.stamp !== draft.stamp;
    this.find(".g-undo").disabled = !draft.past.length;
    this.find(".g-redo").disabled = !draft.future.length;
    Object.assign(this.find(".g-reset"), { disabled: !draft.isEdited, textContent: data.isOwn ? "Clear" : "Reset" });
    if (draft.isEdited) draft.hasBeenEdited = true;
    const says = draft.kept.isStored ? draft.says : "This text is too long for the browser to keep, so a reload would lose it.";
    const notice = this.find(".g-says");
    const alarm = this.isOffline ? OFFLINE : this.isUnanswered ? UNANSWERED : "";
    const wanted = (draft.kept.isStored ? alarm : `${alarm} ${says}`) || says || (draft.hasBeenEdited ? "" : data.lost);
    notice.classList.toggle("g-alarm", Boolean(alarm));
    if (notice.textContent !== wanted) notice.textContent = wanted;
  }

  paint({ drawn, splits, undated, first }) {
    const pinned = this.find(".g-pinned")?.dataset.link;
    const refocus = focusKeeper(this.view);
    const sameClaims = drawn?.ranges.length === this.drawn?.ranges.length;
    const isFirstResult = drawn && !this.drawn; // it takes room from the text
    this.drawn = drawn;
    for (const [name, holder] of Object.entries({ counts: ".g-totals", answer: ".g-answer .g-result", legend: ".g-marks", sources: ".g-sources .g-result" })) {
      const [element, html] = [this.find(holder), drawn?.[name] ?? ""];
      if (element.drawn !== html) element.innerHTML = element.drawn = html;
    }
    this.find(".g-hint").dataset.key = (drawn?.lacksSource && Object.keys(splits)[0]) || "";
    for (const button of this.root.querySelectorAll("[data-ask=split]")) {
      const count = splits[button.closest("[data-key]").dataset.key];
      const why = button.matches(".g-hint") ? "The answer cites more sources than there are. " : "";
      Object.assign(button, { hidden: !count, textContent: `${why}Split into ${count} sources` });
    }
    for (const field of this.root.querySelectorAll("[data-field=date]")) {
      if (undated.includes(field.closest("[data-key]").dataset.key)) field.title = UNDATED;
      else field.removeAttribute("title");
    }
    this.paintedStamp = this.draft.stamp;
    const range = rangesIn(this.area);
    this.ranges = drawn?.ranges.map((ends) => range(...ends)) ?? [];
    this.follow(true);
    if (this.area.matches(":focus")) this.followCaret();
    else this.links.pin(this.find(`[data-link="${isFirstResult ? first : sameClaims && pinned}"]`));
    if (isFirstResult) this.links.reveal(this.find(".g-pinned"));
    if (isFirstResult && this.area.matches(":focus")) {
      const at = [...this.area.value.slice(0, this.area.selectionEnd)].length;
      this.links.reveal(range(Math.max(0, at - 1), at), this.find(".g-answer .g-form"));
    }
    refocus();
  }

  // Follows the threshold, and the bar that is pointed at or picked.
  follow(isNew = false) {
    const { threshold, picked } = chartState();
    const hasMoved = (isNew || this.threshold !== threshold) && threshold !== undefined && showThreshold(this.root, threshold);
    this.threshold = threshold;
    if (isNew && picked != null && !this.find(`[data-bar="${picked}"]`)) return setChartState({ picked: null }), this.follow(true);
    showBars(this.root, chartState(), isNew || hasMoved);
    if (isNew || hasMoved) this.markAnswer();
  }

  markAnswer() {
    if (!this.draft.editing.answer || this.paintedStamp !== this.draft.stamp) return;
    const range = rangesIn(this.area);
    const marks = [...this.root.querySelectorAll("[data-marks]")].flatMap((claim) => claim.dataset.marks.split(" "));
    const parts = marks.map((mark) => mark.split(":"));
    for (const name of MARKS.filter((one) => /\d/.test(one))) {
      highlight(name, parts.filter((part) => part[2] === name).map(([start, end]) => range(+start, +end)));
    }
  }

  // Shows a lit claim and its evidence in the fields too.
  lit(claim, scroll) {
    lightBar(claim);
    const link = claim?.dataset.link;
    highlight("g-claim", this.ranges?.[link] ? [this.ranges[link]] : []);
    if (!this.draft.editing.sources || this.paintedStamp !== this.draft.stamp) return;
    const areas = this.root.querySelectorAll(".g-sources textarea");
    const found = (this.drawn?.evidence ?? []).filter((one) => one[0] === link);
    const [evidence, values] = ["g-evidence", "g-value"].map((name) => {
      const ranges = found.filter((one) => one[1] === name).map(([, , chunk, start, end]) => rangesIn(areas[chunk - 1])(start, end));
      highlight(name, ranges);
      return ranges;
    });
    const [form, first] = [this.find(".g-sources .g-form"), values[0] ?? evidence[0]];
    if (scroll && first && !form.matches(":focus-within")) this.links.reveal(first, form);
  }

  followCaret() {
    const at = this.area.selectionStart;
    const number = this.ranges.findLastIndex((range) => range.startOffset <= at && at <= range.endOffset + 1);
    const claim = this.find(`[data-link="${number}"]`);
    this.links.pin(claim);
    this.links.reveal(claim);
  }

  restoreCaret({ key, name, at }) {
    const field = this.find(`${key === undefined ? ".g-answer" : `[data-key="${key}"]`} [data-field="${name}"]`);
    field?.focus();
    if (at !== null) field?.setSelectionRange(at, at);
    this.draft.caret = null;
  }

  aboutToType(event) {
    const { target, inputType } = event;
    this.isReplacing = target.matches("textarea") && target.selectionEnd - target.selectionStart === target.value.length;
    if (inputType.startsWith("history")) this.travel(inputType === "historyRedo", event);
  }

  typed({ target: field, inputType, isComposing }) {
    const [key, name] = [field.closest("[data-key]")?.dataset.key, field.dataset.field];
    const isLetter = /^(insertText|insertComposition|deleteContent)/.test(inputType);
    this.draft.editing[field.closest(".g-pane").dataset.pane] = true; // it may be open only for want of a reply
    this.draft.caret = { key, name, at: field.selectionStart };
    const run = isLetter ? `${key} ${name} ${inputType} ${isComposing ? (this.compositions ??= newId()) : ""}` : null;
    if (!isComposing) this.compositions = null;
    this.draft.edit(withField(this.draft, field, name === "text" && this.isReplacing && this.data.isSample), { run });
    if (field.matches("textarea")) backdropOf(field);
    if (this.isReplacing) this.showText();
    if (this.isReplacing && name === "answer" && IS_DATA.test(field.value) && !this.draft.asked.length) {
      this.draft.asked.push({ id: newId(), action: "unpack", key: "" });
    }
    this.sendSoon();
    if (isComposing) clearTimeout(this.timer), Object.assign(this, { timer: null, isComposing });
    this.showState();
  }

  pressed(event) {
    const key = (event.ctrlKey || event.metaKey) && !event.altKey && !event.isComposing && event.key.toLowerCase();
    if (key === "z" || key === "y") this.travel(key === "y" || event.shiftKey, event);
    if (event.target.dataset.field) event.stopPropagation(); // Streamlit has keys of its own
  }

  travel(isForward, event) {
    event.preventDefault();
    this.draft.travel(...(isForward ? ["future", "past", "Redone"] : ["past", "future", "Undone"]));
    const [first] = this.showText();
    if (event.target.dataset.field) (first ?? (event.target.isConnected ? null : this.area))?.focus();
    this.send();
  }

  setMode(modes) {
    Object.assign(this.draft.editing, modes);
    this.draft.store();
    this.showState();
    this.markAnswer();
  }

  clicked(event) {
    const button = event.target.closest("button");
    const { draft } = this;
    if (!button) {
      const claim = event.target.closest(".g-editing [data-link]");
      if (claim) this.links.reveal(this.ranges[claim.dataset.link], this.find(".g-answer .g-form"));
    } else if (button.matches(".g-undo, .g-redo")) this.travel(button.matches(".g-redo"), event);
    else if (event.detail > 1 || button.ariaDisabled === "true") return; // by then another source may lie under it
    else if (button.matches(".g-all")) setChartState({ picked: null });
    else if (button.closest(".g-modes")) this.switchMode(button.closest(".g-pane"), !button.nextElementSibling);
    else if (button.matches(".g-reset")) this.replace(draft.original, this.data.isOwn ? "Cleared." : "Back to the first text.");
    else if (button.matches(".g-add")) {
      this.replace({ ...draft.text, chunks: [...draft.text.chunks, { key: newId(), ...NO_SOURCE }] }, "");
      this.find(".g-sources .g-chunk:last-child textarea").focus();
    } else {
      const { ask, action } = button.dataset;
      if (ask) draft.asked.push({ id: newId(), action: ask, key: button.closest("[data-key]").dataset.key });
      if (ask === "remove" || ask === "split") this.find(".g-add").focus({ preventScroll: true });
      if (ask || this.timer) this.send();
      if (action) this.channel.send("dialog", action);
    }
  }

  replace(text, says) {
    this.draft.edit(text, { says });
    this.showText();
    this.send();
  }

  switchMode(pane, isEditing) {
    const pinned = this.find(".g-pinned");
    this.setMode({ [pane.dataset.pane]: isEditing });
    if (isEditing && pane.contains(this.area)) {
      const range = this.ranges[pinned?.dataset.link];
      this.area.setSelectionRange(...Array(2).fill(range?.endOffset ?? 0));
      this.area.focus({ preventScroll: true });
      if (range) this.links.reveal(range, this.find(".g-answer .g-form"));
    }
    this.links.pin(pinned);
  }
}

function show({ root, data, channel }) {
  (root.editor ??= new Editor(root, channel)).receive(data);
}
