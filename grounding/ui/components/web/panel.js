function show({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".g-root");
  const view = root.firstElementChild ?? root.appendChild(document.createElement("div"));
  const refocus = focusKeeper(view);
  const sameSubject = root.subject === data.subject;
  const pinned = (sameSubject && view.querySelector(".g-pinned")?.dataset.link) || data.first;
  root.subject = data.subject;

  view.className = `g-view ${data.layout}`;
  view.style.setProperty("--pane-height", data.height);
  drawPanes(view, data.panes, sameSubject);

  const { pin, reveal } = linkView(view);
  const current = view.querySelector(`[data-link="${pinned}"]`);
  if (current) pin(current);
  if (!sameSubject) [current, view.querySelector("[aria-current]")].forEach((element) => reveal(element));
  refocus();

  root.onclick = ({ target, detail }) => {
    const action = target.closest("[data-action]")?.dataset.action;
    if (action && detail < 2) setTriggerValue("action", action);
  };
  root.onmouseover = root.onkeyup = ({ target }) => {
    const readout = view.querySelector(".g-readout");
    if (readout && target.dataset.says) readout.textContent = target.dataset.says;
  };
}
