/** @import {Entry, Session} from "../core/session.js" */
/** @import {Deep, DeepStatus, Level} from "../core/types.js" */
import { chance, TYPES } from "../core/wording.js";
import { button, element, fill, svg } from "./dom.js";

const PLOT = { width: 300, height: 150, edge: 16 };

/**
 * The card's button for a deep check, which gives way to the result.
 * @param {Session} session
 * @param {Entry} entry
 * @param {() => void} onChange
 */
export function deepCheck(session, entry, onChange) {
  const setup = session.connection.status?.deep;
  if (!setup) return null;
  const box = element("div", { class: "deep", "aria-live": "polite", tabindex: "-1" });
  const label = setup.remote ? "Deep check (sends it off this computer)" : "Deep check";
  const start = button(label, async () => {
    fill(box, element("p", { class: "small" }, `${setup.rewriter} is restating it…`));
    box.focus({ preventScroll: true });
    onChange();
    try {
      const deep = await session.deepCheck(entry);
      if (!deep?.probabilities) throw new Error(deep?.error?.message);
      fill(box, ...findings(deep, setup, session.level));
    } catch (error) {
      const cause = /** @type {Error} */ (error).message || "The deep check failed.";
      fill(box, element("p", { class: "warning" }, cause), start);
    }
    onChange();
  });
  return fill(box, start);
}

/**
 * @param {Deep} deep
 * @param {DeepStatus} setup
 * @param {Level} level
 */
function findings(deep, setup, level) {
  const right = Math.round(100 * setup.auroc[level]);
  return [
    element(
      "p",
      {},
      "Deep check: ",
      element("b", {}, chance(deep.probabilities?.[level] ?? null)),
      ". It does not change the verdict.",
    ),
    element(
      "p",
      { class: "small" },
      `It picks the AI text of a pair ${right} times in 100; guessing gets 50. Its restatement:`,
    ),
    element("blockquote", { tabindex: "0", "aria-label": "The restatement" }, deep.restatement),
    plane(deep, setup.points),
  ];
}

/**
 * @param {Deep} deep
 * @param {DeepStatus["points"]} points
 */
function plane(deep, points) {
  const { width, height, edge } = PLOT;
  /** @type {(axis: "expression" | "content", from: number, to: number) => (point: Deep | DeepStatus["points"][0]) => string} */
  const scale = (axis, from, to) => {
    const values = [deep, ...points].map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return (point) => (from + ((point[axis] - low) / (high - low || 1)) * (to - from)).toFixed(1);
  };
  const x = scale("expression", edge + 8, width - 8);
  const y = scale("content", height - edge - 8, 8);
  const dots = points.map((point) =>
    svg("circle", { class: `type-${point.type}`, cx: x(point), cy: y(point), r: "2" }),
  );
  const keys = ["human", ...Object.keys(TYPES).reverse()].map((type) =>
    element("span", { class: `type-${type}` }, type),
  );
  return element(
    "figure",
    { class: "plane" },
    svg(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" },
      svg("path", { class: "axes", d: `M${edge} 0V${height - edge}H${width}` }),
      ...dots,
      svg("circle", { class: "own", cx: x(deep), cy: y(deep), r: "6" }),
      svg("text", { x: `${width}`, y: `${height - 3}` }, "expression more like AI →"),
      svg("text", { transform: "translate(10 0) rotate(-90)" }, "content more like AI →"),
    ),
    element("figcaption", {}, "The ring is this text, among texts that were ", ...keys),
  );
}
