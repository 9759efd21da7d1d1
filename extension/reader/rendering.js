/** @import {Box, FileText, Paragraph} from "../core/types.js" */
import { toUnits } from "../core/offsets.js";
import { element, fill } from "../view/dom.js";

const MAX_PAGE_PIXELS = 2400;
const TYPEFACE = '"Times New Roman", "Liberation Serif", serif';

/**
 * Lays a file out in `sheet`, and gives the paragraphs that the overlay is to mark.
 * @param {HTMLElement} sheet
 * @param {FileText} file
 * @param {(page: number, width: number) => Promise<Blob>} drawPage
 * @param {AbortSignal} signal
 * @returns {Paragraph[]}
 */
export function render(sheet, file, drawPage, signal) {
  const units = toUnits(file.text);
  const pages = file.pages.map((size, at) => pageOf(size, at + 1));
  const prose = element("article", { class: "prose" });
  const ruler = new OffscreenCanvas(1, 1).getContext("2d");
  if (ruler) ruler.font = `100px ${TYPEFACE}`;

  const paragraphs = file.blocks.map(({ start, end, reason, boxes }) => {
    const from = units(start);
    const block = element("p", reason ? { class: reason } : {});
    const pieces = (boxes.length ? boxes : [{ start, end }]).map((part) => {
      // The same length, so that offsets hold: the stand-in for a formula shows as a box.
      const data = file.text.slice(units(part.start), units(part.end)).replaceAll("\ufffc", "…");
      const node = document.createTextNode(data);
      if ("page" in part) {
        const line = lineOf(node, part, file.pages[part.page - 1], ruler?.measureText(data).width);
        // A paragraph that turns the page is drawn on both, but belongs to the first.
        (part.page === boxes[0]?.page ? block : pages[part.page - 1])?.append(line);
      } else block.append(node);
      return { node, data, start: 0, end: data.length, at: units(part.start) - from };
    });
    const page = pages[(boxes[0]?.page ?? 0) - 1];
    (page ?? prose).append(block);
    const text = file.text.slice(from, units(end));
    return { text, pieces, block: page ?? block, skip: reason ?? undefined };
  });
  fill(sheet, ...(pages.length ? pages : [prose]));
  drawWhenNear(pages, drawPage, signal);
  return paragraphs;
}

/**
 * @param {[number, number]} size
 * @param {number} number
 */
function pageOf([width, height], number) {
  const page = element("section", { class: "page", "aria-label": `Page ${number}` });
  page.style.aspectRatio = `${width} / ${height}`;
  return page;
}

/**
 * Clear text stretched over the picture of a line, for tints, selection and search to work on.
 * @param {Text} node
 * @param {Box} box
 * @param {[number, number]} [page]
 * @param {number} [widthAt100]
 */
function lineOf(node, { left, top, right, bottom }, [width, height] = [1, 1], widthAt100 = 0) {
  const line = element("span", { class: "line" }, node);
  const size = (bottom - top) / 1.13;
  Object.assign(line.style, {
    left: `${(100 * left) / width}%`,
    top: `${(100 * top) / height}%`,
    font: `${(100 * size) / width}cqw / 1.13 ${TYPEFACE}`,
    scale: `${(right - left) / ((widthAt100 * size) / 100 || 1)} 1`,
  });
  return line;
}

/**
 * @param {HTMLElement[]} pages
 * @param {(page: number, width: number) => Promise<Blob>} drawPage
 * @param {AbortSignal} signal
 */
function drawWhenNear(pages, drawPage, signal) {
  const draw = async (/** @type {HTMLElement} */ page) => {
    observer.unobserve(page);
    const width = Math.min(
      MAX_PAGE_PIXELS,
      Math.ceil(page.offsetWidth * Math.max(1.5, devicePixelRatio)),
    );
    try {
      const address = URL.createObjectURL(await drawPage(pages.indexOf(page) + 1, width));
      signal.addEventListener("abort", () => URL.revokeObjectURL(address));
      page.style.backgroundImage = `url("${address}")`;
    } catch {
      page.classList.add("undrawn");
    }
  };
  const observer = new IntersectionObserver(
    (records) => {
      for (const record of records)
        if (record.isIntersecting) draw(/** @type {HTMLElement} */ (record.target));
    },
    { rootMargin: "50%" },
  );
  for (const page of pages) observer.observe(page);
  signal.addEventListener("abort", () => observer.disconnect());
}
