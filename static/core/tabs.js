/** The tabs, with the keys that a tab list has, and the theme button. Returns what shows their state. */
export function attachHeader(root, store) {
  const tabs = [...root.querySelectorAll("[role=tab]")];
  tabs.forEach((tab, index) => {
    tab.addEventListener("click", () => store.set({ view: tab.value }));
    tab.addEventListener("keydown", (event) => {
      const next = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[
        event.key
      ];
      if (next === undefined) return;
      event.preventDefault();
      tabs.at(next).focus();
      tabs.at(next).click();
    });
  });
  const themeButton = root.querySelector(".theme");
  themeButton?.addEventListener("click", () => {
    store.set({ theme: themeButton.getAttribute("aria-pressed") === "true" ? "light" : "dark" });
  });
  return ({ view, theme }) => {
    for (const tab of tabs) {
      tab.setAttribute("aria-selected", tab.value === view);
      tab.tabIndex = tab.value === view ? 0 : -1;
    }
    themeButton?.setAttribute("aria-pressed", theme === "dark");
  };
}
