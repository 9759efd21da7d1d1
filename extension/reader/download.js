import { sitePattern } from "../core/settings.js";

/** Google sends a document's export on to this host. */
const EXPORT_HOST = "https://*.googleusercontent.com/*";

/**
 * Fetches with the user's own cookies, so that the server is given bytes and never an address.
 * @param {string} address
 */
export async function download(address) {
  const reply = await fetch(address, { credentials: "include" });
  if (!reply.ok) throw new Error(`The site answered ${reply.status}.`);
  if (reply.headers.get("Content-Type")?.startsWith("text/html")) {
    throw new Error("The site sent a web page, perhaps to sign in, and not the document.");
  }
  return reply.blob();
}

/**
 * The permissions that a download needs when the click alone did not grant enough.
 * @param {string} address
 */
export function originsFor(address) {
  const isGoogle = new URL(address).hostname === "docs.google.com";
  return [sitePattern(address), ...(isGoogle ? [EXPORT_HOST] : [])];
}
