// Runs on the sites that the user has chosen to check always. Such a script cannot be a module.
import(chrome.runtime.getURL("page/main.js")).then(({ run }) => run("start"));
