import { throttled } from "../core/store.js";
import { mountWidget } from "../core/widget.js";

export function render({ model, el, view }) {
  const page = Math.random().toString(36);
  const answers = new Map();
  let asked = 0;
  let lost = false;
  let unsent = {};

  function sendChanges() {
    if (Object.keys(unsent).length) model.send_msg({ set: unsent, page });
    unsent = {};
  }

  function ask(question) {
    const id = `${page}/${asked++}`;
    const answer = new Promise((resolve, reject) => answers.set(id, { resolve, reject }));
    if (lost) answers.get(id).reject();
    sendChanges();
    model.send_msg({ ...question, ask: id });
    return answer.finally(() => answers.delete(id));
  }

  const widget = mountWidget(el, JSON.parse(model.payload), model.values, { ask, wholePage: model.whole_page });
  const sendSoon = throttled(sendChanges, 100);
  widget.store.subscribe((changes, fromPython) => {
    if (fromPython) return;
    Object.assign(unsent, changes);
    sendSoon();
  });

  model.on("msg:custom", (message) => {
    if (message.reply) {
      answers.get(message.reply)?.resolve(message.answer);
    } else if (message.from !== page) {
      for (const field of Object.keys(message.set)) delete unsent[field];
      if ("file" in message.set) widget.forgetFile();
      if (message.refused) widget.status.refuse([message.refused]);
      widget.store.set(message.set, true);
    }
  });
  view.model.document.on_event("connection_lost", () => {
    lost = true;
    for (const { reject } of answers.values()) reject();
    widget.status.lose();
  });
  widget.start();
}
