function show({ root, data, channel }) {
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
    if (action && detail < 2) channel.send(...action.split(":"));
  };
}
