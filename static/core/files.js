/** Calls `take` with each file that is chosen in the view's file input or dropped on the view. */
export function acceptFiles({ form, find, signal }, take) {
  const input = find("[type=file]");
  const chosen = () => {
    if (input.files[0]) take(input.files[0]);
    input.value = ""; // so that the same file, mended, can be chosen again
  };
  input.addEventListener("change", chosen, { signal });
  const dragged = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    form.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop" && event.dataTransfer.files[0]) take(event.dataTransfer.files[0]);
  };
  for (const type of ["dragover", "dragleave", "drop"]) form.addEventListener(type, dragged, { signal });
}
