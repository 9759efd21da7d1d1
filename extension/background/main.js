// Holds no state, since browsers stop it whenever it is idle.
import { loadSettings, watchSettings } from "../core/settings.js";
import { answer } from "./requests.js";
import { addSite, forgetRevokedSites, registerSites } from "./sites.js";
import { inEveryFrame, openPage, toggle } from "./tabs.js";

chrome.action.onClicked.addListener(toggle);

chrome.commands.onCommand.addListener((command, tab) => {
  if (command === "selection" || command === "next" || command === "previous") {
    inEveryFrame(tab?.id, command);
  }
});

chrome.contextMenus.onClicked.addListener(({ menuItemId }, tab) => {
  if (menuItemId === "selection") inEveryFrame(tab?.id, "selection");
  else if (menuItemId === "reader") openPage("reader.html", tab);
  else if (tab?.url?.startsWith("http")) {
    addSite(tab.url).then((added) => inEveryFrame(added ? tab.id : undefined, "start"));
  }
});

chrome.runtime.onMessage.addListener(({ name, parameters }, sender, reply) => {
  answer(name, parameters, sender).then(
    (value) => reply({ value }),
    ({ code = "internal", message }) => reply({ error: { code, message } }),
  );
  return true;
});

chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  await chrome.contextMenus.removeAll();
  const { create } = chrome.contextMenus;
  create({
    id: "selection",
    title: "Check selection with Tellmark",
    contexts: ["selection", "editable"],
  });
  create({ id: "always", title: "Always check this site", contexts: ["action"] });
  create({ id: "reader", title: "Check a file or pasted text", contexts: ["action"] });
  await registerSites(await loadSettings());
  if (reason === "install") openPage("welcome.html");
});

chrome.permissions.onRemoved.addListener(forgetRevokedSites);
watchSettings(registerSites);
