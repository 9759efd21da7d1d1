/**
 * What an element is to a reader of prose.
 * @typedef {"ignore" | "formula" | "break" | "frame" | "inline" | "block" | "aside" | "heading"
 *   | "quotation" | "code" | "references"} Role
 */

const NEVER = new Set(
  "script style noscript template head svg canvas video audio object embed img input textarea select button nav menu label legend rt del tellmark-overlay".split(
    " ",
  ),
);
const FURNITURE = `[role=navigation], [role=menu], [role=menubar], [role=search], [role=toolbar],
  [role=contentinfo], [role=tooltip], [role=doc-noteref], footer:not(article *, main *), .navbox,
  .mw-editsection, .MathJax_Preview, .katex-mathml, mjx-assistive-mml`;
const EDITOR = `[contenteditable]:not([contenteditable=false]), [role=textbox]`;
const FORMULA = `math, mjx-container, .katex, .katex-display, .MathJax, .MathJax_Display, .MathJax_SVG,
  .MathJax_CHTML, .mwe-math-element, .math, :not(pre, pre *) > :is(code, kbd, samp)`;
const CODE = `pre:has(code), pre:is([class*=lang], [class*=highlight], [class*=code], .prettyprint),
  .highlight > pre, .CodeMirror, .cm-editor, .monaco-editor, .blob-code`;
const REFERENCES = `[role=doc-bibliography], [role=doc-endnotes], ol.references, .reflist, .refbegin,
  .ltx_bibliography, .csl-bib-body`;
// Some forums wrap every post's own words in a blockquote.
const QUOTATION = `blockquote:not([class*=content i], [class*=message i]), div.quote, aside.quote,
  .bbcode_quote, .gmail_quote, .pullquote`;
const HEADING = `h1, h2, h3, h4, h5, h6, [role=heading], summary, th, caption,
  :is(strong, b, span):is([class*=content-field], [class*=field-label], [class*=field-name])`;
const CITATION = /^\s*(\[[^\]]{1,30}\]|[\d,*†–\s-]{1,12})\s*$/;
const ANY = [FURNITURE, EDITOR, FORMULA, CODE, REFERENCES, QUOTATION, HEADING].join();

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {boolean} asked The user selected this, so an editor's text is wanted too.
 * @returns {Role}
 */
export function roleOf(element, style, asked) {
  const { localName } = element;
  if (NEVER.has(localName) || isHidden(element, style)) return "ignore";
  if (localName === "br") return "break";
  if (localName === "iframe" || localName === "frame") return "frame";
  if (localName === "sup" && isCitation(element)) return "ignore";
  if (element.matches(ANY)) {
    if (element.matches(FURNITURE) || (!asked && element.matches(EDITOR))) return "ignore";
    if (element.matches(FORMULA)) return "formula";
    if (element.matches(HEADING)) return "heading";
    if (element.matches(CODE)) return "code";
    if (!asked && element.matches(REFERENCES)) return "references";
    if (!asked && element.matches(QUOTATION)) return "quotation";
  }
  if (style.float !== "none" || style.position === "absolute" || style.position === "fixed") {
    // A drop cap floats, but belongs to its word.
    return (element.textContent ?? "").trim().length <= 2 ? "inline" : "aside";
  }
  if (/^(inline|contents|ruby)$/.test(style.display)) return "inline";
  const isWord = style.display.startsWith("inline") && (element.textContent ?? "").length < 80;
  return isWord ? "inline" : "block";
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isHidden(element, style) {
  if (style.display === "contents") return false;
  if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return true;
  if (style.position !== "absolute" && style.overflowY === "visible") return false;
  // Text for screen readers, and collapsed panels, are there but a pixel high or far off.
  const { width, height, right } = element.getBoundingClientRect();
  const isRoot = element.localName === "body" || element.localName === "html";
  return (
    !isRoot && ((style.overflowY !== "visible" && Math.min(width, height) <= 1) || right < -2000)
  );
}

/** @param {Element} element */
function isCitation(element) {
  const text = element.textContent ?? "";
  return (
    text.trimStart().startsWith("[") || (CITATION.test(text) && !!element.closest("a, :has(> a)"))
  );
}
