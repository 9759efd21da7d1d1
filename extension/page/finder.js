/** @import {Found, Paragraph, Piece} from "../core/types.js" */
import { slice } from "../core/offsets.js";
import { announcesVoice, isPost, nameOf } from "./posts.js";
import { roleOf } from "./roles.js";

/** The server reads this as "something that is not words was here". */
const FORMULA = "\ufffc";
const MOSTLY_LINKS = 0.7;
const SMALLEST_FRAME = { width: 300, height: 120 };

/**
 * @typedef {{element: Element | null, paragraphs: Paragraph[]}} Voice
 * @typedef {object} Flow Text that runs on until a block interrupts it.
 * @property {Element} block
 * @property {{voice: Voice}} post Shared by all the flows of a post.
 * @property {string} [skip]
 * @property {string} text
 * @property {Piece[]} pieces
 * @property {number} linked
 */

/** Reads a page's prose as it is laid out, without changing anything. Use each once. */
export class Finder {
  /** @type {(Document | ShadowRoot)[]} Every tree that was read, to be watched for changes. */
  roots = [];
  /** @type {Voice[]} */
  #voices = [];
  /** @type {Record<string, number>} */
  #leftOut = {};
  /** @type {Set<string>} */
  #closedFrames = new Set();
  #selection;

  /** @param {Range | null} selection If given, only the text inside it is read. */
  constructor(selection) {
    this.#selection = selection;
  }

  /** @returns {Generator<void, Found>} Pauses after each block. */
  *find() {
    yield* this.#readDocument(this.#selection?.commonAncestorContainer.ownerDocument ?? document);
    const posts = this.#voices.flatMap(({ element, paragraphs }) => {
      if (paragraphs.every(({ skip }) => skip)) return [];
      return [{ name: nameOf(element, paragraphs[0]?.text ?? ""), paragraphs }];
    });
    return { posts, leftOut: this.#leftOut, frames: [...this.#closedFrames] };
  }

  /**
   * @param {Document} owner
   * @returns {Generator<void>}
   */
  *#readDocument(owner) {
    this.roots.push(owner);
    if (!owner.body || (owner.designMode === "on" && !this.#selection)) return;
    const outermost = newFlow(owner.documentElement, { voice: this.#newVoice(null) });
    yield* this.#readElement(owner.body, outermost, false);
    this.#finish(outermost);
  }

  /**
   * @param {Element} element
   * @param {Flow} flow
   * @param {boolean} inLink
   * @returns {Generator<void>}
   */
  *#readElement(element, flow, inLink) {
    if (!this.#isWanted(element)) return;
    const style = getComputedStyle(element);
    const role = roleOf(element, style, this.#selection !== null);
    if (role === "ignore") return;
    if (role === "formula" || role === "break") {
      flow.text += role === "formula" ? FORMULA : "\n";
      return;
    }
    if (role === "inline") {
      return yield* this.#readChildren(element, style, flow, inLink || element.matches("a[href]"));
    }
    if (role !== "aside") this.#finish(flow);
    if (role === "frame") return yield* this.#readFrame(/** @type {HTMLIFrameElement} */ (element));
    if (role === "quotation" || role === "code" || role === "references") {
      if (element.textContent?.trim()) this.#leftOut[role] = (this.#leftOut[role] ?? 0) + 1;
      return;
    }
    const inner = newFlow(
      element,
      isPost(element) ? { voice: this.#newVoice(element) } : flow.post,
    );
    inner.skip = role === "heading" ? "too_short" : flow.skip;
    yield* this.#readChildren(element, style, inner, inLink);
    this.#finish(inner);
    yield;
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {Flow} flow
   * @param {boolean} inLink
   * @returns {Generator<void>}
   */
  *#readChildren(element, style, flow, inLink) {
    if (element.shadowRoot) this.roots.push(element.shadowRoot);
    const keepsLines = /^pre|^break-spaces/.test(style.whiteSpace);
    const isUnseen = style.fontSize === "0px" || element.matches("details:not([open])");
    for (const child of childrenAsShown(element)) {
      if (child.nodeType === Node.ELEMENT_NODE) {
        yield* this.#readElement(/** @type {Element} */ (child), flow, inLink);
      } else if (child.nodeType === Node.TEXT_NODE && !isUnseen && this.#isWanted(child)) {
        this.#readText(/** @type {Text} */ (child), flow, keepsLines, inLink);
      }
    }
  }

  /**
   * @param {Text} node
   * @param {Flow} flow
   * @param {boolean} keepsLines
   * @param {boolean} inLink
   */
  #readText(node, flow, keepsLines, inLink) {
    const { data } = node;
    const start = node === this.#selection?.startContainer ? this.#selection.startOffset : 0;
    const end = node === this.#selection?.endContainer ? this.#selection.endOffset : data.length;
    const text = data.slice(start, end);
    flow.pieces.push({ node, data, start, end, at: flow.text.length });
    // A space for each character, so that offsets into the text are offsets into the node.
    flow.text += keepsLines ? text : text.replace(/[\n\r\t\f]/g, " ");
    if (inLink) flow.linked += text.trim().length;
  }

  /**
   * @param {HTMLIFrameElement} frame
   * @returns {Generator<void>}
   */
  *#readFrame(frame) {
    if (frame.contentDocument) return yield* this.#readDocument(frame.contentDocument);
    const { width, height } = frame.getBoundingClientRect();
    if (
      /^https?:/.test(frame.src) &&
      width >= SMALLEST_FRAME.width &&
      height >= SMALLEST_FRAME.height
    ) {
      this.#closedFrames.add(new URL(frame.src).origin);
    }
  }

  /** @param {Flow} flow */
  #finish(flow) {
    const { text, pieces, linked, block, skip, post } = flow;
    Object.assign(flow, { text: "", pieces: [], linked: 0 });
    const trimmed = text.trim();
    if (!trimmed) return;
    if (announcesVoice(trimmed) && post.voice.paragraphs.length) post.voice = this.#newVoice(null);
    if (!skip && linked > MOSTLY_LINKS * trimmed.replace(/\s+/g, " ").length) return;
    const start = text.length - text.trimStart().length;
    post.voice.paragraphs.push(slice({ text, pieces, block, skip }, start, start + trimmed.length));
  }

  /** @param {Element | null} element */
  #newVoice(element) {
    /** @type {Voice} */
    const voice = { element, paragraphs: [] };
    this.#voices.push(voice);
    return voice;
  }

  /** @param {Node} node A node in another tree than the selection follows its host. */
  #isWanted(node) {
    const selection = this.#selection;
    if (!selection) return true;
    const root = selection.commonAncestorContainer.getRootNode();
    return node.getRootNode() !== root || selection.intersectsNode(node);
  }
}

/**
 * @param {Element} block
 * @param {{voice: Voice}} post
 * @returns {Flow}
 */
function newFlow(block, post) {
  return { block, post, text: "", pieces: [], linked: 0 };
}

/** @param {Element} element */
function childrenAsShown(element) {
  const assigned =
    element.localName === "slot" ? /** @type {HTMLSlotElement} */ (element).assignedNodes() : [];
  return assigned.length ? assigned : [...(element.shadowRoot ?? element).childNodes];
}
