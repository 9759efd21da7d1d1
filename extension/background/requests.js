import { Server } from "../core/server.js";
import { loadSettings, loopback, sitePattern } from "../core/settings.js";
import { loadStyles } from "../view/styles.js";
import { inEveryFrame, openPage } from "./tabs.js";

/**
 * Does for a page's script what it may not do itself. Only this extension can send these.
 * @param {string} name
 * @param {any[]} parameters
 * @param {chrome.runtime.MessageSender} sender
 */
export async function answer(name, [first, second, third], { tab }) {
  const server = new Server(loopback((await loadSettings()).port));
  switch (name) {
    case "status":
      return server.status();
    case "split":
      return server.split(first);
    case "judge":
      return server.judge(first, second);
    case "conclude":
      return server.conclude(first);
    case "explain":
      return server.explain(first, second, third);
    case "deepCheck":
      return server.deepCheck(first, second);
    case "styles":
      return loadStyles();
    case "badge":
      return showBadge(tab?.id, first);
    case "startFrames":
      return inEveryFrame(tab?.id, "start");
    case "stopFrames":
      return inEveryFrame(tab?.id, "stop");
    case "forbidden":
      return forbidden(first);
    case "offerSites":
      return openPage(
        `options.html#${new URLSearchParams({ frames: first.join(" "), tab: `${tab?.id}` })}`,
        tab,
      );
    default:
      throw new Error(`Unknown request: ${name}`);
  }
}

/**
 * @param {number | undefined} tabId
 * @param {string} text The number of flagged paragraphs, or "!" for trouble.
 */
async function showBadge(tabId, text) {
  const color = Number(text) > 0 ? "#b3300f" : "#535d6e";
  await chrome.action.setBadgeBackgroundColor({ tabId, color });
  await chrome.action.setBadgeText({ tabId, text });
}

/** @param {string[]} origins */
async function forbidden(origins) {
  const allowed = await Promise.all(
    origins.map((origin) => chrome.permissions.contains({ origins: [sitePattern(origin)] })),
  );
  return origins.filter((_, at) => !allowed[at]);
}
