/** @import {Entry, Session} from "../core/session.js" */
/** @import {Rect} from "./geometry.js" */
/** @import {Spot} from "./placement.js" */
import { chance, VERDICTS } from "../core/wording.js";
import { element } from "./dom.js";
import { lineRects, onScreen, overlap } from "./geometry.js";
import { Placer, rectOf } from "./placement.js";

/** @typedef {{button: HTMLButtonElement, entry: Entry, spot: Spot | null, rect?: Rect}} Chip */

const PLACING_MS = 12;

/** A labelled button beside each judged paragraph in view. */
export class Chips {
  element = element("div", { class: "chips", role: "group", "aria-label": "Paragraphs in view" });
  /** @type {Map<string, Chip>} */
  #chips = new Map();
  /** @type {Set<string>} */
  #settled = new Set();
  #session;
  #host;
  #onNew;

  /**
   * @param {Session} session
   * @param {Element} host
   * @param {(button: HTMLButtonElement, entry: () => Entry) => void} onNew
   */
  constructor(session, host, onNew) {
    this.#session = session;
    this.#host = host;
    this.#onNew = onNew;
  }

  /** Has every chip look for the best spot again, once the page has stopped moving. */
  unsettle() {
    this.#settled.clear();
  }

  /**
   * @param {Entry[]} inView
   * @returns {boolean} Whether every chip has been placed; if not, call it again next frame.
   */
  layOut(inView) {
    const judged = inView.filter((entry) => this.#session.verdictOf(entry));
    const ids = new Set(judged.map((entry) => entry.id));
    for (const [id, { button }] of this.#chips) {
      if (ids.has(id)) continue;
      button.remove();
      this.#chips.delete(id);
      this.#settled.delete(id);
    }
    const chips = judged.map((entry) => this.#chipFor(entry));

    // All measuring comes before any moving, so that the page is laid out once.
    const placer = new Placer(this.#host);
    const origin = this.element.getBoundingClientRect();
    const until = performance.now() + PLACING_MS;
    for (const chip of chips) {
      const { paragraph, id } = chip.entry;
      const lines = lineRects(paragraph);
      if (!this.#settled.has(id) && performance.now() < until) {
        const others = chips.flatMap((other) => (other !== chip && other.rect ? [other.rect] : []));
        chip.spot = placer.choose(paragraph, lines, (rect) =>
          others.some((other) => overlap(onScreen(rect, paragraph.block), other)),
        );
        this.#settled.add(id);
      }
      const shows = chip.spot && placer.isShowing(paragraph, lines[chip.spot.line]);
      const rect = chip.spot && shows && rectOf(chip.spot, paragraph, lines);
      chip.rect = rect ? onScreen(rect, paragraph.block) : undefined;
    }
    chips.forEach((chip, at) => {
      this.#draw(chip, origin);
      // In reading order, for the Tab key.
      const there = this.element.children[at] ?? null;
      if (there !== chip.button) this.element.insertBefore(chip.button, there);
    });
    return this.#settled.size === chips.length;
  }

  /** @param {Entry} entry */
  #chipFor(entry) {
    let chip = this.#chips.get(entry.id);
    if (!chip) {
      const parts = [
        element("span", { class: "words" }),
        " ",
        element("span", { class: "chance" }),
      ];
      const button = element("button", { type: "button", "aria-haspopup": "dialog" }, ...parts);
      /** @type {Chip} */
      const made = { button, entry, spot: null };
      this.#onNew(button, () => made.entry);
      this.#chips.set(entry.id, made);
      chip = made;
    }
    chip.entry = entry;
    return chip;
  }

  /**
   * @param {Chip} chip
   * @param {Rect} origin
   */
  #draw({ button, entry, spot, rect }, origin) {
    const found = this.#session.verdictOf(entry);
    button.hidden = !rect;
    if (!rect || !spot || !found) return;
    const parts = [VERDICTS[found.verdict], chance(found.probability)];
    button.className = `chip ${found.verdict} ${spot.size}`;
    if (button.ariaLabel !== parts.join(" ")) {
      button.ariaLabel = parts.join(" ");
      for (const [at, part] of parts.entries()) button.children[at]?.replaceChildren(part);
    }
    button.style.left = `${rect.left - origin.left}px`;
    button.style.top = `${rect.top - origin.top}px`;
  }
}
