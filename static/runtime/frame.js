/** @import { Store, Text, Values } from "../types.d.ts" */
import { all, one, show, write } from "./dom.js";
import { languageSetter, textFiller } from "./texts.js";

/**
 * What surrounds the views: tabs, language, theme and the link. Returns what shows their state.
 * @param {HTMLElement} root
 * @param {Store} store
 * @param {(() => string) | null} link the address of the present state, where no address bar shows it
 */
export function attachFrame(root, store, link) {
  /** @type {HTMLButtonElement[]} */
  const tabs = all(root, "[role=tab]");
  tabs.forEach((tab, index) => {
    tab.addEventListener("click", () => store.set({ view: /** @type {Values["view"]} */ (tab.value) }));
    tab.addEventListener("keydown", (event) => {
      const next =
        { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[event.key];
      if (next === undefined || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      tabs.at(next)?.focus();
      tabs.at(next)?.click();
    });
  });
  const theme = one(root, ".theme");
  theme.addEventListener(
    "click",
    () => store.set({ theme: theme.ariaPressed === "true" ? "light" : "dark" }),
  );
  /** @type {HTMLSelectElement} */
  const language = one(root, "[data-field=lang]");
  language.addEventListener(
    "input",
    () => store.set({ lang: /** @type {Values["lang"]} */ (language.value) }),
  );
  const showShare = attachShare(one(root, ".share"), store, link);
  const fillTexts = textFiller(root);
  const setLanguage = languageSetter(root);
  const panels = all(root, "section");
  let wordedIn = "";

  /**
   * @param {Values} values
   * @param {Text} text
   * @param {boolean} tabbed
   */
  return (values, text, tabbed) => {
    setLanguage(language.value = values.lang);
    root.style.colorScheme = values.theme;
    root.classList.toggle("no-notes", !values.notes);
    if (wordedIn !== (wordedIn = values.lang)) {
      fillTexts(text);
      showShare(text);
    }
    show(one(root, ".header"), tabbed);
    theme.ariaPressed = String(values.theme === "dark");
    for (const tab of tabs) {
      tab.ariaSelected = String(tab.value === values.view);
      tab.tabIndex = tab.value === values.view ? 0 : -1;
    }
    for (const panel of panels) {
      show(panel, panel.id === values.view);
      panel.role = tabbed && !panel.hidden ? "tabpanel" : null;
      panel.ariaLabel = panel.hidden ? null : text(`tab.${panel.id}`);
    }
  };
}

/**
 * @param {HTMLElement} box
 * @param {Store} store
 * @param {(() => string) | null} link
 */
function attachShare(box, store, link) {
  /** @type {HTMLInputElement} */
  const field = one(box, "input");
  const button = one(box, "button");
  /** @type {Text} */
  let words;
  show(box, Boolean(link));
  button.addEventListener("click", () => {
    field.value = link?.() ?? "";
    show(field, true);
    field.select();
    // The newer clipboard interface is closed to sandboxed frames and to plain HTTP.
    write(button, words(document.execCommand("copy") ? "link.copied" : "link.copy"));
  });
  store.subscribe(() => {
    if (field.hidden) return;
    show(field, false);
    write(button, words("link.copy"));
  });
  return (/** @type {Text} */ text) => write(button, (words = text)("link.copy"));
}
