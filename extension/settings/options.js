/** @import {Settings} from "../core/settings.js" */
import { addSite, removeSite } from "../background/sites.js";
import { inEveryFrame } from "../background/tabs.js";
import { Server } from "../core/server.js";
import {
  loadSettings,
  loopback,
  saveSettings,
  sitePattern,
  watchSettings,
} from "../core/settings.js";
import { button, byId, element, fill, setText } from "../view/dom.js";
import { policySelect } from "../view/policy.js";
import { ScorerPanel } from "../view/scorer.js";

const port = /** @type {HTMLInputElement} */ (byId("port"));
const site = /** @type {HTMLInputElement} */ (byId("site"));
const policy = policySelect((level) => saveSettings({ level }));
byId("rules").append(policy);

port.addEventListener("change", () => {
  if (port.reportValidity()) saveSettings({ port: port.valueAsNumber });
});

byId("add-site").addEventListener("submit", async (event) => {
  event.preventDefault();
  const typed = site.value.trim();
  const address = typed.includes("://") ? typed : `https://${typed}`;
  const isSite = /^https?:\/\/[^\s*]+$/.test(address) && URL.canParse(address);
  const added = isSite && (await addSite(address));
  const fault = isSite
    ? "The browser did not allow that site."
    : "Type a site such as openreview.net.";
  setText(byId("site-fault"), added ? "" : fault);
  if (added) site.value = "";
});

/** @param {Settings} settings */
function draw(settings) {
  port.valueAsNumber = settings.port;
  policy.value = String(settings.level);
  const items = settings.sites.map((pattern) => {
    const name = pattern.slice(0, -2);
    const remove = button("Remove", () => removeSite(pattern), { "aria-label": `Remove ${name}` });
    return element("li", { class: "row" }, element("span", { class: "grow" }, name), remove);
  });
  fill(byId("sites"), ...items);
}

/** A page's script cannot ask for permissions, so its summary sends the user here. */
function offerFrames() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const origins = asked.get("frames")?.split(" ").map(sitePattern);
  if (!origins) return;
  const allow = button("Allow", async () => {
    if (!(await chrome.permissions.request({ origins }))) return;
    await inEveryFrame(Number(asked.get("tab")), "start");
    close();
  });
  const names = origins.map((origin) => origin.slice(0, -2)).join(", ");
  const words = `The page shows text from ${names} in a frame. Tellmark can read it only with your permission, and only when you ask.`;
  fill(byId("frames"), element("p", {}, words), allow).hidden = false;
}

loadSettings().then(draw);
watchSettings(draw);
offerFrames();
new ScorerPanel(byId("scorer"), async () => new Server(loopback((await loadSettings()).port)));
