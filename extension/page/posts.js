// Splitting one author's text only costs some context, whereas joining two authors' could put
// one's flag on the other. So every doubt here is settled by splitting.

const POST = `article, aside, [role=article], [role=comment], [role=complementary], [itemtype*=Comment],
  [itemtype*=Review], [itemtype*=Answer], [itemtype*=Posting], [data-comment-id], [data-post-id]`;
const POST_NAME =
  /(?:^|[\s_-])(?:comment|review|reply|post|answer|message|response|note|comtr)(?:[_-]?(?:item|container|wrapper|block|box|body|content|text|\d+))?(?=\s|$)/i;
const BYLINE = `time, [rel=author], [itemprop=author], [class*=author i], [class*=byline i],
  [class*=avatar i], [class*=username i], [class*=signature i], a[href*="/user"], a[href*="/profile"]`;
const NAME = `[itemprop=author], [rel=author], [class*=author i], [class*=username i], [class*=signature i],
  h1, h2, h3, h4`;
/** How a new voice is announced on a page with no markup for it. */
const NEW_VOICE =
  /^(?:(?:official |meta-?)?review(?:er)?|referee)\s*(?:#?\s?\d|by\b|of submission|[a-z]\b|\w{4}$)|^meta-?review\b|^(?:author'?s?'? (?:response|reply)|rebuttal)\b|^(?:posted|comment) by\b|^.{2,50} (?:wrote|says|said|replied|commented)\s?(?::|\.\.\.|…)$/i;
const ANNOUNCEMENT_CHARACTERS = 90;
const NAME_CHARACTERS = 60;

/**
 * Whether an element holds one author's contribution among others.
 * @param {Element} element
 */
export function isPost(element) {
  if (element.matches(POST)) return true;
  if (element.localName === "p" || element.localName === "body") return false;
  if (
    POST_NAME.test(
      `${element.getAttribute("class") ?? ""} ${element.id}`.replace(/([a-z])([A-Z])/g, "$1-$2"),
    )
  )
    return true;
  const hasTwin = [element.previousElementSibling, element.nextElementSibling].some(
    (other) =>
      other?.localName === element.localName &&
      other.classList[0] === element.classList[0] &&
      hasByline(other),
  );
  return hasTwin && hasByline(element);
}

/** @param {string} text A short line of its own. */
export function announcesVoice(text) {
  return text.length < ANNOUNCEMENT_CHARACTERS && NEW_VOICE.test(text);
}

/**
 * @param {Element | null} element
 * @param {string} opening The post's first words.
 */
export function nameOf(element, opening) {
  const own = [...(element?.querySelectorAll(NAME) ?? [])]
    .slice(0, 5)
    .map((each) => each.textContent?.trim());
  return (own.find(Boolean) || opening).replace(/\s+/g, " ").trim().slice(0, NAME_CHARACTERS);
}

/** @param {Element} element */
function hasByline(element) {
  return element.childElementCount > 0 && element.querySelector(BYLINE) !== null;
}
