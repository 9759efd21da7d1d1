/** @import {Judge} from "../core/server.js" */
import { ServerError } from "../core/server.js";

/**
 * Asks the background, since a page's scripts may not reach the user's own computer.
 * @param {string} name
 * @param {unknown[]} parameters
 */
export async function ask(name, ...parameters) {
  // Fails if the background stops midway. It starts again for the next message.
  const reply = await chrome.runtime.sendMessage({ name, parameters }).catch(() => null);
  if (!reply || reply.error)
    throw new ServerError(reply?.error.code ?? "busy", reply?.error.message);
  return reply.value;
}

/** @type {Judge} */
export const server = {
  status: () => ask("status"),
  split: (texts) => ask("split", texts),
  judge: (post, only) => ask("judge", post, only),
  conclude: (post) => ask("conclude", post),
  explain: (post, index, level) => ask("explain", post, index, level),
  deepCheck: (post, index) => ask("deepCheck", post, index),
};
