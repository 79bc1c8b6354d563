const COOKIE_SECONDS = 400 * 86400; // the most that browsers allow
const setCookie = (name, value) => (document.cookie = `${name}=${value}; max-age=${COOKIE_SECONDS}; path=/; samesite=lax`);

// Streamlit's fields tell their text only when they are left, which Esc and a reload skip.
function watchFields() {
  addEventListener("keydown", ({ key, target, isComposing }) => {
    if (key === "Escape" && !isComposing && target.closest(".stTextArea, .stTextInput, .stNumberInput")) target.blur();
  }, true);
  addEventListener("input", ({ target }) => target.closest(".st-key-disclaimers") && putInAddress("disclaimers", target.value), true);
}

// Tells a new session what it lacks: this tab's private choices, and the id that another tab has put in the cookie.
function greet(channel, { browser: [cookie, id], kept }, stored) {
  const browser = document.cookie.match(`(?:^|; )${cookie}=([0-9a-f]{32})(?:;|$)`)?.[1] ?? id;
  setCookie(cookie, browser);
  if (browser !== id || JSON.stringify(stored ?? kept) !== JSON.stringify(kept)) channel.send("greet", "", { browser, kept: stored ?? {} });
}

function show({ root, data, channel }) {
  const [kept, [cookie, scorer]] = [new Kept("sessionStorage", "private"), data.scorer];
  if (!channel.scorer) watchConnection(), holdStrayKeys(), watchFields();
  else if (channel.scorer !== scorer) setCookie(cookie, scorer); // it was chosen here, and did not come with a link
  channel.scorer = scorer;
  if (channel.isNewSession) greet(channel, data, kept.value);
  if (!channel.waiting.length) kept.value = data.kept;

  // Review's place is the browser's own, and may have moved on since Python wrote this.
  function write() {
    const [query, review] = [new URLSearchParams(data.query), window.groundingChannels.review_panel?.root];
    if (review?.isConnected && review.panel) query.set("at", review.panel.at);
    writeAddress(query);
  }
  const wanted = new URL(`./${data.path}?${data.query}`, location);
  if (data.isLeaving && wanted.pathname !== location.pathname) history.pushState(null, "", wanted), reread();
  else write();
  listen(root, "popstate", (event) => event.isTrusted && setTimeout(write));
}
