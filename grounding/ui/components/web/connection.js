// What the page does while the app is out of reach, and when it is back.
const CONNECTION = "data-test-connection-state";
const isConnectionError = (dialog) => dialog?.textContent.startsWith("Connection error");

// Streamlit keeps the address that the page was loaded with, and would start a new session from that. It reads the
// present one on `popstate`, and then runs the page, which it does not always do by itself on getting back in touch.
const reread = () => dispatchEvent(new PopStateEvent("popstate"));

function watchConnection() {
  const app = document.querySelector(`[${CONNECTION}]`);
  let left = null;
  const dialogs = new MutationObserver(() => closeConnectionError(left));
  addEventListener("focusout", (event) => (left = event.composedPath()[0]), true);
  new MutationObserver(() => {
    const isOffline = app.getAttribute(CONNECTION) !== "CONNECTED";
    if (isOffline === Boolean(chartState().isOffline)) return;
    if (isOffline) dialogs.observe(document.body, { childList: true, subtree: true });
    else dialogs.disconnect();
    reread();
    setChartState({ isOffline });
  }).observe(app, { attributeFilter: [CONNECTION] });
  listen(app, CHART_STATE, () => {
    const { isOffline, threshold } = chartState();
    if (!isOffline || Number(new URLSearchParams(location.search).get("threshold")) === threshold) return;
    putInAddress("threshold", threshold);
    reread();
  });
}

// Closes Streamlit's connection error, which would take the keys of whoever is at work. The page says it in place.
function closeConnectionError(left) {
  const dialog = [...document.querySelectorAll("[role=dialog]")].find(isConnectionError);
  if (!dialog || !document.querySelector(".st-key-editor, .st-key-review_panel")) return;
  const tookFocus = dialog.contains(document.activeElement);
  dialog.querySelector("[aria-label=Close]")?.click();
  if (tookFocus) queueMicrotask(() => left?.focus());
}

// When the app starts again, Streamlit may take the focus from a field of the editor, or the field from the page.
// Keys pressed meanwhile are held, and typed once a field has the focus again.
function holdStrayKeys() {
  let held = null; // unless someone is typing
  const inEditor = (event) => event.composedPath()[0].dataset?.field;
  const type = (key) => document.execCommand(key === "Backspace" ? "delete" : "insertText", false, key === "Enter" ? "\n" : key);
  addEventListener("input", (event) => inEditor(event) && (held ??= []), true);
  addEventListener("focusin", (event) => inEditor(event) && queueMicrotask(() => held?.splice(0).forEach(type)), true);
  for (const name of ["pointerdown", "popstate"]) addEventListener(name, (event) => event.isTrusted && (held = null), true);
  addEventListener("keydown", (event) => {
    const { key, target, ctrlKey, metaKey } = event;
    if (key === "Tab" || key === "Escape") held = null;
    const isStray = target === document.body || isConnectionError(target.closest("[role=dialog]"));
    if (!held || !isStray || ctrlKey || metaKey || !/^(.|Enter|Backspace)$/u.test(key)) return;
    event.preventDefault();
    event.stopPropagation();
    held.push(key);
  }, true);
}
