/** @import {Entry, Session} from "../core/session.js" */
/** @import {AtLevel, Token} from "../core/types.js" */
import { resultOf } from "../core/session.js";
import {
  CAUTION,
  chance,
  counted,
  oneIn,
  POLICIES,
  TYPES,
  VERDICTS,
  WARNINGS,
} from "../core/wording.js";
import { deepCheck } from "./deep.js";
import { button, element, fill } from "./dom.js";
import { reasonList, rhythmPlot, wordLegend } from "./explanation.js";
import { lineRects, onScreen, union, viewport } from "./geometry.js";

const MARGIN = 8;
const CHIP_ROOM = 170;
const HOVER_MS = 200;

/** What is known of one paragraph, beside it. */
export class Card {
  element = element("section", {
    class: "card",
    role: "dialog",
    "aria-label": "This paragraph",
    tabindex: "-1",
    hidden: "",
  });
  /** @type {Entry | null} */
  entry = null;
  /** @type {HTMLElement | null} Has the focus back when a card that was opened to stay closes. */
  #opener = null;
  #shown = "";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #hovering;
  #session;
  #colouring;
  #obstacle;

  /**
   * @param {Session} session
   * @param {{has(entry: Entry): boolean, set(entry: Entry, tokens: Token[] | null): void}} colouring
   * @param {HTMLElement} obstacle The summary, which the card stays clear of.
   */
  constructor(session, colouring, obstacle) {
    this.#session = session;
    this.#colouring = colouring;
    this.#obstacle = obstacle;
    this.element.addEventListener("pointerenter", () => clearTimeout(this.#hovering));
    this.element.addEventListener("pointerleave", () => this.#hover(null));
  }

  /**
   * @param {HTMLElement} chip
   * @param {() => Entry} entry
   */
  attach(chip, entry) {
    chip.addEventListener("click", () => this.open(entry(), chip));
    chip.addEventListener("pointerenter", () => this.#hover(entry()));
    chip.addEventListener("pointerleave", () => this.#hover(null));
  }

  /**
   * @param {Entry} entry
   * @param {HTMLElement} opener
   * @param {boolean} [takeFocus]
   */
  open(entry, opener, takeFocus = true) {
    clearTimeout(this.#hovering);
    this.#opener = opener;
    this.#show(entry);
    if (takeFocus) this.element.focus({ preventScroll: true });
  }

  close() {
    if (this.element.matches(":focus-within")) {
      const visible = this.#opener?.checkVisibility();
      (visible ? this.#opener : this.#obstacle)?.focus({ preventScroll: true });
    }
    this.#opener = null;
    this.#show(null);
  }

  /** After the results or the page have changed. */
  refresh() {
    const id = this.entry?.id;
    if (id) this.#show(this.#session.entries.find((entry) => entry.id === id) ?? null);
  }

  /** Beside the paragraph if there is room, and otherwise below or above it. */
  place() {
    if (!this.entry) return;
    const { paragraph } = this.entry;
    const text = onScreen(union(lineRects(paragraph)), paragraph.block);
    const screen = viewport(document);
    const { offsetWidth: width, offsetHeight: height } = this.element;
    const clamp = (/** @type {number} */ at, /** @type {number} */ most) =>
      Math.max(MARGIN, Math.min(at, most - MARGIN));
    const isBeside = text.right + width + 2 * MARGIN < screen.right;
    const fitsBelow = text.bottom + height + 2 * MARGIN < screen.bottom;
    const fitsAbove = text.top - height - 2 * MARGIN > 0;
    const above = !fitsBelow && fitsAbove ? text.top - height - MARGIN : text.bottom + MARGIN;
    let top = clamp(isBeside ? text.top + 26 : above, screen.bottom - height);
    let left = clamp(isBeside ? text.right + MARGIN : text.right - width, screen.right - width);
    const obstacle = this.#obstacle.getBoundingClientRect();
    if (top + height > obstacle.top && left + width > obstacle.left) {
      const pastChips = text.right + CHIP_ROOM;
      if (obstacle.top > height + 2 * MARGIN && pastChips + width + MARGIN < screen.right) {
        [left, top] = [pastChips, obstacle.top - height - MARGIN];
      } else left = clamp(obstacle.left - width - MARGIN, screen.right - width);
    }
    this.element.style.left = `${left}px`;
    this.element.style.top = `${top}px`;
  }

  /** @param {Entry | null} entry */
  #hover(entry) {
    clearTimeout(this.#hovering);
    // Leaving waits longer, for the pointer to cross from the chip to the card.
    if (!this.#opener)
      this.#hovering = setTimeout(() => this.#show(entry), HOVER_MS * (entry ? 1 : 3));
  }

  /** @param {Entry | null} entry */
  #show(entry) {
    const found = entry && this.#session.verdictOf(entry);
    this.entry = found ? entry : null;
    this.element.hidden = !found;
    const shown = found ? `${this.#session.level} ${found.probability} ${entry.id}` : "";
    if (found && shown !== this.#shown) this.#render(entry, found);
    if (!found) this.#opener = null;
    this.#shown = shown;
    this.place();
  }

  /**
   * @param {Entry} entry
   * @param {AtLevel} found
   */
  #render(entry, found) {
    const { types = {}, judged_with: neighbours, warnings = [] } = resultOf(entry) ?? {};
    const [likeliest = ""] = Object.keys(TYPES).sort((a, b) => (types[b] ?? 0) - (types[a] ?? 0));
    const details = element("div", { class: "details" }, "Looking closer…");
    const exclude = () => {
      // The chip is about to go, so the focus must go elsewhere.
      this.#opener = null;
      this.close();
      this.#session.setExcluded(new Set([...this.#session.excluded, entry.paragraph.text]));
    };
    fill(
      this.element,
      element(
        "header",
        {},
        element("h2", { class: `verdict ${found.verdict}` }, VERDICTS[found.verdict]),
        button("×", () => this.close(), { class: "icon", "aria-label": "Close the card" }),
      ),
      element(
        "p",
        {},
        element("b", {}, chance(found.probability)),
        ` probability that it counts as AI under “${POLICIES[this.#session.level]}”.`,
        (types.human ?? 1) < 0.5 && ` Most like ${TYPES[likeliest]}.`,
      ),
      neighbours &&
        element(
          "p",
          {},
          `It is short, so it was judged with ${counted(neighbours.length, "neighbour")}.`,
        ),
      ...warnings.map((warning) =>
        element("p", { class: "warning" }, WARNINGS[warning] ?? warning),
      ),
      details,
      deepCheck(this.#session, entry, () => this.place()),
      element("p", { class: "small" }, element("b", {}, CAUTION), " ", this.#errorRate(found)),
      button("Not this author's words", exclude, { class: "link" }),
    );
    this.#explain(entry, details);
  }

  /** @param {AtLevel} found */
  #errorRate({ verdict }) {
    const rates = this.#session.connection.status?.rates?.[this.#session.level].paragraph;
    if (verdict === "human") {
      const missed = rates?.generated?.human;
      return missed === undefined
        ? ""
        : `Of generated paragraphs, ${oneIn(missed)} looks like this too, and more once edited.`;
    }
    const rate = rates?.human?.[verdict === "ai" ? "ai" : "uncertain"];
    if (rate === undefined) return "";
    return `Of human paragraphs, ${oneIn(rate)} gets this mark. That is not the chance that this one is wrong.`;
  }

  /**
   * @param {Entry} entry
   * @param {HTMLElement} details
   */
  async #explain(entry, details) {
    const explanation = await this.#session.explain(entry).catch(() => undefined);
    if (!explanation) return void fill(details, "No details are available.");
    const toggle = element("input", { type: "checkbox", role: "switch" });
    const legend = wordLegend();
    toggle.checked = this.#colouring.has(entry);
    legend.classList.toggle("off", !toggle.checked);
    toggle.addEventListener("change", () => {
      legend.classList.toggle("off", !toggle.checked);
      if (this.entry) this.#colouring.set(this.entry, toggle.checked ? explanation.tokens : null);
    });
    const label = element("label", {}, toggle, "Colour each word by how predictable it was");
    fill(details, reasonList(explanation), rhythmPlot(explanation.tokens), label, legend);
    this.place();
  }
}
