// Shows panes that Python has drawn and escaped. Only a pane that changed is replaced, so the others keep their scroll.
export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".g-root");
  const view = root.firstElementChild ?? root.appendChild(document.createElement("div"));
  const refocus = focusKeeper(view);
  const sameSubject = root.subject === data.subject;
  const pinned = data.current ?? (sameSubject ? view.querySelector(".g-pinned")?.dataset.link : null);
  root.subject = data.subject;

  view.className = `g-view ${data.layout}`;
  view.style.setProperty("--pane-height", data.height);
  data.panes.forEach((html, i) => {
    const old = view.children[i];
    if (old?.drawn === html) return;
    const pane = Object.assign(document.createElement("template"), { innerHTML: html }).content.firstElementChild;
    const scrolled = old && (sameSubject || pane.matches(".g-queue")) ? old.querySelector(".g-scroll").scrollTop : 0;
    if (old?.querySelector(".g-switch :checked")) pane.querySelector(".g-switch input")?.toggleAttribute("checked");
    pane.drawn = html;
    if (old) old.replaceWith(pane);
    else view.append(pane);
    if (scrolled) pane.querySelector(".g-scroll").scrollTop = scrolled;
  });
  while (view.children.length > data.panes.length) view.lastChild.remove();

  const { pin, reveal } = linkView(view);
  const current = pinned === null || pinned === undefined ? null : view.querySelector(`[data-link="${pinned}"]`);
  if (current) pin(current);
  if (data.current !== null) {
    reveal(current);
    reveal(view.querySelector("[aria-current]"));
  }
  refocus();

  root.onclick = ({ target }) => {
    const action = target.closest("[data-action]")?.dataset.action;
    const link = target.closest("[data-link]")?.dataset.link;
    if (action) setTriggerValue("action", action);
    else if (link && data.current !== null) setTriggerValue("action", `claim:${link}`);
  };
  root.onmouseover = root.onkeyup = ({ target }) => {
    const readout = view.querySelector(".g-readout");
    if (readout && target.dataset.says) readout.textContent = target.dataset.says;
  };
}
