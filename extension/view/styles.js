/** The overlay's style sheets as text, for an extension page or the background to load. */
export async function loadStyles() {
  const load = async (/** @type {string} */ name) =>
    (await fetch(new URL(`../styles/${name}.css`, import.meta.url))).text();
  const [theme, overlay, tints] = await Promise.all([
    load("theme"),
    load("overlay"),
    load("tints"),
  ]);
  return { overlay: theme + overlay, tints };
}
