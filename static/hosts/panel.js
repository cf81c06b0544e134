import { throttled } from "../core/store.js";
import { mountWidget } from "../core/widget.js";

export function render({ model, el, view }) {
  const page = Math.random().toString(36);
  const answers = new Map();
  let asked = 0;
  let lost = false;
  let unsent = {};
  const sent = {};

  function sendChanges() {
    if (!lost && Object.keys(unsent).length) model.send_msg({ set: unsent, page });
    Object.assign(sent, unsent);
    unsent = {};
  }

  function ask(question) {
    const id = `${page}/${asked++}`;
    const answer = new Promise((resolve, reject) => answers.set(id, { resolve, reject }));
    sendChanges();
    if (lost) answers.get(id).reject();
    else model.send_msg({ ...question, ask: id });
    return answer.finally(() => answers.delete(id));
  }

  const widget = mountWidget(el, JSON.parse(model.payload), model.values, {
    ask,
    wholePage: model.whole_page,
  });
  const sendSoon = throttled(sendChanges, 100);
  widget.store.subscribe((changes, fromPython) => {
    if (fromPython) return;
    Object.assign(unsent, changes);
    sendSoon();
  });

  model.on("msg:custom", (message) => {
    if (message.reply) {
      answers.get(message.reply)?.resolve(message.answer);
      return;
    }
    const { field, value, refused, from } = message;
    // The echo of this page's own change is out of date if the visitor has moved on since.
    if (from === page && (field in unsent || sent[field] !== value)) return;
    delete unsent[field];
    if (field === "file") widget.forgetFile();
    if (refused) widget.status.refuse([field]);
    widget.store.set({ [field]: value }, true);
  });
  view.model.document.on_event("connection_lost", () => {
    lost = true;
    for (const { reject } of answers.values()) reject();
    widget.status.lose();
  });
  widget.start();
}
