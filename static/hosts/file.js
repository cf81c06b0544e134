import { mountWidget } from "../core/widget.js";

const type = "noise-schedules";
const { payload, values } = JSON.parse(document.getElementById("data").textContent);
Bokeh.set_log_level("warn");
const widget = mountWidget(document.querySelector("main"), payload, values, { wholePage: true });
widget.start();

if (window !== parent) {
  const tellParent = (message) => {
    parent.postMessage({ type, height: Math.ceil(widget.root.getBoundingClientRect().height), ...message }, "*");
  };
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.type !== type) return;
    if (data.state) widget.applyParameters(Object.entries(data.state));
    if (data.pageTheme) widget.followTheme(data.pageTheme);
    tellParent();
  });
  new ResizeObserver(() => tellParent()).observe(widget.root);
  tellParent({ ready: true });
}
