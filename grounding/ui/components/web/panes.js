// Call the result after redrawing, to put the focus back on the claim or button that had it.
function focusKeeper(view) {
  const focused = view.getRootNode().activeElement;
  const name = ["action", "link"].find((one) => focused?.dataset[one]);
  const selector = name && `[data-${name}="${focused.dataset[name]}"]`;
  return () => selector && !focused.isConnected && view.querySelector(selector)?.focus({ preventScroll: true });
}
