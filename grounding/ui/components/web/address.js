const KEPT = "grounding-tab";
const CONNECTION = "data-test-connection-state";
const YEAR = 365 * 86400; // seconds

// Writes into the address a setting that Python has not been told, so that a reload or a restart starts from it.
function putInAddress(name, value) {
  const query = new URLSearchParams(location.search);
  query.set(name, value);
  history.replaceState(history.state, "", `?${query}`);
}

// Streamlit keeps the address that the page was loaded with, and would start a new session from that. It reads the
// present one on `popstate`, and then runs the page, which it does not always do by itself on getting back in touch.
function watchConnection() {
  const app = document.querySelector(`[${CONNECTION}]`);
  const reread = () => dispatchEvent(new PopStateEvent("popstate"));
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

// Closes Streamlit's connection error, which would take the keys of whoever is typing. The editor says it in place.
function closeConnectionError(left) {
  const dialog = [...document.querySelectorAll("[role=dialog]")].find((one) => one.textContent.startsWith("Connection error"));
  if (!dialog || !document.querySelector(".st-key-editor")) return;
  const tookFocus = dialog.contains(document.activeElement);
  dialog.querySelector("[aria-label=Close]")?.click();
  if (tookFocus) queueMicrotask(() => left?.focus());
}

// Streamlit's fields tell their text only when they are left, which Esc and a reload skip.
function watchFields() {
  addEventListener("keydown", ({ key, target, isComposing }) => {
    if (key === "Escape" && !isComposing && target.closest(".stTextArea, .stTextInput, .stNumberInput")) target.blur();
  }, true);
  addEventListener("input", ({ target }) => target.closest(".st-key-disclaimers") && putInAddress("disclaimers", target.value), true);
}

// Remembers a scorer that was chosen here, and not one that a link came with.
function remember([cookie, scorer]) {
  const isChosen = window.groundingScorer && window.groundingScorer !== scorer;
  if (isChosen) document.cookie = `${cookie}=${scorer}; max-age=${YEAR}; path=/; samesite=lax`;
  window.groundingScorer = scorer;
}

function show({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".g-root");
  const before = JSON.parse(sessionStorage.getItem(KEPT)) ?? { token: "", models: {} };
  if (!window.groundingToken) watchConnection(), watchFields();
  const isFirst = window.groundingToken !== data.kept.token; // of this page, or since the app started again
  window.groundingToken = data.kept.token;
  if (data.waits || (isFirst && JSON.stringify(before.models) !== JSON.stringify(data.kept.models))) {
    return setStateValue("kept", { ...before, asked: data.kept.token });
  }
  sessionStorage.setItem(KEPT, JSON.stringify(data.kept));
  remember(data.scorer);

  function write() {
    try {
      if (location.search !== `?${data.query}`) history.replaceState(history.state, "", `?${data.query}`);
    } catch {
      root.timer = setTimeout(write, 1000); // some browsers limit how often
    }
  }
  clearTimeout(root.timer);
  write();
  listen(root, "popstate", (event) => event.isTrusted && setTimeout(write));
}
