// Gives a page `settled()`, which resolves once the app has answered all that the page has sent or is about to send.
(() => {
  const SOON = 300; // milliseconds; a timer up to this long is taken for part of the action that set it
  const UNANSWERED = 10_000; // Streamlit drops a request to run a fragment that has gone
  const RERUN = 11, NEW_SESSION = 4, SCRIPT_FINISHED = 6, EARLY_FOR_RERUN = 2; // of Streamlit's protocol
  const [timers, later, cancel] = [new Set(), setTimeout.bind(window), clearTimeout.bind(window)];
  let [askedAt, isRunning, heardAt] = [null, false, 0];

  window.setTimeout = (call, delay = 0, ...values) => {
    const timer = later(() => (timers.delete(timer), call(...values)), delay);
    if (delay <= SOON) timers.add(timer);
    return timer;
  };
  window.clearTimeout = (timer) => void (timers.delete(timer), cancel(timer));

  // A protocol buffer's top-level fields by number, each with its value or its length.
  function fields(data) {
    const [bytes, found] = [new Uint8Array(data), new Map()];
    let at = 0;
    const number = () => {
      let value = 0;
      for (let scale = 1; (value += (bytes[at] & 127) * scale), bytes[at++] & 128; ) scale *= 128;
      return value;
    };
    while (at < bytes.length) {
      const [tag, value] = [number(), number()];
      found.set(tag >> 3, value);
      if ((tag & 7) === 2) at += value;
    }
    return found;
  }

  window.WebSocket = class extends WebSocket {
    constructor(...values) {
      super(...values);
      this.addEventListener("message", ({ data }) => {
        const found = fields(data);
        heardAt = performance.now();
        if (found.has(NEW_SESSION)) [askedAt, isRunning] = [null, true];
        if (found.has(SCRIPT_FINISHED)) isRunning = found.get(SCRIPT_FINISHED) === EARLY_FOR_RERUN;
      });
      this.addEventListener("close", () => ([askedAt, isRunning] = [null, false]));
    }

    send(data) {
      if (fields(data).has(RERUN)) askedAt = performance.now();
      super.send(data);
    }
  };

  const isBusy = () =>
    timers.size || isRunning || (askedAt && performance.now() - askedAt < UNANSWERED) ||
    (location.protocol !== "file:" && !document.querySelector("[data-test-script-state=notRunning]")) ||
    document.querySelector("[data-testid=stSkeleton]");

  // Idle at two looks in a row, since React draws, and a component may answer, a frame after a message.
  window.settled = async () => {
    const deadline = performance.now() + 300_000;
    for (let looks = 0; looks < 2; ) {
      const since = performance.now();
      if (since > deadline) throw new Error("The app did not settle.");
      await new Promise((go) => later(() => requestIdleCallback(go, { timeout: 1000 }), 20));
      looks = isBusy() || heardAt > since ? 0 : looks + 1;
    }
  };
})();
