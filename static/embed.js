(() => {
  const type = "noise-schedules";
  const frames = () => [...document.querySelectorAll("iframe[data-noise-schedules]")];
  const post = (frame, message) => frame.contentWindow.postMessage({ type, ...message }, "*");
  const sendTheme = (frame) => {
    const green = getComputedStyle(frame).color.match(/[\d.]+/g)[1];
    post(frame, { pageTheme: green > 128 ? "dark" : "light" });
  };
  const sendThemes = () => frames().forEach(sendTheme);
  addEventListener("message", ({ source, data }) => {
    const frame = frames().find((each) => each.contentWindow === source);
    if (!frame || data?.type !== type) return;
    if (data.height) frame.style.height = `${Number(data.height)}px`;
    if (data.ready) sendTheme(frame);
  });
  addEventListener("click", (event) => {
    const link = event.target.closest?.("a[href]");
    if (!link?.search || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const away = (frame) => Math.abs(frame.getBoundingClientRect().top - link.getBoundingClientRect().top);
    const [frame] = frames()
      .filter(({ src, name }) => src.split("?")[0] === link.href.split("?")[0] && [name, ""].includes(link.target))
      .toSorted((a, b) => away(a) - away(b));
    if (!frame) return;
    event.preventDefault();
    event.stopPropagation();
    post(frame, { state: Object.fromEntries(new URLSearchParams(link.search)) });
  }, true);
  for (const element of [document.documentElement, document.body].filter(Boolean)) {
    new MutationObserver(sendThemes).observe(element, { attributes: true });
  }
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", sendThemes);
  addEventListener("transitionend", sendThemes);
  sendThemes();
})();
