/** @import {Paragraph, Piece} from "./types.js" */
import { isShown } from "./lifetime.js";

/**
 * The server counts code points, and JavaScript counts UTF-16 units.
 * @param {string} text
 * @returns {(offset: number) => number}
 */
export function toUnits(text) {
  if (!/[\ud800-\udbff]/.test(text)) return (offset) => offset;
  const units = [0];
  let at = 0;
  for (const character of text) {
    at += character.length;
    units.push(at);
  }
  return (offset) => units[offset] ?? text.length;
}

/**
 * The part of a paragraph between two of its offsets, as a paragraph.
 * @param {Paragraph} paragraph
 * @param {number} from
 * @param {number} to
 * @returns {Paragraph}
 */
export function slice(paragraph, from, to) {
  /** @type {Piece[]} */
  const pieces = [];
  for (const piece of paragraph.pieces) {
    if (piece.at >= to) break;
    const start = piece.start + Math.max(0, from - piece.at);
    const end = Math.min(piece.end, piece.start + to - piece.at);
    if (start < end) pieces.push({ ...piece, start, end, at: Math.max(0, piece.at - from) });
  }
  return { ...paragraph, text: paragraph.text.slice(from, to), pieces };
}

/**
 * Whether the page still shows what was read.
 * @param {Paragraph} paragraph
 */
export function isIntact({ pieces, block }) {
  return isShown(block) && pieces.every(({ node, data }) => node.isConnected && node.data === data);
}
