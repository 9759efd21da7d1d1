/** @import {Command} from "../page/main.js" */

const GOOGLE_DOC = /^(\/document(?:\/u\/\d+)?\/d\/[\w-]{20,})\/(?:edit|view|preview)/;
/** In a busy Chrome, the access that a click grants can reach the page after the script does. */
const GRANT_MS = 150;

/**
 * Turns the marks on or off, or opens the reader for what cannot be marked in place.
 * @param {chrome.tabs.Tab} tab
 */
export async function toggle(tab) {
  const address = new URL(tab.url ?? "about:blank");
  const document = GOOGLE_DOC.exec(address.pathname);
  if (document) {
    const query = new URLSearchParams({ format: "txt" });
    if (address.searchParams.has("tab")) query.set("tab", address.searchParams.get("tab") ?? "");
    return openReader(tab, `${address.origin}${document[1]}/export?${query}`);
  }
  const target = { tabId: tab.id ?? -1 };
  let [state] = await command(target, "toggle");
  if (!state && address.protocol.startsWith("http")) {
    await new Promise((resolve) => setTimeout(resolve, GRANT_MS));
    [state] = await command(target, "toggle");
  }
  if (state === "on" || state === "off")
    return inEveryFrame(tab.id, state === "on" ? "start" : "stop");
  // Firefox's PDF viewer and the browsers' own pages refuse scripts.
  return openReader(tab, /^(https?|file):/.test(address.protocol) ? address.href : "");
}

/**
 * @param {number | undefined} tabId
 * @param {Command} order
 */
export async function inEveryFrame(tabId, order) {
  if (tabId !== undefined) await command({ tabId, allFrames: true }, order);
}

/**
 * @param {string} page
 * @param {chrome.tabs.Tab} [beside]
 */
export async function openPage(page, beside) {
  const place = beside && { index: beside.index + 1, windowId: beside.windowId };
  await chrome.tabs.create({ url: chrome.runtime.getURL(page), ...place });
}

/**
 * @param {chrome.tabs.Tab} tab
 * @param {string} url
 */
function openReader(tab, url) {
  // In the fragment, which no server is ever sent.
  return openPage(`reader.html#${new URLSearchParams({ url, title: tab.title ?? "" })}`, tab);
}

/**
 * @param {chrome.scripting.InjectionTarget} target
 * @param {Command} order
 */
async function command(target, order) {
  const results = await chrome.scripting
    .executeScript({
      target,
      injectImmediately: true,
      args: [order],
      func: async (given) => (await import(chrome.runtime.getURL("page/main.js"))).run(given),
    })
    .catch(() => []);
  return results.map(({ result }) => result);
}
