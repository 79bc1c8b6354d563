const BETWEEN_RERUNS = 130; // milliseconds, while an eager slider is dragged

// The slider moves the view and the charts in the browser, and then tells Python.
function show({ root, data, channel }) {
  const drawn = Object.assign(document.createElement("template"), { innerHTML: data.html }).content.firstElementChild;
  root.isEager = data.eager;

  function send() {
    root.timer = clearTimeout(root.timer);
    channel.send("move", root.scorer, chartState().threshold, true);
  }

  if (root.scorer !== data.scorer) {
    Object.assign(root, { scorer: data.scorer, timer: clearTimeout(root.timer) }).replaceChildren(drawn);
    root.show = linkSlider(drawn, (_, isLast) => (isLast ? send() : root.isEager && (root.timer ??= setTimeout(send, BETWEEN_RERUNS))));
  } else if (!root.firstElementChild.isHeld && !channel.waiting.length) {
    // Only an answer to the last move may set the thumb: an earlier one would pull it back.
    root.show(Number(drawn.dataset.threshold), Number(drawn.dataset.place));
  }
}
