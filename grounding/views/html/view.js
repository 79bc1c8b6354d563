// Shows each live element as it is at this threshold. Python has drawn them all, so no rule is applied here.
function showThreshold(root, threshold) {
  let changed = false;
  for (const template of root.querySelectorAll("template[data-above]")) {
    const shown = template.previousElementSibling;
    template.above ??= template.dataset.above.split(" ").map(Number);
    template.stages ??= [...template.content.children].toSpliced(Number(template.dataset.at), 0, shown);
    const wanted = template.stages[template.above.filter((above) => above < threshold).length];
    if (wanted === shown) continue;
    const hadFocus = shown.matches(":focus-within");
    for (const name of ["g-pinned", "g-lit"]) wanted.classList.toggle(name, shown.classList.contains(name));
    wanted.hidden = shown.hidden;
    shown.replaceWith(wanted);
    if (hadFocus) wanted.focus({ preventScroll: true });
    changed = true;
  }
  return changed;
}

// Lights the claims of the bar that is pointed at, and leaves only those of the bar that is picked.
function showBars(root, { pointed = null, picked = null }, always = false) {
  if (!always && root.bars === `${pointed} ${picked}`) return;
  root.bars = `${pointed} ${picked}`;
  root.classList.toggle("g-picking", picked !== null);
  for (const claim of root.querySelectorAll(".g-claim")) {
    claim.toggleAttribute("data-pointed", claim.dataset.bar === String(pointed));
    claim.hidden = picked !== null && claim.dataset.bar !== String(picked);
  }
}

// Links claims and evidence inside one .g-view. Handlers are assigned, so linking again replaces them.
// `onLight` hears which claim is lit, and whether its evidence is to be brought into view.
function linkView(view, onLight = () => {}) {
  const all = (selector) => [...view.querySelectorAll(selector)];
  const pinned = () => view.querySelector(".g-pinned");

  // The margin at the top is for a source's label or a correction, which stay there.
  function reveal(target, pane = target?.closest(".g-scroll")) {
    if (!pane) return;
    const box = target.getBoundingClientRect();
    const frame = pane.getBoundingClientRect();
    const margin = pane.closest(".g-sources") ? 26 : (pane.querySelector(".g-correction")?.offsetHeight ?? 0);
    if (box.top < frame.top + margin || box.bottom > frame.bottom) {
      pane.scrollTop += box.top - frame.top - Math.max(8 + margin, (frame.height - box.height) / 3);
    }
    const table = target.closest?.(".g-table");
    if (table && (box.left < frame.left || box.right > frame.right)) table.scrollLeft += box.left - frame.left - 120;
  }

  function light(links, scroll) {
    for (const element of all(".g-lit")) element.classList.remove("g-lit", "g-exact");
    for (const link of links.filter(Boolean)) {
      for (const element of all(`[data-link="${link}"], [data-for~="${link}"]`)) element.classList.add("g-lit");
      for (const element of all(`[data-value~="${link}"]`)) element.classList.add("g-exact");
    }
    const item = view.querySelector(".g-lit[data-link]");
    for (const chunk of item?.dataset.also?.split(" ") ?? []) all(`[data-chunk="${chunk}"]`)[0]?.classList.add("g-lit");
    const places = [".g-exact", ".g-sources .g-text .g-lit", ".g-number.g-lit"];
    if (scroll) reveal(places.flatMap(all).find((element) => element.offsetParent));
    if (item?.dataset.says) view.querySelector(".g-readout").textContent = item.dataset.says;
    onLight(item, scroll);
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
      const items = all("[data-link]").filter((one) => one.offsetParent);
      items[items.indexOf(item) + step]?.focus();
    } else if (event.key === "Enter" || event.key === " ") item.click();
    else if (event.key === "Escape") pin(null);
    else return;
    event.preventDefault();
  };
  view.removeEventListener("focusin", view.onFocus);
  view.onFocus = ({ target }) => target.dataset.link && light([target.dataset.link], true);
  view.addEventListener("focusin", view.onFocus);
  return { pin, reveal };
}
