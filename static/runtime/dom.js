/**
 * @template {Element} [E=HTMLElement]
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {E[]}
 */
export const all = (root, selector) => /** @type {any} */ ([...root.querySelectorAll(selector)]);

/**
 * @template {Element} [E=HTMLElement]
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {E}
 */
export function one(root, selector) {
  const found = root.querySelector(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return /** @type {any} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Partial<HTMLElementTagNameMap[T]>} [properties]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} [attributes]
 * @param {...(Node | string)} children
 */
export function makeSvg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * Leaves equal text alone, which spares the browser a layout and a screen reader a repeat.
 * @param {Element} element
 * @param {string | number} content
 */
export function write(element, content) {
  const [text, node] = [String(content), element.firstChild];
  if (element.textContent === text) return;
  if (node instanceof Text && !node.nextSibling && text) node.data = text;
  else element.textContent = text;
}

/**
 * Makes the parent's children like these, changing only what differs. Listeners are not carried over.
 * @param {Element} parent
 * @param {Node[]} children
 */
export function renew(parent, children) {
  const before = [...parent.childNodes];
  children.forEach((child, i) => {
    const old = before[i];
    if (!old) parent.append(child);
    else if (old.nodeName !== child.nodeName) old.replaceWith(child);
    else if (old.isEqualNode(child)) return;
    else if (old instanceof Element && child instanceof Element) {
      for (const name of old.getAttributeNames()) if (!child.hasAttribute(name)) old.removeAttribute(name);
      for (const name of child.getAttributeNames()) {
        const value = child.getAttribute(name) ?? "";
        if (old.getAttribute(name) !== value) old.setAttribute(name, value);
      }
      renew(old, [...child.childNodes]);
    } else old.nodeValue = child.nodeValue;
  });
  for (const spare of before.slice(children.length)) spare.remove();
}

/**
 * @param {HTMLElement} element
 * @param {boolean} shown
 */
export function show(element, shown) {
  if (Boolean(element.hidden) === shown) element.hidden = !shown;
}
