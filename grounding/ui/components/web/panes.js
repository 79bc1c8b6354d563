// A function to call after redrawing, which puts the focus back on the claim or button that had it.
function focusKeeper(view) {
  const focused = view.getRootNode().activeElement;
  const name = ["action", "link"].find((one) => focused?.dataset[one]);
  const selector = name && `[data-${name}="${focused.dataset[name]}"]`;
  return () => selector && !focused.isConnected && view.querySelector(selector)?.focus({ preventScroll: true });
}

// Shows a pane that Python has drawn and escaped. It is replaced only if it has changed.
function drawPane(view, place, html, keepsScroll) {
  const old = view.children[place];
  if (old?.drawn === html) return;
  const pane = Object.assign(document.createElement("template"), { innerHTML: html }).content.firstElementChild;
  const scrolled = (keepsScroll || pane.matches(".g-queue")) && old?.querySelector(".g-scroll")?.scrollTop;
  if (old?.querySelector(".g-switch :checked")) pane.querySelector(".g-switch input")?.toggleAttribute("checked");
  pane.drawn = html;
  if (old) old.replaceWith(pane);
  else view.append(pane);
  if (scrolled) pane.querySelector(".g-scroll").scrollTop = scrolled;
}

function drawPanes(view, panes, keepsScroll) {
  panes.forEach((html, place) => drawPane(view, place, html, keepsScroll));
  while (view.children.length > panes.length) view.lastChild.remove();
}
