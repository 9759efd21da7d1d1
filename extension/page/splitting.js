/** @import {Found} from "../core/types.js" */
import { slice, toUnits } from "../core/offsets.js";

/** Has the server cut text with line breaks into paragraphs, as it would a text file. */
export class Splitter {
  /** @type {Map<string, [number, number][]>} From the last reading, so that only new text is sent. */
  #known = new Map();
  #split;

  /** @param {(texts: string[]) => Promise<[number, number][][]>} split */
  constructor(split) {
    this.#split = split;
  }

  /**
   * @param {Found} found
   * @returns {Promise<Found>}
   */
  async apply(found) {
    const all = found.posts.flatMap((post) => post.paragraphs.map(({ text }) => text));
    const texts = [...new Set(all.filter((text) => text.includes("\n")))];
    const fresh = texts.filter((text) => !this.#known.has(text));
    const spans = fresh.length ? await this.#split(fresh.map((text) => text.toWellFormed())) : [];
    const answers = new Map(fresh.map((text, at) => [text, spans[at]]));
    this.#known = new Map(
      texts.map((text) => [text, answers.get(text) ?? this.#known.get(text) ?? []]),
    );

    const posts = found.posts.map(({ name, paragraphs }) => ({
      name,
      paragraphs: paragraphs.flatMap((paragraph) => {
        const own = this.#known.get(paragraph.text);
        if (!own) return [paragraph];
        const units = toUnits(paragraph.text);
        return own.map(([start, end]) => slice(paragraph, units(start), units(end)));
      }),
    }));
    return { ...found, posts };
  }
}
