import { mountWidget } from "../core/widget.js";

const type = "noise-schedules";
const { payload, values } = JSON.parse(document.getElementById("data").textContent);
Bokeh.set_log_level("warn");
const widget = mountWidget(document.querySelector("main"), payload, values, { wholePage: true });
widget.start();

/** Sites mark their theme in many ways, but a dark one always has light text. A canvas reads any CSS colour. */
function themeOf(textColor) {
  const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  pen.fillStyle = textColor;
  pen.fillRect(0, 0, 1, 1);
  const [, green] = pen.getImageData(0, 0, 1, 1).data;
  return green > 140 ? "dark" : "light";
}

if (window !== parent) {
  const tellParent = (message) => {
    parent.postMessage(
      { type, height: Math.ceil(widget.root.getBoundingClientRect().height), ...message },
      "*",
    );
  };
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.type !== type) return;
    if (data.state) widget.applyParameters(Object.entries(data.state));
    if (data.textColor) widget.followTheme(themeOf(data.textColor));
    // A scrollbar would narrow the plots and so change the very height that the parent is fitting.
    if (data.fitted) document.documentElement.style.overflow = "hidden";
    tellParent();
  });
  new ResizeObserver(() => tellParent()).observe(widget.root);
  tellParent({ ready: true });
}
