// A component's messages to Python. `state/messages.py` is the other side, and says how the two keep in step.
const PATIENCE = 5000; // milliseconds without an answer, after which they are sent again
const newId = () => [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(16)).join("");

// A value in the browser's storage. One that is full or forbidden leaves the value to this page alone.
class Kept {
  constructor(storage, name) {
    Object.assign(this, { storage, name: `grounding-${name}`, isStored: true });
  }

  get value() {
    try {
      return this.isStored ? JSON.parse(window[this.storage].getItem(this.name)) : this.last;
    } catch {
      return this.last;
    }
  }

  set value(value) {
    Object.assign(this, { last: value, isStored: false });
    try {
      window[this.storage].removeItem(this.name); // an older value must not come back as if it were the last
      window[this.storage].setItem(this.name, JSON.stringify(value));
      this.isStored = true;
    } catch {}
  }
}

// Messages wait until they are heard, so a change of page loses none. A verdict outlasts a reload and a restart too.
class Channel {
  constructor(name) {
    this.verdicts = new Kept("sessionStorage", `unheard-${name}`);
    this.waiting = this.verdicts.value ?? [];
  }

  // Takes Python's data, and returns the messages that it answers.
  receive(data, root, setStateValue) {
    const heard = this.waiting.splice(0, this.waiting.findIndex(({ id }) => id === data.heard) + 1);
    const isNewPlace = root !== this.root;
    this.isNewSession = data.session !== this.session;
    if (this.isNewSession) this.waiting = this.waiting.filter((message) => message.do === "judge");
    Object.assign(this, { root, setStateValue, session: data.session });
    if (heard.length) this.patience = clearTimeout(this.patience);
    this.post(isNewPlace || this.isNewSession);
    return heard;
  }

  // A message that `replaces` takes the place of any that waits to do the same about the same.
  send(what, about = "", value = null, replaces = false) {
    this.waiting = this.waiting.filter((one) => !(replaces && one.do === what && one.about === about));
    this.waiting.push({ id: newId(), do: what, about, value });
    this.post();
  }

  post(isNews = true) {
    const verdicts = this.waiting.filter((message) => message.do === "judge");
    if (verdicts.length || this.verdicts.value?.length) this.verdicts.value = verdicts;
    if (!this.waiting.length || !this.root.isConnected) return;
    if (isNews) this.setStateValue("messages", { waiting: [...this.waiting], at: performance.now() });
    this.patience ??= setTimeout(() => {
      this.patience = null;
      if (this.waiting.length && this.root.isConnected) this.onOverdue?.(), this.post();
    }, PATIENCE);
  }
}

// Writes into the address a choice that the browser owns, so that a reload or a restart starts from it.
function putInAddress(name, value) {
  const query = new URLSearchParams(location.search);
  query.set(name, value);
  writeAddress(query);
}

function writeAddress(query) {
  clearTimeout(window.groundingRewrite);
  try {
    if (location.search !== `?${query}`) history.replaceState(history.state, "", `?${query}`);
  } catch {
    window.groundingRewrite = setTimeout(() => writeAddress(query), 1000); // some browsers limit how often
  }
}

// Streamlit loads this script anew for each change of data, and on a busy machine the loads may end out of order.
export default function ({ parentElement, data, setStateValue }) {
  if (data.shownAt < parentElement.shownAt) return;
  parentElement.shownAt = data.shownAt;
  const root = parentElement.querySelector(".g-root");
  const channel = ((window.groundingChannels ??= {})[data.channel] ??= new Channel(data.channel));
  show({ root, data, channel, heard: channel.receive(data, root, setStateValue) });
}
