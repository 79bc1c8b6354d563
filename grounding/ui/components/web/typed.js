// A field whose text is a draft, so that it outlasts its dialog. Python is told when the field is shown or left.
function show({ parentElement, data, setStateValue }) {
  const label = parentElement.querySelector(".g-typed");
  if (label.children.length > 1) return;
  const draft = Draft.named(data.name, data.original);
  const field = label.appendChild(document.createElement(data.rows > 1 ? "textarea" : "input"));
  Object.assign(field, { rows: data.rows, value: draft.text, dir: "auto", spellcheck: false });
  label.firstElementChild.textContent = data.label;
  const send = () => setStateValue("typed", { text: draft.text, stamp: draft.stamp });
  field.oninput = () => draft.edit(field.value, { run: "typing" });
  field.onchange = send;
  field.onkeydown = (event) => event.key.length === 1 && event.stopPropagation(); // Streamlit has keys of its own
  if (draft.stamp) send();
}
