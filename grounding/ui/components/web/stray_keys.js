// When the app starts again, Streamlit may take the focus from a field, or the field from the page. Keys pressed
// meanwhile are held, and typed once a field has the focus again.
const strayKeys = (window.groundingStrayKeys ??= holdStrayKeys());

function holdStrayKeys() {
  const state = { isTyping: false, held: [] };
  const stop = () => Object.assign(state, { isTyping: false, held: [] });
  addEventListener("pointerdown", stop, true);
  addEventListener("popstate", (event) => event.isTrusted && stop());
  addEventListener("keydown", (event) => {
    const { key, target, ctrlKey, metaKey } = event;
    if (key === "Tab" || key === "Escape") return stop();
    const isStray = target === document.body || target.closest("[role=dialog]")?.textContent.startsWith("Connection error");
    if (!state.isTyping || !isStray || ctrlKey || metaKey || !/^(.|Enter|Backspace)$/u.test(key)) return;
    event.preventDefault();
    event.stopPropagation();
    state.held.push(key);
  }, true);
  return state;
}

function typeStrayKeys() {
  for (const key of strayKeys.held.splice(0)) {
    if (key === "Backspace") document.execCommand("delete");
    else document.execCommand("insertText", false, key === "Enter" ? "\n" : key);
  }
}
