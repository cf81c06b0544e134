import { write } from "./texts.js";

const PATIENCE_MS = 400;

/** The notice about bad parameters or a lost server, and the progress bar for a view that takes a while. */
export function createStatus(root, redraw) {
  const notice = root.querySelector(".notice");
  const waiting = root.querySelector(".waiting");
  let refused = [];
  let lost = false;
  let since = null;
  return {
    refuse(names) {
      refused = names;
      redraw();
    },
    lose() {
      lost = true;
      redraw();
    },
    /** `progress` is null when the view has all it needs. */
    show(panel, progress, text) {
      if (progress === null) since = null;
      else if (since === null) {
        since = performance.now();
        setTimeout(redraw, PATIENCE_MS + 20);
      }
      const late = since !== null && performance.now() - since >= PATIENCE_MS;
      panel.classList.toggle("stale", late);
      waiting.hidden = !late || lost;
      if (late) waiting.firstElementChild.value = progress;
      const complaint = refused.length ? text("bad_link", { names: refused.join(", ") }) : "";
      write(notice, lost && progress !== null ? text("server_lost") : complaint);
    },
  };
}
