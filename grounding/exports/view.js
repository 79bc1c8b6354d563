// Links claims and evidence inside one .g-view. Handlers are assigned, so linking again replaces them.
function linkView(view) {
  const all = (selector) => [...view.querySelectorAll(selector)];
  const pinned = () => view.querySelector(".g-pinned");

  function reveal(element) {
    const pane = element?.closest(".g-scroll");
    if (!pane) return;
    const box = element.getBoundingClientRect();
    const frame = pane.getBoundingClientRect();
    if (box.top < frame.top || box.bottom > frame.bottom) {
      pane.scrollTop += box.top - frame.top - Math.max(8, (frame.height - box.height) / 3);
    }
  }

  function light(links, scroll) {
    for (const element of all(".g-lit")) element.classList.remove("g-lit", "g-exact");
    for (const link of links.filter(Boolean)) {
      for (const element of all(`[data-link="${link}"], [data-for~="${link}"]`)) element.classList.add("g-lit");
      for (const element of all(`[data-value~="${link}"]`)) element.classList.add("g-exact");
    }
    if (scroll) reveal([".g-exact", ".g-sources .g-text .g-lit", ".g-number.g-lit"].map((s) => view.querySelector(s)).find(Boolean));
  }

  function pin(item) {
    pinned()?.classList.remove("g-pinned");
    item?.classList.add("g-pinned");
    light([item?.dataset.link], true);
  }

  view.onmouseover = ({ target }) => {
    const item = target.closest("[data-link]");
    const evidence = target.closest("[data-for]");
    if (item) light([item.dataset.link], true);
    else light(evidence ? evidence.dataset.for.split(" ") : [pinned()?.dataset.link], false);
  };
  view.onmouseleave = () => light([pinned()?.dataset.link], true);
  view.onclick = ({ target }) => {
    const first = target.closest("[data-for]")?.dataset.for.split(" ")[0];
    const item = target.closest("[data-link]") ?? (first && view.querySelector(`[data-link="${first}"]`));
    if (item) {
      pin(item);
      reveal(item);
    }
  };
  view.onkeydown = (event) => {
    const item = event.target.closest("[data-link]");
    if (!item || event.target !== item) return;
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (step) {
      const items = all("[data-link]:not([hidden])");
      items[items.indexOf(item) + step]?.focus();
    } else if (event.key === "Enter" || event.key === " ") item.click();
    else if (event.key === "Escape") pin(null);
    else return;
    event.preventDefault();
  };
  for (const item of all("[data-link]")) item.onfocus = () => light([item.dataset.link], true);
  return { pin, reveal };
}
