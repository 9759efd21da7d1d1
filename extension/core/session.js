/** @import {Judge, Texts} from "./server.js" */
/** @import {AtLevel, Found, Level, Paragraph, Result, Whole} from "./types.js" */
import { Connection } from "./connection.js";
import { isIntact } from "./offsets.js";

/**
 * @typedef {object} Entry A paragraph and what is known of it.
 * @property {string} id The same for the same text when the page is read again.
 * @property {number} index
 * @property {Paragraph} paragraph
 * @property {Hearing} hearing
 * @property {boolean} gone Its text has changed or left the page.
 * @typedef {object} Progress The server's answers about one exact text of a post.
 * @property {Texts} texts
 * @property {(Result | undefined)[]} results
 * @property {Set<number>} unasked
 * @property {number} waiting
 * @property {Whole} [whole]
 * @property {string} [error]
 * @typedef {{name: string, entries: Entry[], progress: Progress}} Hearing A post being judged.
 */

// Two keep both cores of a small machine busy. Short batches let a scroll take effect soon.
const REQUESTS_AT_ONCE = 2;
const BATCH_CHARACTERS = { least: 1000, most: 16000 };
const QUICK_MS = 100;
const SLOW_MS = 500;
// Together they wait a little longer than the server does for its rewriter.
const DEEP_TRIES = 10;

/** Gets every post judged, what is in view first. It decides nothing about the text. */
export class Session {
  /** @type {Hearing[]} */
  hearings = [];
  /** @type {Entry[]} */
  entries = [];
  /** @type {Found | null} */
  found = null;
  /** @type {Set<string>} Texts that the user says are someone else's. */
  excluded = new Set();
  stopped = false;
  /** @type {() => Entry[]} */
  inView = () => [];
  /** @type {Set<(changed: Entry[] | "all") => void>} */
  #listeners = new Set();
  #running = 0;
  #batchCharacters = 1;
  #server;
  #signal;

