/** @import {ExportState, FileText, Level, Result, Status, Whole} from "./types.js" */

/** The release whose replies this extension understands. */
const SPEAKS = "0.1.";
const STATUS_TIMEOUT_MS = 4000;
// Browsers stop a background whose request has waited 30 seconds.
const DEEP_TIMEOUT_MS = 20000;

/** Why the server did not answer: `code` is one of its own, or `down`, `refused` or `version`. */
export class ServerError extends Error {
  /**
   * @param {string} code
   * @param {string} [message]
   */
  constructor(code, message = "") {
    super(message);
    this.code = code;
  }
}

/**
 * @typedef {{paragraphs: string[], skip: Record<number, string>}} Texts
 * @typedef {Pick<Server, "status" | "split" | "judge" | "conclude" | "explain" | "deepCheck">} Judge
 */

/** The only code that talks to the network about a page's text. */
export class Server {
  #origin;

  /** @param {string} origin A loopback address. */
  constructor(origin) {
    this.#origin = origin;
  }

  /**
   * Succeeds only for a Tellmark that is ready, so no text is sent to anything else.
   * @returns {Promise<Status>}
   */
  async status() {
    const signal = AbortSignal.timeout(STATUS_TIMEOUT_MS);
    const status = await this.#json("/v1/status", { signal });
    if (typeof status?.version !== "string" || !status.state) throw new ServerError("refused");
    if (!status.version.startsWith(SPEAKS)) throw new ServerError("version", status.version);
    if (status.state !== "ready") throw new ServerError(status.state, status.message ?? "");
    return status;
  }

  /**
   * @param {string[]} texts
   * @returns {Promise<[number, number][][]>}
   */
  async split(texts) {
    return (await this.#post("/v1/split", { texts })).spans;
  }

  /**
   * @param {Texts} post
   * @param {number[]} only
   * @returns {Promise<Result[]>}
   */
  async judge(post, only) {
    const { paragraphs } = await this.#post("/v1/detect", { ...post, only });
    for (const paragraph of paragraphs) delete paragraph.features;
    return paragraphs;
  }

  /**
   * @param {Texts} post
   * @returns {Promise<Whole>}
   */
  async conclude(post) {
    return (await this.#post("/v1/detect", post)).document;
  }

  /**
   * @param {Texts} post
   * @param {number} index
   * @param {Level} level
   * @returns {Promise<Result[]>}
   */
  async explain(post, index, level) {
    const request = { ...post, only: [index], level, explain: true };
    return (await this.#post("/v1/detect", request)).paragraphs;
  }

  /**
   * @param {Texts} post
   * @param {number} index
   * @returns {Promise<Result[] | null>} Null if it is not done yet. The server goes on with it.
   */
  async deepCheck(post, index) {
    const signal = AbortSignal.timeout(DEEP_TIMEOUT_MS);
    const request = { ...post, only: [index], deep: true };
    try {
      return (await this.#post("/v1/detect", request, signal)).paragraphs;
    } catch (error) {
      if (signal.aborted) return null;
      throw error;
    }
  }

  /** @returns {Promise<ExportState>} */
  exportState() {
    return this.#json("/v1/export", { signal: AbortSignal.timeout(STATUS_TIMEOUT_MS) });
  }

  /**
   * @param {string} model
   * @param {boolean} installOptimum
   * @returns {Promise<ExportState>}
   */
  startExport(model, installOptimum) {
    return this.#post("/v1/export", { model, install_optimum: installOptimum });
  }

  /**
   * @param {Blob} file
   * @param {string} ending
   * @returns {Promise<FileText>}
   */
  read(file, ending) {
    return this.#json(`/v1/read?name=file.${ending}`, { method: "POST", body: file });
  }

  /**
   * @param {Blob} pdf
   * @param {number} page
   * @param {number} width
   */
  async drawPage(pdf, page, width) {
    const path = `/v1/page?page=${page}&width=${width}`;
    return (await this.#fetch(path, { method: "POST", body: pdf })).blob();
  }

  /**
   * @param {string} path
   * @param {object} body
   * @param {AbortSignal} [signal]
   */
  #post(path, body, signal) {
    const headers = { "Content-Type": "application/json" };
    return this.#json(path, { method: "POST", headers, body: JSON.stringify(body), signal });
  }

  /**
   * @param {string} path
   * @param {RequestInit} options
   */
  async #json(path, options) {
    return (await this.#fetch(path, options)).json().catch(() => {
      throw new ServerError("refused");
    });
  }

  /**
   * @param {string} path
   * @param {RequestInit} options
   */
  async #fetch(path, options) {
    // A redirect could forward confidential text, so none is followed.
    const reply = await fetch(this.#origin + path, {
      ...options,
      redirect: "manual",
      credentials: "omit",
      cache: "no-store",
    }).catch(() => {
      throw new ServerError("down");
    });
    if (reply.ok) return reply;
    const error = (await reply.json().catch(() => null))?.error;
    const isOurs = typeof error?.code === "string" && ![403, 404].includes(reply.status);
    throw isOurs ? new ServerError(error.code, error.message) : new ServerError("refused");
  }
}

const PASSING = ["down", "loading", "failed", "refused", "version", "busy", "stopping"];

/**
 * Whether the fault is the server's state, which may pass, and not this request's.
 * @param {unknown} error
 */
export function mayPass(error) {
  return error instanceof ServerError && PASSING.includes(error.code);
}
