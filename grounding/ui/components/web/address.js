const KEPT = "grounding-tab";

export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".g-root");
  const before = JSON.parse(sessionStorage.getItem(KEPT)) ?? { token: "", models: {} };
  const isFirst = !window.groundingHasStarted;
  window.groundingHasStarted = true;
  if (data.waits || (isFirst && JSON.stringify(before.models) !== JSON.stringify(data.kept.models))) {
    return setStateValue("kept", { ...before, asked: data.kept.token });
  }
  sessionStorage.setItem(KEPT, JSON.stringify(data.kept));

  function write() {
    try {
      if (location.search !== `?${data.query}`) history.replaceState(history.state, "", `?${data.query}`);
    } catch {
      root.timer = setTimeout(write, 1000); // some browsers limit how often
    }
  }
  clearTimeout(root.timer);
  write();
  listen(root, "popstate", () => setTimeout(write));
}
