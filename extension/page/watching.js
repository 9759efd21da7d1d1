/** @import {Session} from "../core/session.js" */
/** @import {Found} from "../core/types.js" */
/** @import {Overlay} from "../view/overlay.js" */
import { coalesce, inSlices, nextTask } from "../core/pacing.js";
import { ask, server } from "./bridge.js";
import { Finder } from "./finder.js";
import { Splitter } from "./splitting.js";

const CHANGES = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ["class", "style", "hidden", "open", "contenteditable"],
};
const REREAD_MS = 250;
/** A page that never stops changing gets at most a tenth of the time for reading it again. */
const PATIENCE = 10;

/**
 * Keeps a session's text the same as the page's, until the signal aborts.
 * @param {Session} session
 * @param {Overlay} overlay
 * @param {Range | Found | null} selection
 * @param {AbortSignal} signal
 */
export function followPage(session, overlay, selection, signal) {
  const splitter = new Splitter((texts) => session.connection.attempt(() => server.split(texts)));
  /** @type {WeakSet<Node>} */
  const watched = new WeakSet();
  let took = 0;
  let reading = false;
  let changedMeanwhile = false;

  const readSoon = coalesce(read, () => Math.max(REREAD_MS, took * PATIENCE), signal);
  const dropStaleSoon = coalesce(
    () => session.dropStale(),
    () => 0,
    signal,
  );
  const onChange = () => {
    dropStaleSoon();
    overlay.moved();
    readSoon();
  };
  const observer = new MutationObserver(onChange);
  signal.addEventListener("abort", () => observer.disconnect());

  /** @param {Event} event */
  function onLoad({ target }) {
    const frame = /** @type {HTMLIFrameElement} */ (target);
    if (!frame.matches?.("iframe, frame")) return overlay.moved();
    onChange();
    if (!frame.contentDocument && !selection) ask("startFrames").catch(() => {});
  }

  async function find() {
    if (selection && "posts" in selection) return selection;
    const began = performance.now();
    const finder = new Finder(selection);
    const found = await inSlices(finder.find(), signal);
    took = performance.now() - began;
    for (const root of finder.roots) {
      if (watched.has(root)) continue;
      watched.add(root);
      observer.observe(root, CHANGES);
      root.addEventListener("load", onLoad, { signal, capture: true });
      // Text that fades in is hidden until it has.
      root.addEventListener("transitionend", onChange, { signal, capture: true });
      root.addEventListener("animationend", onChange, { signal, capture: true });
    }
    return { ...found, frames: found.frames?.length ? await ask("forbidden", found.frames) : [] };
  }

  async function read() {
    changedMeanwhile = reading;
    if (reading) return;
    reading = true;
    try {
      const found = await splitter.apply(await find());
      await nextTask();
      session.show(found);
      session.dropStale();
    } catch (error) {
      if (!signal.aborted) session.fail(error);
    }
    reading = false;
    if (changedMeanwhile) readSoon();
  }

  read();
}