  /**
   * @param {Judge} server
   * @param {Level} level
   * @param {AbortSignal} signal
   */
  constructor(server, level, signal) {
    this.#server = server;
    this.#signal = signal;
    this.level = level;
    this.connection = new Connection(server, signal, () => this.#tell([]));
  }

  /** @param {(changed: Entry[] | "all") => void} listener */
  listen(listener) {
    this.#listeners.add(listener);
  }

  /**
   * A post whose text is unchanged keeps its results.
   * @param {Found} found
   */
  show(found) {
    const keyOf = (/** @type {Texts} */ texts) =>
      JSON.stringify(texts.skip) + texts.paragraphs.join("\0");
    const known = new Map(this.hearings.map(({ progress }) => [keyOf(progress.texts), progress]));
    const earlier = new Map(this.entries.map((entry) => [entry.id, resultOf(entry)]));
    /** @type {Map<string, number>} */
    const repeats = new Map();
    this.found = found;
    this.hearings = found.posts.map(({ name, paragraphs }) => {
      const texts = this.#textsOf(paragraphs);
      const ids = paragraphs.map(({ text }) => {
        repeats.set(text, (repeats.get(text) ?? 0) + 1);
        return `${repeats.get(text)} ${text}`;
      });
      const progress = (known.size ? known.get(keyOf(texts)) : undefined) ?? {
        texts,
        // Until the server answers again, a paragraph that stood alone keeps its mark.
        results: ids.map((id, index) => {
          const result = texts.skip[index] ? undefined : earlier.get(id);
          return result?.judged_with ? undefined : result;
        }),
        unasked: new Set(ids.keys()),
        waiting: 0,
      };
      /** @type {Hearing} */
      const hearing = { name, entries: [], progress };
      hearing.entries = paragraphs.map((paragraph, index) => {
        return { id: ids[index] ?? "", index, paragraph, hearing, gone: false };
      });
      return hearing;
    });
    this.entries = this.hearings.flatMap((hearing) => hearing.entries);
    this.#tell("all");
  }

  /** @param {unknown} error Why the page could not be read at all. */
  fail(error) {
    this.show({ posts: [], leftOut: {}, error: messageOf(error) });
  }

  /** Takes the marks off text that has changed, without waiting for the page to be read again. */
  dropStale() {
    const stale = this.entries.filter((entry) => !entry.gone && !isIntact(entry.paragraph));
    for (const entry of stale) entry.gone = true;
    if (stale.length) this.#tell(stale);
  }

  /**
   * @param {Entry} entry
   * @returns {AtLevel | undefined} Nothing while it is unjudged.
   */
  verdictOf(entry) {
    return entry.gone ? undefined : resultOf(entry)?.levels?.[this.level];
  }

  /** @param {Level} level */
  setLevel(level) {
    if (level === this.level) return;
    this.level = level;
    this.#tell(this.entries);
  }

  /** @param {Set<string>} texts */
  setExcluded(texts) {
    this.excluded = texts;
    if (this.found) this.show(this.found);
  }

  /** @param {boolean} stopped */
  setStopped(stopped) {
    this.stopped = stopped;
    this.#tell([]);
    this.work();
  }

  get isDone() {
    const settled = (/** @type {Hearing} */ { progress }) => progress.whole || progress.error;
    return this.found !== null && this.hearings.every(settled);
  }

  /** @param {Entry} entry */
  async explain({ hearing, index }) {
    const { texts } = hearing.progress;
    const ask = () => this.#server.explain(this.#around(texts, [index]), index, this.level);
    const results = await this.connection.attempt(ask);
    return results.find((result) => result.index === index)?.explanation;
  }

  /** @param {Entry} entry */
  async deepCheck({ hearing, index }) {
    const post = this.#around(hearing.progress.texts, [index]);
    const shown = this.connection.status?.deep;
    for (let tries = 0; tries < DEEP_TRIES; tries += 1) {
      const results = await this.connection.attempt(async () => {
        // The server may have been restarted since the button said where the text goes.
        if ((await this.#server.status()).deep?.remote && !shown?.remote)
          throw new Error("The rewriter is now on another computer. Check the page again first.");
        return this.#server.deepCheck(post, index);
      });
      if (results) return results.find((result) => result.index === index)?.deep;
    }
    throw new Error("The rewriter is too slow. Use a smaller model.");
  }

  /** Starts requests until enough are running. */
  work() {
    while (this.#running < REQUESTS_AT_ONCE && !this.stopped && !this.#signal.aborted) {
      const next = this.#next();
      if (!next) return;
      this.#running += 1;
      this.#ask(...next).finally(() => {
        this.#running -= 1;
        this.work();
      });
    }
  }

  /** @returns {[Progress, number[]] | null} No indices means that the post's verdict is due. */
  #next() {
    const due = this.hearings.find(({ progress: { unasked, waiting, whole, error } }) => {
      return !unasked.size && !waiting && !whole && !error;
    });
    const isOpen = (/** @type {Entry} */ entry) => entry.hearing.progress.unasked.has(entry.index);
    const inView = this.inView();
    const urgent = inView.filter(isOpen);
    if (due && !urgent.length) return [due.progress, []];

    const from = Math.max(0, this.entries.indexOf(inView[0] ?? /** @type {Entry} */ ({})));
    const onwards = () => [...this.entries.slice(from), ...this.entries.slice(0, from)];
    const queue = urgent.length ? urgent : onwards().filter(isOpen);
    const progress = queue[0]?.hearing.progress;
    if (!progress) return null;
    const batch = [];
    let characters = 0;
    for (const { hearing, index, paragraph } of queue) {
      if (hearing.progress !== progress || characters >= this.#batchCharacters) break;
      batch.push(index);
      // Headings and the like cost the server nothing.
      characters += paragraph.skip || paragraph.text.length < 40 ? 0 : paragraph.text.length;
    }
    return [progress, batch];
  }

  /**
   * @param {Progress} progress
   * @param {number[]} batch
   */
  async #ask(progress, batch) {
    for (const index of batch) progress.unasked.delete(index);
    progress.waiting += 1;
    const answered = new Set();
    try {
      const began = performance.now();
      if (batch.length) {
        const judge = () => this.#server.judge(this.#around(progress.texts, batch), batch);
        for (const result of await this.connection.attempt(judge)) {
          progress.results[result.index] = result;
          progress.unasked.delete(result.index);
          answered.add(result.index);
        }
        this.#adaptBatch(performance.now() - began);
      } else {
        progress.whole = await this.connection.attempt(() => this.#server.conclude(progress.texts));
      }
    } catch (error) {
      progress.error = messageOf(error);
      progress.unasked.clear();
    }
    progress.waiting -= 1;
    const own = this.hearings.filter((hearing) => hearing.progress === progress);
    this.#tell(own.flatMap(({ entries }) => entries.filter(({ index }) => answered.has(index))));
  }

  /**
   * Blanks the sections that cannot bear on `indices`, so that a huge post is not sent whole
   * for every few paragraphs.
   * @param {Texts} texts
   * @param {number[]} indices
   * @returns {Texts}
   */
  #around({ paragraphs, skip }, indices) {
    const size = this.connection.status?.section ?? Infinity;
    const wanted = new Set(indices.map((index) => Math.floor(index / size)));
    const kept = paragraphs.map((text, at) => (wanted.has(Math.floor(at / size)) ? text : ""));
    return { paragraphs: kept, skip };
  }

  /** @param {number} took Quick answers come from the server's cache, so more can be asked. */
  #adaptBatch(took) {
    const { least, most } = BATCH_CHARACTERS;
    const factor = took < QUICK_MS ? 2 : took > SLOW_MS ? 0 : 1;
    this.#batchCharacters = Math.min(most, Math.max(least, this.#batchCharacters * factor));
  }

  /**
   * @param {Paragraph[]} paragraphs
   * @returns {Texts}
   */
  #textsOf(paragraphs) {
    /** @type {Record<number, string>} */
    const skip = {};
    // Someone else's words are no part of this author's text, so they are not even sent.
    const texts = paragraphs.map(({ text, skip: reason }, index) => {
      const excluded = this.excluded.has(text);
      if (excluded || reason) skip[index] = reason ?? "quotation";
      return excluded ? "" : text.toWellFormed();
    });
    return { paragraphs: texts, skip };
  }

  /** @param {Entry[] | "all"} changed */
  #tell(changed) {
    if (!this.#signal.aborted) for (const listener of this.#listeners) listener(changed);
  }
}

/** @param {Entry} entry */
export function resultOf({ hearing, index }) {
  return hearing.progress.results[index];
}

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
