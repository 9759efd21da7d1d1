/** @import {Entry, Session} from "../core/session.js" */
/** @import {Surroundings} from "./overlay.js" */
import { summaryMarkdown, tally } from "../core/tally.js";
import { CAUTION, chance, counted, percent } from "../core/wording.js";
import { button, element, fill, setText } from "./dom.js";
import { FlagMap } from "./map.js";
import { showTrouble } from "./notice.js";
import { policySelect } from "./policy.js";

/** @typedef {ReturnType<typeof tally>} Tally */

/** The panel in the corner: verdicts, progress, policy and the way to each flag. */
export class Summary {
  #headline = element("h2", { role: "status" });
  #notice = element("div", { class: "notice", role: "alert", hidden: "" });
  #shares = element("p");
  #progress = element("progress", { "aria-label": "Paragraphs read" });
  #stop = button("Stop", () => this.#session.setStopped(!this.#session.stopped));
  #working = element("div", { class: "row" }, this.#progress, this.#stop);
  #posts = element("ul", { class: "posts", "aria-label": "Posts" });
  #flags = element("span", { class: "grow" });
  #skipped = element("p", { class: "small" });
  #errors = element("p", { class: "warning" });
  #frames = button("", () => this.#around.allowFrames?.(this.#session.found?.frames ?? []), {
    class: "link",
  });
  #restore = button("", () => this.#putBack(), { class: "link" });
  #copy = button("Copy summary", () => this.#copySummary());
  #fold = button("–", () => this.#toggleFolded(), {
    class: "icon",
    "aria-label": "Summary details",
    "aria-expanded": "true",
  });
  #listed = "";
  #session;
  #around;
  #goTo;
  #map;
  #policy;
  #steps;
  #results;
  #body;

  /**
   * @param {Session} session
   * @param {Surroundings} around
   * @param {(entry: Entry) => void} goTo
   * @param {(direction: 1 | -1) => void} step
   */
  constructor(session, around, goTo, step) {
    this.#session = session;
    this.#around = around;
    this.#goTo = goTo;
    this.#map = new FlagMap(goTo);
    this.#policy = policySelect((level) => {
      session.setLevel(level);
      around.saveLevel(level);
    });
    this.#steps = [button("Previous", () => step(-1)), button("Next", () => step(1))];
    this.#results = element(
      "div",
      { class: "stack" },
      this.#shares,
      this.#posts,
      this.#map.element,
      element("div", { class: "row" }, this.#flags, ...this.#steps),
      element(
        "div",
        { class: "row" },
        element(
          "label",
          { class: "grow" },
          element("span", { class: "unseen" }, "Policy"),
          this.#policy,
        ),
        this.#copy,
      ),
    );
    this.#body = element(
      "div",
      { class: "stack" },
      this.#notice,
      this.#working,
      this.#results,
      this.#skipped,
      this.#errors,
      this.#restore,
      this.#frames,
    );
    const close =
      around.close && button("×", around.close, { class: "icon", "aria-label": "Close Tellmark" });
    this.element = element(
      "section",
      { class: "summary", "aria-label": "Tellmark summary", tabindex: "-1" },
      element("header", {}, this.#headline, this.#fold, close),
      this.#body,
    );
  }

  /** @returns {Tally} */
  draw() {
    const session = this.#session;
    const counts = tally(session);
    const { ai, uncertain, human, answered } = counts.paragraphs;
    const trouble = session.connection.trouble;
    showTrouble(this.#notice, trouble, this.#around.port());
    this.#drawHeadline(counts);
    this.#working.hidden = session.isDone || !!trouble;
    this.#progress.max = session.entries.length || 1;
    this.#progress.value = answered;
    setText(this.#stop, session.stopped ? "Resume" : "Stop");

    this.#results.hidden = ai + uncertain + human === 0;
    const soFar = session.isDone ? "" : " so far";
    const only = session.isDone && counts.posts.length === 1 ? counts.posts[0] : undefined;
    setText(
      this.#shares,
      (only ? `${chance(only.probability)} probability of AI writing. ` : "") +
        `${percent(counts.judgedShare)} of the text judged${soFar}, ` +
        `and ${percent(counts.aiShare)} of that flagged.`,
    );
    this.#drawPosts(counts);
    this.#map.draw(session);
    setText(this.#flags, `${ai} flagged${uncertain ? `, ${uncertain} uncertain` : ""}`);
    for (const step of this.#steps) step.disabled = ai + uncertain === 0;
    this.#policy.value = String(session.level);

    const notes = [
      counts.skipped && `Not judged: ${counts.skipped}.`,
      !this.#results.hidden && CAUTION,
    ];
    setText(this.#skipped, notes.filter(Boolean).join(" "));
    const failed = session.hearings.find(({ progress }) => progress.error)?.progress;
    setText(this.#errors, session.found?.error ?? failed?.error ?? "");
    const excluded = session.excluded.size;
    setText(this.#restore, excluded ? `Put back ${counted(excluded, "paragraph")}` : "");
    const frames = session.found?.frames ?? [];
    const hosts = frames.map((origin) => new URL(origin).hostname).join(", ");
    setText(this.#frames, frames.length ? `Allow reading the frame from ${hosts}…` : "");
    return counts;
  }

  /** @param {Tally} counts */
  #drawHeadline({ posts }) {
    const session = this.#session;
    const flagged = posts.filter(({ verdict }) => verdict === "ai" || verdict === "mixed").length;
    let [text, verdict] = ["Nothing here can be judged", ""];
    if (session.connection.trouble) text = "Tellmark is waiting";
    else if (!session.isDone) text = session.stopped ? "Stopped" : "Checking…";
    else if (posts.length > 1) {
      text = `${flagged} of ${posts.length} posts flagged`;
      verdict = flagged ? "ai" : "";
    } else if (posts[0]) {
      text = posts[0].label;
      verdict = posts[0].verdict;
    }
    setText(this.#headline, text);
    this.#headline.className = verdict ? `verdict ${verdict}` : "";
  }

  /** @param {Tally} counts */
  #drawPosts({ posts }) {
    const rows = posts.length > 1 ? posts : [];
    const listed = rows
      .map((row) => `${row.hearing.name} ${row.verdict} ${row.probability}`)
      .join();
    this.#posts.hidden = !rows.length;
    if (listed === this.#listed) return;
    this.#listed = listed;
    const focused = [...this.#posts.children].findIndex((item) => item.matches(":focus-within"));
    const items = rows.map(({ hearing, verdict, label, probability }, at) => {
      const link = button("", () => this.#goToPost(at));
      const mark = element(
        "span",
        { class: `verdict ${verdict}` },
        `${label} ${chance(probability)}`,
      );
      return element("li", {}, fill(link, element("span", { class: "grow" }, hearing.name), mark));
    });
    fill(this.#posts, ...items);
    items[focused]?.querySelector("button")?.focus({ preventScroll: true });
  }

  /** @param {number} at */
  #goToPost(at) {
    const entries = tally(this.#session).posts[at]?.hearing.entries ?? [];
    const entry = entries.find((each) => this.#session.verdictOf(each));
    if (entry) this.#goTo(entry);
  }

  #putBack() {
    this.#session.setExcluded(new Set());
    this.element.focus({ preventScroll: true });
  }

  #toggleFolded() {
    this.#body.hidden = !this.#body.hidden;
    this.#fold.textContent = this.#body.hidden ? "+" : "–";
    this.#fold.ariaExpanded = String(!this.#body.hidden);
  }

  /** The clipboard API is missing on plain http pages; this older way works on all. */
  #copySummary() {
    const field = element("textarea", { class: "unseen", "aria-label": "Summary" });
    field.value = summaryMarkdown(this.#session, document.title);
    this.element.append(field);
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    this.#copy.focus({ preventScroll: true });
    this.#copy.textContent = copied ? "Copied" : "Could not copy";
    setTimeout(() => this.#copy.replaceChildren("Copy summary"), 2000);
  }
}
