/** @import {Level} from "../core/types.js" */
import { POLICIES } from "../core/wording.js";
import { element } from "./dom.js";

/** @param {(level: Level) => void} onChange */
export function policySelect(onChange) {
  const options = Object.entries(POLICIES).map(([value, name]) =>
    element("option", { value }, name),
  );
  const select = element("select", { id: "policy" }, ...options);
  select.addEventListener("change", () => onChange(/** @type {Level} */ (Number(select.value))));
  return select;
}
