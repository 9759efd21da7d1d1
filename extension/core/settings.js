/** @import {Level} from "./types.js" */

/** @typedef {{port: number, level: Level, sites: string[]}} Settings `sites` are host patterns. */

/** @type {Settings} */
export const DEFAULTS = { port: 8717, level: 1, sites: [] };

/** @returns {Promise<Settings>} */
export async function loadSettings() {
  return /** @type {Settings} */ (await chrome.storage.local.get(DEFAULTS));
}

/** @param {Partial<Settings>} changes */
export function saveSettings(changes) {
  return chrome.storage.local.set(changes);
}

/**
 * @param {(settings: Settings) => void} listener
 * @param {AbortSignal} [signal]
 */
export function watchSettings(listener, signal) {
  const onChanged = async () => listener(await loadSettings());
  chrome.storage.onChanged.addListener(onChanged);
  signal?.addEventListener("abort", () => chrome.storage.onChanged.removeListener(onChanged));
}

/** @param {number} port Only ever a port of this computer, whatever was stored. */
export function loopback(port) {
  return `http://127.0.0.1:${Math.trunc(Number(port))}`;
}

/**
 * Without a port, which Firefox does not accept in a pattern.
 * @param {string} address
 */
export function sitePattern(address) {
  const { protocol, hostname } = new URL(address);
  return `${protocol}//${hostname}/*`;
}
