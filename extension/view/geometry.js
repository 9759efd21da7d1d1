/** @import {Paragraph, Piece} from "../core/types.js" */
import { windowOf } from "./dom.js";

/** @typedef {{left: number, top: number, right: number, bottom: number}} Rect */

/**
 * A paragraph's rectangles, line by line, in its own frame's coordinates.
 * @param {Paragraph} paragraph
 * @returns {Rect[]}
 */
export function lineRects({ pieces, block }) {
  const rects = pieces.length
    ? pieces.flatMap((piece) => [...rangeOf(piece).getClientRects()])
    : [block.getBoundingClientRect()];
  /** @type {Rect[]} */
  const lines = [];
  for (const { left, top, right, bottom } of rects) {
    if (right - left < 1) continue;
    const line = lines.at(-1);
    const middle = (top + bottom) / 2;
    if (line && line.top < middle && middle < line.bottom) {
      lines[lines.length - 1] = union([line, { left, top, right, bottom }]);
    } else lines.push({ left, top, right, bottom });
  }
  return lines;
}

/** @param {Piece} piece */
function rangeOf({ node, start, end }) {
  const range = node.ownerDocument.createRange();
  range.setStart(node, Math.min(start, node.length));
  range.setEnd(node, Math.min(end, node.length));
  return range;
}

/**
 * @param {Rect[]} rects
 * @returns {Rect}
 */
export function union(rects) {
  const all = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { left, top, right, bottom } of rects) {
    all.left = Math.min(all.left, left);
    all.top = Math.min(all.top, top);
    all.right = Math.max(all.right, right);
    all.bottom = Math.max(all.bottom, bottom);
  }
  return all;
}

/**
 * @param {Rect} one
 * @param {Rect} other
 */
export function overlap(one, other) {
  const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
  return across > 0 && Math.min(one.bottom, other.bottom) > Math.max(one.top, other.top);
}

/**
 * From the coordinates of a node's frame to those of this window.
 * @param {Rect} rect
 * @param {Node} node
 * @returns {Rect}
 */
export function onScreen(rect, node) {
  const frame = node.ownerDocument === document ? null : windowOf(node)?.frameElement;
  if (!frame) return rect;
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const x = box.left + frame.clientLeft + Number.parseFloat(style.paddingLeft);
  const y = box.top + frame.clientTop + Number.parseFloat(style.paddingTop);
  const { left, top, right, bottom } = rect;
  return onScreen({ left: left + x, top: top + y, right: right + x, bottom: bottom + y }, frame);
}

/**
 * @param {Document} owner
 * @returns {Rect} Without its scroll bars.
 */
export function viewport(owner) {
  const { clientWidth, clientHeight } = owner.scrollingElement ?? owner.documentElement;
  return { left: 0, top: 0, right: clientWidth, bottom: clientHeight };
}

/**
 * Brings a paragraph's first line to a quarter of the way down the screen.
 * @param {Paragraph} paragraph
 */
export function scrollTo(paragraph) {
  const { block, pieces } = paragraph;
  const owner = block.ownerDocument;
  (pieces[0]?.node.parentElement ?? block).scrollIntoView({ block: "center", behavior: "instant" });
  // One element may hold many paragraphs, so the text itself is measured.
  const wanted = viewport(owner).bottom / 4;
  const top = () => lineRects(paragraph)[0]?.top ?? wanted;
  for (let box = /** @type {Element | null} */ (block); box; box = box.parentElement) {
    if (box === owner.scrollingElement || !/auto|scroll/.test(getComputedStyle(box).overflowY))
      continue;
    const inside = box.getBoundingClientRect();
    const target = inside.top + inside.height / 4;
    box.scrollBy({ top: top() - target, behavior: "instant" });
  }
  windowOf(block).scrollBy({ top: top() - wanted, behavior: "instant" });
}
