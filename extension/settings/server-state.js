import { Server, ServerError } from "../core/server.js";
import { loadSettings, loopback } from "../core/settings.js";
import { byId, setText } from "../view/dom.js";
import { showTrouble } from "../view/notice.js";

const POLL_MS = 1500;

/** Keeps the page's `#trouble` and `#ready` telling how the server is. */
async function poll() {
  const { port } = await loadSettings();
  const status = await new Server(loopback(port)).status().catch((error) => error);
  const failed = status instanceof ServerError;
  showTrouble(byId("trouble"), failed ? status : null, port);
  const device = status.provider?.replace("ExecutionProvider", "");
  setText(
    byId("ready"),
    failed ? "" : `The server is running on port ${port}, with ${status.model} on the ${device}.`,
  );
  setTimeout(poll, POLL_MS);
}

poll();
