(() => {
  const type = "noise-schedules";
  if (window[Symbol.for(type)]) return;
  window[Symbol.for(type)] = true;
  const frames = () => [...document.querySelectorAll("iframe[data-noise-schedules]")];
  const post = (frame, message) => frame.contentWindow.postMessage({ type, ...message }, "*");
  const greetAll = () => frames().forEach((frame) => greet(frame));
  const themes = new MutationObserver(greetAll);
  const greet = (frame, state) => {
    for (let above = frame; (above = above.parentElement); ) themes.observe(above, { attributes: true });
    post(frame, { state, fitted: true, textColor: getComputedStyle(frame).color });
  };
  const linked = new WeakMap(); // kept for a frame that is still loading
  addEventListener("message", ({ source, data }) => {
    const frame = frames().find((each) => each.contentWindow === source);
    if (!frame || data?.type !== type) return;
    if (data.height) frame.style.height = `${data.height}px`;
    if (data.ready) greet(frame, linked.get(frame));
  });
  addEventListener("click", (event) => {
    const link = event.target.closest?.("a[href]");
    if (!link?.search || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const { y } = link.getBoundingClientRect();
    const gap = ({ top, bottom }) => Math.max(top - y, y - bottom);
    const [frame] = frames()
      .filter(({ src, name }) => src.split("?")[0] === link.href.split("?")[0] && [name, ""].includes(link.target))
      .toSorted((a, b) => gap(a.getBoundingClientRect()) - gap(b.getBoundingClientRect()));
    if (!frame) return;
    event.preventDefault();
    event.stopPropagation();
    const state = Object.fromEntries(new URLSearchParams(link.search));
    linked.set(frame, { ...linked.get(frame), ...state });
    post(frame, { state });
  }, true);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", greetAll);
  addEventListener("transitionend", greetAll);
  greetAll();
})();
