// A slider move changes few claims, and laying out only those keeps it quick. False if more than claims changed.
function swapClaims(old, pane) {
  const [before, after] = [old, pane].map((one) => [...one.querySelectorAll(".g-claim")]);
  const around = (one) => [...one.querySelectorAll(".g-title, .g-question")].map((part) => part.textContent).join();
  if (!after.length || before.length !== after.length || around(old) !== around(pane)) return false;
  after.forEach((claim, i) => claim.drawn === before[i].drawn || before[i].replaceWith(claim));
  return true;
}

// Shows panes that Python has drawn and escaped. Only a pane that changed is replaced, so the others keep their scroll.
export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".g-root");
  const [top, view] = root.children;
  const focused = root.getRootNode().activeElement;
  const refocus = focused?.dataset.action ? `[data-action="${focused.dataset.action}"]` : focused?.dataset.link && `[data-link="${focused.dataset.link}"]`;
  const sameSubject = root.subject === data.subject;
  const pinned = data.current ?? (sameSubject ? view.querySelector(".g-pinned")?.dataset.link : null);
  root.subject = data.subject;

  if (top.drawn !== data.top) top.innerHTML = top.drawn = data.top;
  view.className = `g-view ${data.layout}`;
  view.style.setProperty("--pane-height", data.height);
  data.panes.forEach((html, i) => {
    const old = view.children[i];
    if (old?.drawn === html) return;
    const holder = document.createElement("template");
    holder.innerHTML = html;
    const pane = holder.content.firstElementChild;
    for (const claim of pane.querySelectorAll(".g-claim")) claim.drawn = claim.outerHTML;
    if (old && sameSubject && swapClaims(old, pane)) {
      old.drawn = html;
      return;
    }
    const scrolled = old && (sameSubject || pane.matches(".g-queue")) ? old.querySelector(".g-scroll").scrollTop : 0;
    pane.drawn = html;
    if (old) old.replaceWith(pane);
    else view.append(pane);
    if (scrolled) pane.querySelector(".g-scroll").scrollTop = scrolled;
  });
  while (view.children.length > data.panes.length) view.lastChild.remove();
  for (const claim of view.querySelectorAll(".g-claim[data-link]")) {
    claim.hidden = data.only !== null && !data.only.includes(Number(claim.dataset.link));
  }

  const { pin, reveal } = linkView(view);
  const current = pinned === null || pinned === undefined ? null : view.querySelector(`[data-link="${pinned}"]`);
  if (current) pin(current);
  if (data.current !== null) {
    reveal(current);
    reveal(view.querySelector("[aria-current]"));
  }
  if (refocus && !focused.isConnected) view.querySelector(refocus)?.focus({ preventScroll: true });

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
