/** @import {Entry, Session} from "../core/session.js" */
import { element, fill } from "./dom.js";

const CELLS = 70;
const CONCERN = ["ai", "uncertain", "human"];

/** The page from top to bottom as a strip, with a tall mark wherever something is flagged. */
export class FlagMap {
  element = element("div", { class: "map", "aria-hidden": "true" });
  /** @type {(Entry | undefined)[]} */
  #targets = [];

  /** @param {(entry: Entry) => void} goTo Next and previous do the same by keyboard. */
  constructor(goTo) {
    this.element.addEventListener("click", ({ target }) => {
      const entry =
        this.#targets[[...this.element.children].indexOf(/** @type {Element} */ (target))];
      if (entry) goTo(entry);
    });
  }

  /** @param {Session} session */
  draw(session) {
    const entries = session.entries.filter(({ paragraph }) => !paragraph.skip);
    const size = Math.ceil(entries.length / CELLS);
    const verdictOf = (/** @type {Entry | undefined} */ entry) =>
      (entry && session.verdictOf(entry)?.verdict) || "";
    this.#targets = [];
    for (let at = 0; at < entries.length; at += size) {
      const own = entries.slice(at, at + size);
      const worst = CONCERN.map((verdict) => own.find((entry) => verdictOf(entry) === verdict));
      this.#targets.push(worst.find(Boolean));
    }
    fill(
      this.element,
      ...this.#targets.map((entry) => element("span", { class: verdictOf(entry) })),
    );
  }
}
