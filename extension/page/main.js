/** @import {Found} from "../core/types.js" */
import { Session } from "../core/session.js";
import { loadSettings, saveSettings, watchSettings } from "../core/settings.js";
import { Overlay } from "../view/overlay.js";
import { ask, server } from "./bridge.js";
import { currentSelection } from "./selection.js";
import { followPage } from "./watching.js";

/** @typedef {"toggle" | "start" | "stop" | "selection" | "next" | "previous"} Command */

/** @type {{controller: AbortController, overlay: Promise<Overlay | null>} | null} */
let running = null;

/**
 * The only way in. It lives in the extension's own world, which the page cannot call.
 * @param {Command} command
 * @returns {Promise<"on" | "off" | "pdf">}
 */
export async function run(command) {
  if (document.contentType === "application/pdf") return "pdf";
  // A frame that its parent can read is read from there.
  if (window !== top && window.frameElement) return "off";
  if (command === "stop" || (command === "toggle" && running)) stop();
  else if (command === "selection") {
    const selection = currentSelection();
    if (selection && (window === top || document.hasFocus())) (await start(selection))?.focus();
  } else if (command === "toggle") (await start(null))?.focus();
  else if (command === "start") await (running?.overlay ?? start(null));
  else (await running?.overlay)?.step(command === "next" ? 1 : -1);
  return running ? "on" : "off";
}

function stop() {
  running?.controller.abort();
  running = null;
}

/** @param {Range | Found | null} selection */
function start(selection) {
  stop();
  const controller = new AbortController();
  running = { controller, overlay: open(selection, controller.signal) };
  return running.overlay;
}

/**
 * @param {Range | Found | null} selection
 * @param {AbortSignal} signal
 */
async function open(selection, signal) {
  let [settings, styles] = await Promise.all([loadSettings(), ask("styles")]);
  if (signal.aborted) return null;
  const session = new Session(server, settings.level, signal);
  watchSettings((changed) => {
    settings = changed;
    session.setLevel(changed.level);
  }, signal);

  const tell = (/** @type {string} */ name, /** @type {unknown} */ value) => {
    ask(name, value).catch(() => {});
  };
  let badge = "";
  const showBadge = (/** @type {string} */ text) => {
    if (window === top && text !== badge) tell("badge", text);
    badge = text;
  };
  signal.addEventListener("abort", () => showBadge(""));
  const overlay = new Overlay(
    session,
    {
      styles,
      port: () => settings.port,
      saveLevel: (level) => saveSettings({ level }),
      close: () => {
        stop();
        tell("stopFrames", null);
      },
      allowFrames: (origins) => tell("offerSites", origins),
      onFlagged: (flagged) => showBadge(session.connection.trouble ? "!" : String(flagged)),
      quiet: window !== top && !selection,
    },
    signal,
  );
  // Even with nothing to send, a server that is down should be said to be.
  session.connection.attempt(async () => {}).catch(() => {});
  followPage(session, overlay, selection, signal);
  return overlay;
}
