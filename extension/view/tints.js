/** @import {Paragraph} from "../core/types.js" */
import { isAlive, isShown } from "../core/lifetime.js";
import { adoptStyles, windowOf } from "./dom.js";

/** @typedef {[Paragraph, string]} Stroke Some text, and its highlight's name in tints.css. */

/** Colours text through the Custom Highlight API, which leaves the page's nodes untouched. */
export class Tints {
  /** @type {Map<string, [Highlight, StaticRange][]>} */
  #painted = new Map();
  /** @type {Map<Document, Map<string, Highlight>>} */
  #highlights = new Map();
  /** @type {Map<Node, () => void>} */
  #styled = new Map();
  #css;

  /**
   * @param {string} css
   * @param {AbortSignal} signal
   */
  constructor(css, signal) {
    this.#css = css;
    signal.addEventListener("abort", () => this.#removeAll());
  }

  /**
   * Replaces whatever was painted under `key`.
   * @param {string} key
   * @param {Stroke[]} strokes
   */
  paint(key, strokes) {
    for (const [highlight, range] of this.#painted.get(key) ?? []) {
      if (isAlive(highlight)) highlight.delete(range);
    }
    this.#painted.delete(key);
    /** @type {[Highlight, StaticRange][]} */
    const painted = [];
    for (const [{ pieces }, name] of strokes) {
      for (const { node, start, end } of pieces) {
        if (!isShown(node)) continue;
        const range = new StaticRange({
          startContainer: node,
          startOffset: start,
          endContainer: node,
          endOffset: end,
        });
        const highlight = this.#highlight(node, name);
        highlight.add(range);
        painted.push([highlight, range]);
      }
    }
    if (painted.length) this.#painted.set(key, painted);
  }

  /** @param {Set<string>} keys */
  keepOnly(keys) {
    for (const key of this.#painted.keys()) if (!keys.has(key)) this.paint(key, []);
    for (const [root, unstyle] of this.#styled) {
      if (isShown(root)) continue;
      if (isAlive(root)) unstyle();
      this.#styled.delete(root);
      this.#highlights.delete(/** @type {Document} */ (root));
    }
  }

  /**
   * @param {Text} node
   * @param {string} name
   */
  #highlight(node, name) {
    const root = /** @type {Document | ShadowRoot} */ (node.getRootNode());
    if (!this.#styled.has(root)) this.#styled.set(root, adoptStyles(root, this.#css));
    const own = this.#highlights.get(node.ownerDocument) ?? new Map();
    this.#highlights.set(node.ownerDocument, own);
    if (!own.has(name)) {
      const { Highlight, CSS } = windowOf(node);
      own.set(name, new Highlight());
      CSS.highlights.set(`tellmark-${name}`, own.get(name));
    }
    return /** @type {Highlight} */ (own.get(name));
  }

  #removeAll() {
    for (const [owner, own] of this.#highlights) {
      if (!isShown(owner)) continue;
      for (const name of own.keys()) windowOf(owner).CSS.highlights.delete(`tellmark-${name}`);
    }
    for (const [root, unstyle] of this.#styled) if (isAlive(root)) unstyle();
  }
}
