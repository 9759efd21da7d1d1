/** @import {Entry, Session} from "../core/session.js" */
/** @import {Level, Token} from "../core/types.js" */
import { coalesce, inSlices } from "../core/pacing.js";
import { Card } from "./card.js";
import { Chips } from "./chips.js";
import { adoptStyles, element } from "./dom.js";
import { wordStrokes } from "./explanation.js";
import { scrollTo } from "./geometry.js";
import { Sight } from "./sight.js";
import { Summary } from "./summary.js";
import { Tints } from "./tints.js";

/**
 * @typedef {object} Surroundings What differs between a web page and the reader.
 * @property {{overlay: string, tints: string}} styles
 * @property {() => number} port
 * @property {(level: Level) => void} saveLevel
 * @property {() => void} [close]
 * @property {(origins: string[]) => void} [allowFrames]
 * @property {(flagged: number) => void} [onFlagged]
 * @property {boolean} [quiet] Shows no summary until something has been judged.
 */

const HOST_TAG = "tellmark-overlay";
const SETTLE_MS = 150;
const SUMMARY_MS = 100;
/** The observer reports nothing in a hidden tab, where the work should go on all the same. */
const SIGHT_MS = 150;

/** Draws a session on the page. Aborting the signal removes every trace. */
export class Overlay {
  #host = document.createElement(HOST_TAG);
  /** @type {Map<string, Token[]>} */
  #coloured = new Map();
  /** @type {WeakSet<Node>} */
  #followed = new WeakSet();
  /** @type {string | undefined} */
  #current;
  #frame = 0;
  #session;
  #signal;
  #tints;
  #sight;
  #summary;
  #card;
  #chips;
  #settle;

  /**
   * @param {Session} session
   * @param {Surroundings} around
   * @param {AbortSignal} signal
   */
  constructor(session, around, signal) {
    this.#session = session;
    this.#signal = signal;
    this.#tints = new Tints(around.styles.tints, signal);
    this.#sight = new Sight(() => this.#onSight(), signal);
    this.#summary = new Summary(
      session,
      around,
      (entry) => this.#goTo(entry),
      (way) => this.step(way),
    );
    const colouring = {
      has: (/** @type {Entry} */ entry) => this.#coloured.has(entry.id),
      set: (/** @type {Entry} */ entry, /** @type {Token[] | null} */ tokens) => {
        if (tokens) this.#coloured.set(entry.id, tokens);
        else this.#coloured.delete(entry.id);
        this.#tint(entry);
      },
    };
    this.#card = new Card(session, colouring, this.#summary.element);
    this.#chips = new Chips(session, this.#host, (chip, entry) => this.#card.attach(chip, entry));
    this.#settle = coalesce(
      () => this.#onSettled(),
      () => SETTLE_MS,
      signal,
    );
    this.#mount(around.styles.overlay);

    const drawSummary = () => {
      const { ai, uncertain, human } = this.#summary.draw().paragraphs;
      this.#summary.element.hidden = !!around.quiet && ai + uncertain + human === 0;
      around.onFlagged?.(ai);
    };
    const redraw = coalesce(drawSummary, () => SUMMARY_MS, signal);
    session.inView = () => this.#sight.inView();
    session.listen((changed) => {
      if (changed === "all") this.#onFound();
      else this.#tintAll(changed);
      this.#card.refresh();
      this.#layOutSoon();
      redraw();
    });
    drawSummary();
  }

  focus() {
    this.#summary.element.focus({ preventScroll: true });
  }

  /** The page's layout may have changed. */
  moved() {
    this.#layOutSoon();
    this.#settle();
  }

  /**
   * Goes to the next flagged or uncertain paragraph.
   * @param {1 | -1} direction
   */
  step(direction) {
    const entries = this.#session.entries;
    const from = entries.findIndex((entry) => entry.id === this.#current);
    const flags = entries.flatMap((entry, at) => {
      const verdict = this.#session.verdictOf(entry)?.verdict;
      return verdict === "ai" || verdict === "uncertain" ? [{ entry, at }] : [];
    });
    if (direction < 0) flags.reverse();
    const next = flags.find(({ at }) => (at - from) * direction > 0) ?? flags[0];
    if (next) this.#goTo(next.entry);
  }

  /** @param {string} css */
  #mount(css) {
    // Closed, so that the page's scripts can neither read probabilities nor press buttons.
    const root = this.#host.attachShadow({ mode: "closed" });
    const parts = [this.#summary.element, this.#card.element, this.#chips.element];
    const layer = element("div", { class: "layer", popover: "manual", lang: "en" }, ...parts);
    root.append(layer);
    document.documentElement.append(this.#host);
    adoptStyles(root, css);
    // The top layer is above any z-index, and outside any transform of the page's.
    layer.showPopover();
    // A page's own shortcuts must not act on keys meant for these controls.
    layer.addEventListener("keydown", (event) => event.stopPropagation());

    const signal = this.#signal;
    const options = { signal, capture: true };
    /** @param {KeyboardEvent | PointerEvent} event */
    const dismiss = (event) => {
      const wanted = "key" in event ? event.key === "Escape" : event.target !== this.#host;
      if (wanted && event.isTrusted && this.#card.entry) this.#card.close();
    };
    addEventListener("keydown", dismiss, options);
    addEventListener("pointerdown", dismiss, options);
    addEventListener("resize", () => this.moved(), options);
    const resizes = new ResizeObserver(() => this.moved());
    resizes.observe(document.body ?? document.documentElement);
    signal.addEventListener("abort", () => {
      resizes.disconnect();
      this.#host.remove();
    });
  }

  #onFound() {
    const entries = this.#session.entries;
    this.#tints.keepOnly(new Set(entries.map((entry) => entry.id)));
    this.#tintAll(entries);
    this.#sight.watch(entries);
    // Scroll events leave neither a frame nor a shadow root.
    for (const root of new Set([
      document,
      ...entries.map(({ paragraph }) => paragraph.block.getRootNode()),
    ])) {
      if (this.#followed.has(root)) continue;
      this.#followed.add(root);
      const options = { signal: this.#signal, capture: true, passive: true };
      root.addEventListener("scroll", () => this.moved(), options);
    }
    this.#settle();
    setTimeout(() => this.#session.work(), SIGHT_MS);
  }

  #onSight() {
    this.#session.work();
    this.#layOutSoon();
  }

  #onSettled() {
    this.#sight.forget();
    this.#chips.unsettle();
    this.#layOutSoon();
  }

  #layOutSoon() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (this.#signal.aborted) return;
      if (!this.#chips.layOut(this.#sight.inView())) this.#layOutSoon();
      this.#card.place();
    });
  }

  /** @param {Entry[]} entries */
  #tintAll(entries) {
    const found = this.#session.entries;
    const isCurrent = () => this.#session.entries === found;
    const tint = this.#tint.bind(this);
    function* steps() {
      for (const entry of entries) if (isCurrent()) yield tint(entry);
    }
    inSlices(steps(), this.#signal).catch(() => {});
  }

  /** @param {Entry} entry */
  #tint(entry) {
    const verdict = this.#session.verdictOf(entry)?.verdict;
    const tokens = this.#coloured.get(entry.id);
    if (!verdict) this.#tints.paint(entry.id, []);
    else if (tokens) this.#tints.paint(entry.id, wordStrokes(entry.paragraph, tokens));
    else this.#tints.paint(entry.id, [[entry.paragraph, verdict]]);
  }

  /** @param {Entry} entry */
  #goTo(entry) {
    this.#current = entry.id;
    scrollTo(entry.paragraph);
    this.#card.open(entry, this.#summary.element, false);
  }
}
