/**
 * Firefox throws at any use of an object whose frame has moved on to another page.
 * @param {object} object
 */
export function isAlive(object) {
  try {
    return "constructor" in object;
  } catch {
    return false;
  }
}

/** @param {Node} node */
export function isShown(node) {
  if (!isAlive(node) || !node.isConnected) return false;
  return (node.ownerDocument ?? /** @type {Document} */ (node)).defaultView !== null;
}
