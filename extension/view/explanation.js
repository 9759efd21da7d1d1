/** @import {Explanation, Paragraph, Token} from "../core/types.js" */
/** @import {Stroke} from "./tints.js" */
import { slice, toUnits } from "../core/offsets.js";
import { element, svg } from "./dom.js";

/** Surprisal, in nats, at which each of the shades after the first begins. */
const SHADE_STARTS = [1.5, 4, 8];
const SHADE_NAMES = ["expected", "likely", "unusual", "surprising"];
const PLOT = { width: 300, height: 40, nats: 14, bars: 150 };
/** Shifts in log-odds. */
const NOTICEABLE = 0.25;
const STRONG = 2;

/** @param {number} surprisal */
function shadeOf(surprisal) {
  return SHADE_STARTS.filter((start) => surprisal >= start).length;
}

/**
 * @param {Paragraph} paragraph
 * @param {Token[]} tokens
 * @returns {Stroke[]}
 */
export function wordStrokes(paragraph, tokens) {
  const units = toUnits(paragraph.text);
  return tokens.map(({ start, end, surprisal }) => [
    slice(paragraph, units(start), units(end)),
    `word-${shadeOf(surprisal)}`,
  ]);
}

export function wordLegend() {
  const keys = SHADE_NAMES.map((name, shade) => element("span", { class: `word-${shade}` }, name));
  return element("p", { class: "legend" }, ...keys);
}

/** @param {Token[]} tokens */
export function rhythmPlot(tokens) {
  const shown = tokens.slice(0, PLOT.bars);
  const step = PLOT.width / Math.max(shown.length, 40);
  const bars = shown.map(({ surprisal }, at) => {
    const height = Math.max(1, Math.min(1, surprisal / PLOT.nats) * PLOT.height);
    return `M${((at + 0.5) * step).toFixed(1)} ${PLOT.height}v-${height.toFixed(1)}`;
  });
  const caption = `How surprising each word was${shown.length < tokens.length ? ", at the start" : ""}`;
  return element(
    "figure",
    {},
    svg(
      "svg",
      { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, "aria-hidden": "true" },
      svg("path", { d: bars.join(""), "stroke-width": (step * 0.7).toFixed(1) }),
    ),
    element("figcaption", {}, caption),
  );
}

/** @param {Explanation} explanation */
export function reasonList({ influences }) {
  // Shifts are measured from a typical human passage, so none at all is itself the finding.
  const items = influences
    .filter(({ shift }) => Math.abs(shift) >= NOTICEABLE)
    .slice(0, 3)
    .map(({ label, shift }) => {
      const strength =
        Math.abs(shift) >= STRONG ? "strongly" : Math.abs(shift) >= 1 ? "" : "slightly";
      const direction = `points ${strength} to ${shift > 0 ? "AI" : "a person"}`;
      return element("li", {}, element("b", {}, label), ` ${direction.replace("  ", " ")}.`);
    });
  const usual = element("li", {}, "Every signal is about as in typical human writing.");
  return element("ul", { class: "reasons" }, ...(items.length ? items : [usual]));
}
