/** @typedef {Node | string | null | undefined | false} Child */

/**
 * Strings become text nodes, so a page's words can never become markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
  return fill(withAttributes(document.createElement(tag), attributes), ...children);
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(withAttributes(made, attributes), ...children);
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => child || []));
  return parent;
}

/**
 * @param {string} label
 * @param {() => void} action
 * @param {Record<string, string>} [attributes]
 */
export function button(label, action, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", action);
  return made;
}

/**
 * Leaves unchanged text alone, so that screen readers do not announce it again.
 * @param {HTMLElement} target
 * @param {string} text Empty hides the element.
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
  target.hidden = !text;
}

/**
 * Constructed sheets work where a page's policy forbids style elements.
 * @param {Document | ShadowRoot} root
 * @param {string} css
 * @returns {() => void} Takes the sheet away again.
 */
export function adoptStyles(root, css) {
  const sheet = new (windowOf(root).CSSStyleSheet)();
  sheet.replaceSync(css);
  // Firefox lets an add-on reach the list only through the page's own view of it.
  const sheets = () => unwrapped(root).adoptedStyleSheets;
  sheets().push(sheet);
  return () => {
    const at = sheets().indexOf(unwrapped(sheet));
    if (at >= 0) sheets().splice(at, 1);
  };
}

/** @param {Node} node */
export function windowOf(node) {
  const owner = node.ownerDocument ?? /** @type {Document} */ (node);
  return /** @type {typeof window} */ (owner.defaultView);
}

/**
 * @template {object} T
 * @param {T & {wrappedJSObject?: T}} object
 */
function unwrapped(object) {
  return "exportFunction" in globalThis ? (object.wrappedJSObject ?? object) : object;
}

/**
 * @template {Element} Made
 * @param {Made} made
 * @param {Record<string, string>} attributes
 */
function withAttributes(made, attributes) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/** @param {string} id Of an element in one of Tellmark's own pages. */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
