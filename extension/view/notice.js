/** @import {ServerError} from "../core/server.js" */
import { troubleInWords } from "../core/wording.js";
import { element, fill } from "./dom.js";

/**
 * Says what is wrong with the server and how to mend it, or hides if nothing is.
 * @param {HTMLElement} notice
 * @param {ServerError | null} trouble
 * @param {number} port
 */
export function showTrouble(notice, trouble, port) {
  notice.hidden = !trouble;
  const key = trouble ? `${trouble.code} ${port}` : "";
  // Redrawing would undo a selection of the command.
  if (notice.dataset.trouble === key) return;
  notice.dataset.trouble = key;
  if (!trouble) return;
  const { title, advice, command } = troubleInWords(trouble, port);
  fill(
    notice,
    element("b", {}, title),
    element("p", {}, advice),
    command && element("code", {}, command),
  );
}
