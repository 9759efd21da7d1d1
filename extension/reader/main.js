// One reader for two homes: a page of the extension, and the server's own page.
/** @import {Level} from "../core/types.js" */
import { Server } from "../core/server.js";
import { Session } from "../core/session.js";
import { loadSettings, loopback, saveSettings } from "../core/settings.js";
import { button, byId, element, fill } from "../view/dom.js";
import { Overlay } from "../view/overlay.js";
import { ScorerPanel } from "../view/scorer.js";
import { loadStyles } from "../view/styles.js";
import { download, originsFor } from "./download.js";
import { render } from "./rendering.js";

const inExtension = location.protocol !== "http:";
const settings = inExtension
  ? await loadSettings()
  : { port: Number(location.port), level: /** @type {Level} */ (Number(localStorage.level) || 1) };
const server = new Server(inExtension ? loopback(settings.port) : location.origin);
const styles = await loadStyles();
const picker = /** @type {HTMLInputElement} */ (byId("file"));
const pasted = /** @type {HTMLTextAreaElement} */ (byId("text"));
let current = new AbortController();

/** @param {Level} level */
function saveLevel(level) {
  settings.level = level;
  if (inExtension) saveSettings({ level });
  else localStorage.level = level;
}

/**
 * @param {string} title Empty for the form.
 * @param {(Node | string | false)[]} fault
 */
function showView(title, ...fault) {
  current.abort();
  current = new AbortController();
  document.title = title || "Tellmark";
  byId("title").textContent = title;
  byId("start").hidden = !!title;
  byId("another").hidden = !title;
  fill(byId("fault"), ...fault).hidden = !fault.length;
  fill(byId("sheet"), title && element("p", { class: "waiting" }, "Reading…"));
  return current.signal;
}

/**
 * @param {Blob} file
 * @param {string} name
 * @param {string} [ending] Tells kinds of text apart; a PDF or Word file shows what it is.
 */
async function open(file, name, ending = /\.(\w{1,8})$/.exec(name)?.[1] ?? "") {
  const signal = showView(name);
  const session = new Session(server, settings.level, signal);
  const overlay = new Overlay(session, { styles, saveLevel, port: () => settings.port }, signal);
  try {
    const text = await session.connection.attempt(() => server.read(file, ending));
    if (signal.aborted) return;
    /** @type {(page: number, width: number) => Promise<Blob>} */
    const drawPage = (page, width) =>
      session.connection.attempt(() => server.drawPage(file, page, width));
    const paragraphs = render(byId("sheet"), text, drawPage, signal);
    session.show({ posts: [{ name, paragraphs }], leftOut: {} });
    overlay.focus();
  } catch (error) {
    if (!signal.aborted) showView("", `${name}: ${/** @type {Error} */ (error).message}`);
  }
}

/**
 * @param {string} address
 * @param {string} title
 */
async function openAddress(address, title) {
  showView(title || "Document");
  try {
    await open(await download(address), title || "Document", "");
  } catch (error) {
    const origins = address.startsWith("http") ? originsFor(address) : null;
    const mayAsk =
      origins && !(await chrome.permissions.contains({ origins })) && error instanceof TypeError;
    const allow = async () => {
      if (origins && (await chrome.permissions.request({ origins }))) openAddress(address, title);
    };
    const cause =
      error instanceof TypeError
        ? "The browser did not let Tellmark fetch that document."
        : /** @type {Error} */ (error).message;
    showView(
      "",
      element("p", {}, `${cause} You can choose the file below instead.`),
      !!mayAsk && button(`Allow fetching from ${new URL(address).hostname}`, allow),
    );
  }
}

byId("paste").addEventListener("submit", (event) => {
  event.preventDefault();
  open(new Blob([pasted.value]), "Pasted text");
});
picker.addEventListener("change", () => {
  const file = picker.files?.[0];
  if (file) open(file, file.name);
  picker.value = "";
});
byId("another").addEventListener("click", () => showView(""));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const files = event.dataTransfer?.files;
  if (!files?.[0]) return;
  event.preventDefault();
  if (files.length > 1)
    showView("", "Drop one file at a time. For many, run: tellmark scan FOLDER");
  else open(files[0], files[0].name);
});

if (!inExtension) new ScorerPanel(byId("scorer"), async () => server);

const asked = new URLSearchParams(inExtension ? location.hash.slice(1) : "");
if (asked.get("url")) openAddress(asked.get("url") ?? "", asked.get("title") ?? "");
else if (asked.has("url"))
  showView("", "The browser does not let extensions read that page. You can paste its text here.");
