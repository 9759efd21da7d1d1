/** @import {Paragraph} from "../core/types.js" */
/** @import {Rect} from "./geometry.js" */
import { overlap, union, viewport } from "./geometry.js";

/** As in overlay.css. */
const SIZES = { full: [124, 18], short: [54, 18], dot: [12, 12] };
const GAP = 6;
const SHIFTS = [0, 24, 48, 96];
const PROBE_SPACING = 24;
const SOLID = "img, svg, video, canvas, iframe, embed, input, button, select, textarea, math";

/**
 * @typedef {object} Spot A place for a chip, beside one of its paragraph's lines.
 * @property {keyof typeof SIZES} size
 * @property {number} line
 * @property {"right" | "left" | "after" | "below"} side
 * @property {number} shift Further along the line, past a citation mark or a formula.
 */

/** Finds chips room that covers none of the page's text. One is made for each pass. */
export class Placer {
  /** @type {Map<Element, Rect[]>} */
  #textRects = new Map();
  #host;

  /** @param {Element} host Tellmark's own, which is looked through. */
  constructor(host) {
    this.#host = host;
  }

  /**
   * @param {Paragraph} paragraph
   * @param {Rect[]} lines
   * @param {(rect: Rect) => boolean} isTaken By another chip.
   * @returns {Spot | null} Nothing if the paragraph cannot be seen.
   */
  choose(paragraph, lines, isTaken) {
    const line = lines.findIndex((rect) => this.isShowing(paragraph, rect));
    if (line < 0) return null;
    const last = lines.length - 1;
    const endShows = this.isShowing(paragraph, lines[last]);
    /** @type {(size: Spot["size"], sides: Spot["side"][]) => Spot[]} */
    const spots = (size, sides) =>
      sides.flatMap((side) => {
        const atEnd = side === "after" || side === "below";
        const shifts = atEnd && !endShows ? [] : side === "after" ? SHIFTS : [0];
        return shifts.map((shift) => ({ size, side, shift, line: atEnd ? last : line }));
      });
    // A left column's chips go in the margin, not over whatever the right column holds.
    const { left, right } = paragraph.block.getBoundingClientRect();
    const inLeftColumn =
      lines.length > 2 && (lines[line]?.right ?? right) < left + 0.55 * (right - left);
    const candidates = [
      ...(inLeftColumn ? [...spots("full", ["left"]), ...spots("short", ["left"])] : []),
      ...spots("full", ["right", "left", "after"]),
      ...spots("short", ["right", "left", "after", "below"]),
      ...spots("dot", ["left", "right", "after", "below"]),
    ];
    const fits = (/** @type {Spot} */ spot) => {
      const rect = rectOf(spot, paragraph, lines);
      return !!rect && !isTaken(rect) && this.#isFree(rect, paragraph, lines);
    };
    return candidates.find(fits) ?? null;
  }

  /**
   * False for a line that is scrolled out of its box, or under a sticky header or a dialog.
   * @param {Paragraph} paragraph
   * @param {Rect | undefined} line
   */
  isShowing({ block }, line) {
    if (!line) return false;
    const y = (line.top + line.bottom) / 2;
    const hit = this.#elementAt(block.ownerDocument, Math.max(line.left, 0) + 3, y);
    return !!hit && (isWithin(hit, block) || this.#isClearOver(hit, block, line));
  }

  /**
   * Pages stretch empty links and wrappers over their text. An ancestor that is hit, though,
   * means that the text is clipped there.
   * @param {Element} hit
   * @param {Element} block
   * @param {Rect} line
   */
  #isClearOver(hit, block, line) {
    const stack = block.ownerDocument.elementsFromPoint(
      line.left + 3,
      (line.top + line.bottom) / 2,
    );
    const over = stack.slice(stack.indexOf(hit), Math.max(0, stack.indexOf(block)));
    const isClear = (/** @type {Element} */ each) =>
      isWithin(each, block) || getComputedStyle(each).backgroundColor === "rgba(0, 0, 0, 0)";
    return over.length > 0 && over.every(isClear);
  }

  /**
   * @param {Rect} rect
   * @param {Paragraph} paragraph
   * @param {Rect[]} lines
   */
  #isFree(rect, { block }, lines) {
    const owner = block.ownerDocument;
    if (rect.left < 0 || rect.right > viewport(owner).right) return false;
    if (lines.some((line) => overlap(rect, line))) return false;
    const steps = Math.ceil((rect.right - rect.left) / PROBE_SPACING);
    for (let step = 0; step <= steps; step++) {
      const x = rect.left + ((rect.right - rect.left - 1) * step) / steps;
      for (const y of [rect.top + 2, rect.bottom - 2]) {
        const hit = this.#elementAt(owner, x, y);
        if (hit?.closest(SOLID) || (hit && this.#textOf(hit).some((text) => overlap(rect, text)))) {
          return false;
        }
      }
    }
    return true;
  }

  /**
   * @param {Document | ShadowRoot} root
   * @param {number} x
   * @param {number} y
   * @returns {Element | undefined}
   */
  #elementAt(root, x, y) {
    let hit = root.elementFromPoint(x, y) ?? undefined;
    if (hit === this.#host) hit = root.elementsFromPoint(x, y).find((each) => each !== this.#host);
    const inner = hit?.shadowRoot;
    return (inner && inner !== root && this.#elementAt(inner, x, y)) || hit;
  }

  /** @param {Element} parent */
  #textOf(parent) {
    let rects = this.#textRects.get(parent);
    if (!rects) {
      const range = parent.ownerDocument.createRange();
      rects = [...parent.childNodes].flatMap((node) => {
        if (node.nodeType !== Node.TEXT_NODE || !node.nodeValue?.trim()) return [];
        range.selectNode(node);
        return [...range.getClientRects()];
      });
      this.#textRects.set(parent, rects);
    }
    return rects;
  }
}

/**
 * @param {Spot} spot
 * @param {Paragraph} paragraph
 * @param {Rect[]} lines
 * @returns {Rect | null}
 */
export function rectOf({ size, line, side, shift }, { block }, lines) {
  const beside = lines[line];
  if (!beside) return null;
  const [width = 0, height = 0] = SIZES[size];
  // Lines further off may be in another column.
  const near = union(lines.filter((each) => each.left < beside.right && each.right > beside.left));
  // Beside the block rather than the ragged text, so that chips line up.
  const edge = block.getBoundingClientRect().right;
  const right = edge > near.right && edge - near.right < 90 ? edge : near.right;
  const gap = size === "dot" ? 2 : GAP;
  const left = {
    right: right + gap,
    left: near.left - gap - width,
    after: beside.right + gap + shift,
    below: Math.max(near.left, right - width),
  }[side];
  const top = side === "below" ? beside.bottom : (beside.top + beside.bottom - height) / 2;
  return { left, top, right: left + width, bottom: top + height };
}

/**
 * @param {Node | null} node
 * @param {Element} block
 * @returns {boolean}
 */
function isWithin(node, block) {
  if (!node) return false;
  const slot = /** @type {Element} */ (node).assignedSlot;
  const parent = slot ?? node.parentNode ?? /** @type {ShadowRoot} */ (node).host;
  return node === block || isWithin(parent, block);
}
