// The course page's side, for frames and elements alike. It is pasted into pages, so it imports nothing.
/** @typedef {HTMLIFrameElement & { receive?: Function, answersTo?: Function, state?: { view: string } }} Widget */
(() => {
  const type = "noise-schedules";
  const installed = Symbol.for(`${type} 2`);
  if (installed in window) return;
  Object.assign(window, { [installed]: true });
  const widgets =
    () => /** @type {Widget[]} */ ([...document.querySelectorAll(`iframe[data-${type}], ${type}`)]);
  /** @type {(widget: Widget, message: object) => void} */
  const post = (widget, message) =>
    widget.contentWindow
      ? widget.contentWindow.postMessage({ type, ...message }, "*")
      : widget.receive?.(message);
  const [told, linked] = [new WeakMap(), new WeakMap()];
  /** @type {(widget: Widget, state?: object) => void} */
  const greet = (widget, state) => {
    // However a page changes its theme, the inherited colour changes, and this makes that an event.
    widget.style.setProperty("transition", "color 1ms", "important");
    told.set(widget, getComputedStyle(widget).color);
    post(widget, { state, fitted: true, textColor: told.get(widget) });
  };
  const greetAll = () =>
    widgets().forEach((widget) => told.get(widget) === getComputedStyle(widget).color || greet(widget));
  addEventListener("message", ({ source, data }) => {
    const frame = widgets().find((each) => each.contentWindow === source);
    if (!frame || data?.type !== type) return;
    const { boxSizing, paddingTop, paddingBottom, borderTopWidth, borderBottomWidth } = getComputedStyle(
      frame,
    );
    const edges = boxSizing === "border-box"
      ? [paddingTop, paddingBottom, borderTopWidth, borderBottomWidth]
      : [];
    if (data.height) frame.style.height = `calc(${[`${Number(data.height)}px`, ...edges].join(" + ")})`;
    if (data.title && frame.title.includes(" / ")) frame.title = data.title;
    if (data.ready) greet(frame, linked.get(frame));
    else greetAll();
  });
  /** @type {(address: string) => string} */
  const fileOf = (address) =>
    address.split(/[?#]/)[0].replace(
      /(%[\da-f]{2})+/gi,
      (code) => new URLSearchParams(`=${code}`).get("") ?? "",
    );
  addEventListener("click", (event) => {
    const link = event.composedPath().find((each) => each instanceof HTMLAnchorElement);
    if (!link?.search || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const query = new URLSearchParams(link.search);
    const { y } = link.getBoundingClientRect();
    /** @type {(widget: Widget) => number} */
    const distance = (widget) => {
      const { top, bottom } = widget.getBoundingClientRect();
      const otherView = widget.state && query.has("view") && widget.state.view !== query.get("view");
      return Math.max(top - y, y - bottom) + (otherView ? 1e9 : 0);
    };
    const [widget] = widgets()
      .filter((each) =>
        each.src
          ? fileOf(each.src) === fileOf(link.href)
          : each.answersTo?.(link.href.split(/[?#]/)[0], query)
      )
      .filter((each) => !link.target || [each.getAttribute("name"), each.id].includes(link.target))
      .toSorted((a, b) => distance(a) - distance(b));
    if (!widget) return;
    event.preventDefault();
    event.stopPropagation();
    const state = Object.fromEntries(query);
    linked.set(widget, { ...linked.get(widget), ...state }); // kept for a frame that is still loading
    post(widget, { state });
    const { top, bottom, height } = widget.getBoundingClientRect();
    if (Math.min(bottom, innerHeight) - Math.max(top, 0) < Math.min(height, innerHeight) / 2) {
      const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
      widget.scrollIntoView({
        block: height < innerHeight ? "nearest" : "start",
        behavior: calm ? "auto" : "smooth",
      });
    }
  }, true);
  for (const name of ["transitionend", `${type}-ready`]) addEventListener(name, greetAll, true);
  greetAll();
})();
