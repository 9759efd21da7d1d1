/** @import {Found} from "../core/types.js" */

/**
 * What the user has selected: a range of the page, or the text of a form field.
 * @param {Document | ShadowRoot} [root]
 * @returns {Range | Found | null}
 */
export function currentSelection(root = document) {
  const active = /** @type {HTMLIFrameElement & HTMLTextAreaElement | null} */ (root.activeElement);
  const inner = active?.contentDocument ?? active?.shadowRoot;
  const nested = inner && currentSelection(inner);
  if (nested) return nested;
  // Never an input, which may be a password.
  if (active?.localName === "textarea") {
    const { value, selectionStart, selectionEnd } = active;
    const text = value.slice(selectionStart, selectionEnd) || value;
    const paragraphs = [{ text, pieces: [], block: active }];
    return { posts: [{ name: "The text box", paragraphs }], leftOut: {} };
  }
  const selection = "getSelection" in root ? root.getSelection() : null;
  if (selection?.rangeCount && !selection.isCollapsed) return selection.getRangeAt(0).cloneRange();
  if (!active?.isContentEditable) return null;
  const whole = active.ownerDocument.createRange();
  whole.selectNodeContents(active);
  return whole;
}
