/** @import {Settings} from "../core/settings.js" */
import { loadSettings, saveSettings, sitePattern } from "../core/settings.js";

/**
 * Call it straight from a click: the browser asks the user, but only during one.
 * @param {string} address
 */
export async function addSite(address) {
  const site = sitePattern(address);
  if (!(await chrome.permissions.request({ origins: [site] }))) return false;
  await saveSettings({ sites: [...new Set([...(await loadSettings()).sites, site])] });
  return true;
}

/** @param {string} site */
export async function removeSite(site) {
  await saveSettings({ sites: (await loadSettings()).sites.filter((each) => each !== site) });
  // Refused for the loopback address, which the extension always needs.
  await chrome.permissions.remove({ origins: [site] }).catch(() => {});
}

export async function forgetRevokedSites() {
  for (const site of (await loadSettings()).sites) {
    if (!(await chrome.permissions.contains({ origins: [site] }))) await removeSite(site);
  }
}

/** @param {Settings} settings */
export function registerSites({ sites }) {
  return navigator.locks.request("sites", async () => {
    await chrome.scripting.unregisterContentScripts();
    if (!sites.length) return;
    const script = { id: "always", matches: sites, js: ["page/always.js"], allFrames: true };
    await chrome.scripting.registerContentScripts([script]);
  });
}
