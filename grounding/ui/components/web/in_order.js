// Streamlit loads this script anew for each change of data, and on a busy machine the loads may end out of order.
export default function (component) {
  const { parentElement, data } = component;
  if (data.shownAt < parentElement.shownAt) return;
  parentElement.shownAt = data.shownAt;
  return show(component);
}
