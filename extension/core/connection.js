/** @import {Judge} from "./server.js" */
/** @import {Status} from "./types.js" */
import { mayPass, ServerError } from "./server.js";

const RETRY_MS = 1000;

/** Holds calls back while the server is in trouble, and lets them go on when it is over. */
export class Connection {
  /** @type {Status | null} */
  status = null;
  /** @type {ServerError | null} */
  trouble = null;
  /** @type {Promise<void> | null} */
  #ready = null;
  #server;
  #signal;
  #onChange;

  /**
   * @param {Pick<Judge, "status">} server
   * @param {AbortSignal} signal
   * @param {() => void} onChange
   */
  constructor(server, signal, onChange) {
    this.#server = server;
    this.#signal = signal;
    this.#onChange = onChange;
  }

  /**
   * @template T
   * @param {() => Promise<T>} call Safe to repeat.
   * @returns {Promise<T>}
   */
  async attempt(call) {
    for (;;) {
      this.#ready ??= this.#untilReady();
      const ready = this.#ready;
      await ready;
      this.#signal.throwIfAborted();
      try {
        return await call();
      } catch (error) {
        if (!mayPass(error)) throw error;
        if (this.#ready === ready) this.#ready = this.#untilReady(error);
      }
    }
  }

  /** @param {unknown} [error] */
  async #untilReady(error) {
    for (let fault = error; !this.#signal.aborted; ) {
      if (fault) {
        this.trouble = fault instanceof ServerError ? fault : new ServerError("down");
        this.#onChange();
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
      try {
        this.status = await this.#server.status();
        this.trouble = null;
        this.#onChange();
        return;
      } catch (next) {
        fault = next;
      }
    }
  }
}
