/** @import {Entry} from "../core/session.js" */
import { isAlive, isShown } from "../core/lifetime.js";
import { lineRects, onScreen, overlap, union, viewport } from "./geometry.js";

/** Knows which paragraphs are on screen, without measuring those that are far from it. */
export class Sight {
  /** @type {Map<Element, Entry[]>} */
  #byBlock = new Map();
  /** @type {Set<Element>} */
  #near = new Set();
  /** @type {Map<Entry, number>} */
  #order = new Map();
  /** @type {Entry[] | null} */
  #inView = null;
  #observer;

  /**
   * @param {() => void} onChange
   * @param {AbortSignal} signal
   */
  constructor(onChange, signal) {
    this.#observer = new IntersectionObserver((records) => {
      for (const { target, isIntersecting } of records) {
        if (isIntersecting) this.#near.add(target);
        else this.#near.delete(target);
      }
      this.forget();
      onChange();
    });
    signal.addEventListener("abort", () => this.#observer.disconnect());
  }

  /** @param {Entry[]} entries */
  watch(entries) {
    const before = this.#byBlock;
    this.#byBlock = Map.groupBy(entries, (entry) => entry.paragraph.block);
    this.#order = new Map(entries.map((entry, at) => [entry, at]));
    for (const block of before.keys()) {
      if (this.#byBlock.has(block)) continue;
      if (isAlive(block)) this.#observer.unobserve(block);
      this.#near.delete(block);
    }
    for (const block of this.#byBlock.keys()) if (!before.has(block)) this.#observer.observe(block);
    this.forget();
  }

  /** After a scroll or any other move. */
  forget() {
    this.#inView = null;
  }

  /** In reading order. */
  inView() {
    this.#inView ??= [...this.#near]
      .filter(isShown)
      .flatMap((block) => {
        const entries = this.#byBlock.get(block) ?? [];
        return entries.length > 1 ? visiblePart(entries) : entries;
      })
      .sort((one, other) => (this.#order.get(one) ?? 0) - (this.#order.get(other) ?? 0));
    return this.#inView;
  }
}

const FEW = 60;

/** @param {Entry[]} entries Of one block, which may be a whole text file. */
function visiblePart(entries) {
  const screen = viewport(document);
  const boxOf = (/** @type {Entry} */ { paragraph }) =>
    onScreen(union(lineRects(paragraph)), paragraph.block);
  let [low, high] = [0, entries.length];
  while (high - low > FEW) {
    const middle = (low + high) >> 1;
    if (boxOf(/** @type {Entry} */ (entries[middle])).top < 0) low = middle;
    else high = middle;
  }
  return entries.slice(low, high + FEW).filter((entry) => overlap(boxOf(entry), screen));
}
