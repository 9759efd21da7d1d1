/** @import {Session} from "./session.js" */
import { resultOf } from "./session.js";
import {
  CAUTION,
  chance,
  counted,
  oneIn,
  POLICIES,
  percent,
  reasonInWords,
  VERDICTS,
} from "./wording.js";

// Labels and bylines are not text that a reader expects to have been judged.
const NOTICEABLE_WORDS = 11;
const EXCERPT_CHARACTERS = 70;

/**
 * Counts what the server has said so far.
 * @param {Session} session
 */
export function tally(session) {
  /** @type {Map<string, number>} */
  const skipped = new Map();
  const count = (/** @type {string} */ reason, times = 1) => {
    if (times) skipped.set(reason, (skipped.get(reason) ?? 0) + times);
  };
  const words = { all: 0, judged: 0, flagged: 0 };
  const paragraphs = { answered: 0, ai: 0, uncertain: 0, human: 0, skipped: 0 };
  for (const entry of session.entries) {
    const result = resultOf(entry);
    if (!result) continue;
    const verdict = session.verdictOf(entry)?.verdict ?? "skipped";
    paragraphs.answered += 1;
    paragraphs[verdict] += 1;
    words.all += result.words;
    words.judged += result.reason ? 0 : result.words;
    words.flagged += verdict === "ai" ? result.words : 0;
    if (session.excluded.has(entry.paragraph.text)) count(reasonInWords("excluded"));
    else if (result.reason && result.words >= NOTICEABLE_WORDS) {
      count(reasonInWords(result.reason, result.language));
    }
  }
  for (const [reason, times] of Object.entries(session.found?.leftOut ?? {})) {
    count(reasonInWords(reason), times);
  }
  return {
    paragraphs,
    aiShare: words.flagged / (words.judged || 1),
    judgedShare: words.judged / (words.all || 1),
    skipped: [...skipped].map(([reason, times]) => `${times} ${reason}`).join(", "),
    posts: session.hearings.flatMap((hearing) => {
      const whole = hearing.progress.whole;
      const found = whole?.levels[session.level];
      if (!whole || found?.probability == null) return [];
      // A low probability beside "Uncertain" would puzzle, when the cause is what was skipped.
      const unread = found.verdict === "uncertain" && whole.judged_share < 0.5;
      const label = unread ? "Mostly not judged" : VERDICTS[found.verdict];
      return [{ hearing, whole, label, ...found }];
    }),
  };
}

/**
 * A note for a chair.
 * @param {Session} session
 * @param {string} title
 */
export function summaryMarkdown(session, title) {
  const { posts, paragraphs, skipped } = tally(session);
  const status = session.connection.status;
  const rate = status?.rates?.[session.level].paragraph.human?.ai;
  const lines = [`## Tellmark: ${asText(title)}`, ""];
  if (!session.isDone) {
    lines.push(
      `Unfinished: ${paragraphs.answered} of ${session.entries.length} paragraphs read.`,
      "",
    );
  }
  for (const { hearing, whole, label, probability, ai_share } of posts) {
    lines.push(
      `- **${label}** (${asText(chance(probability))}): ${asText(hearing.name)}. ` +
        `${percent(whole.judged_share)} of ${counted(whole.words, "word")} judged, ` +
        `${percent(ai_share)} of those flagged.`,
    );
    for (const entry of hearing.entries) {
      const own = session.verdictOf(entry);
      if (own?.verdict !== "ai") continue;
      const excerpt = entry.paragraph.text.replace(/\s+/g, " ").slice(0, EXCERPT_CHARACTERS);
      lines.push(`  - "${asText(excerpt.trim())}…" (${asText(chance(own.probability))})`);
    }
  }
  lines.push(
    "",
    ...(skipped ? [`Not judged: ${skipped}.`] : []),
    `Policy: ${POLICIES[session.level]}. Classifier: ${status?.classifier}. ` +
      `Date: ${new Date().toLocaleDateString("en-CA")}.`,
    `${CAUTION}${rate === undefined ? "" : ` Of human paragraphs, ${oneIn(rate)} gets flagged.`}`,
  );
  return `${lines.join("\n")}\n`;
}

/** @param {string} text A page's words, which must not become links or markup. */
function asText(text) {
  return text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>|~#!&$@]/g, "\\$&");
}
