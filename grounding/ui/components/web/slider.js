const BETWEEN_RERUNS = 130; // milliseconds, while an eager slider is dragged

function show({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".g-root");
  const holder = Object.assign(document.createElement("template"), { innerHTML: data.html });
  const drawn = holder.content.firstElementChild;
  root.data = data;

  function send(threshold) {
    clearTimeout(root.timer);
    root.timer = null;
    root.sent = String(Math.random());
    setStateValue("move", { scorer: root.data.scorer, threshold, stamp: root.sent });
  }

  function tell(threshold, isLast) {
    if (isLast) send(threshold);
    else if (root.data.eager) root.timer ??= setTimeout(() => send(chartState().threshold), BETWEEN_RERUNS);
  }

  if (root.scorer !== data.scorer) {
    Object.assign(root, { scorer: data.scorer, sent: null });
    root.replaceChildren(drawn);
    root.show = linkSlider(drawn, tell);
  } else if (!root.firstElementChild.isHeld && (root.sent ?? data.heard) === data.heard) {
    // Only a reply to the last move may set the thumb: an earlier one would pull it back.
    root.show(Number(drawn.dataset.threshold), Number(drawn.dataset.place));
  }
}
