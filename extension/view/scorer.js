/** @import {Server} from "../core/server.js" */
/** @import {ExportState, Status} from "../core/types.js" */
import { button, element, fill, setText } from "./dom.js";

const POLL_MS = { idle: 2000, running: 500 };
/** @type {Record<string, string>} */
const NAMES = { gpt2: "GPT-2", "smollm2-135m": "SmolLM2 135M" };

/** The scorer in use, and the controls that export it again or switch to another. */
export class ScorerPanel {
  #facts = element("p", { id: "scorer-facts" });
  #choice = element("select", { id: "scorer-choice", "aria-label": "Scorer" });
  #go = button("Re-export", () => this.#press(), { id: "scorer-go" });
  #consent = element("div", { id: "scorer-consent", class: "notice", hidden: "" });
  #bar = element("progress", { class: "grow", "aria-label": "Export", hidden: "" });
  #news = element("p", { id: "scorer-news", role: "status", hidden: "" });
  /** @type {ExportState | null} */
  #state = null;
  /** Why the server turned the last press down. */
  #refusal = "";
  #section;
  #server;

  /**
   * @param {HTMLElement} section
   * @param {() => Promise<Server>} server
   */
  constructor(section, server) {
    this.#section = section;
    this.#server = server;
    const controls = element("div", { class: "row" }, this.#choice, this.#go, this.#bar);
    fill(section, element("h2", {}, "Scorer"), this.#facts, controls, this.#consent, this.#news);
    this.#choice.addEventListener("change", () => {
      this.#consent.hidden = true;
      this.#draw();
    });
    this.#poll();
  }

  async #poll() {
    if (!document.hidden) {
      const server = await this.#server();
      this.#state = await server.exportState().catch(() => null);
      // After the export's state, so that a finished export is shown with its own figures.
      const status = this.#state && (await server.status().catch(() => null));
      setText(this.#facts, status ? inWords(status) : "");
      this.#draw();
    }
    setTimeout(() => this.#poll(), POLL_MS[this.#state?.state === "running" ? "running" : "idle"]);
  }

  get #chosen() {
    return this.#state?.scorers.find(({ name }) => name === this.#choice.value);
  }

  #draw() {
    this.#section.hidden = !this.#state?.scorers;
    if (!this.#state?.scorers) return;
    const { state, model, scorers, message, done } = this.#state;
    const running = state === "running";
    if (!this.#choice.length) {
      for (const { name, in_use } of scorers)
        this.#choice.add(new Option(NAMES[name] ?? name, name, false, in_use));
    }
    if (running && model) this.#choice.value = model;
    setText(this.#go, this.#chosen?.in_use ? "Re-export" : "Switch to it");
    this.#go.disabled = this.#choice.disabled = running;
    this.#bar.hidden = !running;
    this.#bar.value = done;
    setText(this.#news, this.#refusal || (running ? `${message}…` : message));
    this.#news.className = this.#refusal || state === "failed" ? "warning" : "small";
  }

  #press() {
    const chosen = this.#chosen;
    if (!chosen) return;
    if (!chosen.download) return void this.#start(chosen.name, false);
    const words = `This scorer needs Optimum and PyTorch, a download of ${chosen.download}. They go into an environment of their own. The scorer in use keeps answering meanwhile.`;
    const agree = button("Download and continue", () => this.#start(chosen.name, true));
    const decline = button("Cancel", () => {
      this.#consent.hidden = true;
      this.#go.focus();
    });
    const answers = element("div", { class: "row" }, agree, decline);
    fill(this.#consent, element("p", {}, words), answers).hidden = false;
    decline.focus();
  }

  /**
   * @param {string} model
   * @param {boolean} installOptimum
   */
  async #start(model, installOptimum) {
    this.#consent.hidden = true;
    this.#refusal = "";
    try {
      this.#state = await (await this.#server()).startExport(model, installOptimum);
    } catch (error) {
      this.#refusal = /** @type {Error} */ (error).message || "The server did not answer.";
    }
    this.#draw();
  }
}

/** @param {Status} status */
function inWords({ model, device, tokens_per_second: speed }) {
  const place = device === "cuda" ? "GPU" : "CPU";
  return `${NAMES[model] ?? model} on the ${place}, measured at ${speed?.toLocaleString("en")} tokens a second.`;
}
