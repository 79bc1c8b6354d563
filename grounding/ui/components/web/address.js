const KEPT = "grounding-options";

export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".g-root");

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

  const [before, now] = [sessionStorage.getItem(KEPT) ?? "{}", JSON.stringify(data.kept)];
  if (!window.groundingHasStarted && before !== now) setStateValue("kept", JSON.parse(before));
  else sessionStorage.setItem(KEPT, now);
  window.groundingHasStarted = true;
}
