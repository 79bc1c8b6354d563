// A field whose text is a draft, so that it outlasts its dialog. Python is told when the field is shown or left.
function show({ root, data, channel }) {
  const draft = Draft.named(data.channel, data.original);
  const send = () => channel.send("type", "", [draft.text, draft.stamp], true);
  if (root.children.length > 1) return;
  const field = root.appendChild(document.createElement(data.rows > 1 ? "textarea" : "input"));
  Object.assign(field, { rows: data.rows, value: draft.text, dir: "auto", spellcheck: false, onchange: send });
  root.firstElementChild.textContent = data.label;
  field.oninput = () => draft.edit(field.value, { run: "typing" });
  field.onkeydown = (event) => event.key.length === 1 && event.stopPropagation(); // Streamlit has keys of its own
  if (draft.stamp) send();
}
