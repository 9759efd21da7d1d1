/**
 * Firefox throws at any use of an object whose frame has moved on to another page.
 * @template T
 * @param {() => T} use
 */
export function unlessDead(use) {
  try {
    return use();
  } catch (error) {
    if (String(error).includes("dead object")) return undefined;
    throw error;
  }
}

/** @param {Node} node */
export function isShown(node) {
  const owner = () => node.ownerDocument ?? /** @type {Document} */ (node);
  return !!unlessDead(() => node.isConnected && owner().defaultView);
}
