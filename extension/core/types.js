/**
 * The shapes that the server sends, as `/openapi.json` defines them.
 *
 * @typedef {1 | 2 | 3} Level
 * @typedef {"ai" | "uncertain" | "human" | "skipped"} Verdict
 * @typedef {{verdict: Verdict, probability: number | null}} AtLevel
 * @typedef {{start: number, end: number, surprisal: number}} Token
 * @typedef {{group: string, label: string, shift: number}} Influence
 * @typedef {{tokens: Token[], influences: Influence[]}} Explanation
 * @typedef {{restatement: string | null, expression: number, content: number,
 *   probabilities: Record<Level, number> | null, error?: {message: string}}} Deep
 * @typedef {{rewriter: string, remote: boolean, auroc: Record<Level, number>,
 *   points: {type: string, expression: number, content: number}[]}} DeepStatus
 * @typedef {{state: "idle" | "running" | "done" | "failed", model: string | null, message: string,
 *   done: number, scorers: {name: string, in_use: boolean, download: string | null}[]}} ExportState
 * @typedef {object} Result
 * @property {number} index
 * @property {number} words
 * @property {string} [reason]
 * @property {string} [language]
 * @property {Record<Level, AtLevel>} [levels]
 * @property {Record<string, number>} [types]
 * @property {number[]} [judged_with]
 * @property {string[]} [warnings]
 * @property {Explanation} [explanation]
 * @property {Deep} [deep]
 * @typedef {{verdict: Verdict | "mixed", probability: number | null, ai_share: number}} WholeAtLevel
 * @typedef {{levels: Record<Level, WholeAtLevel>, judged_share: number, words: number}} Whole
 * @typedef {Record<string, {ai: number, uncertain: number, human: number} | undefined>} Rates
 * @typedef {object} Status
 * @property {"loading" | "ready" | "failed"} state
 * @property {string} version
 * @property {string} model
 * @property {string | null} provider
 * @property {string | null} device
 * @property {number | null} tokens_per_second
 * @property {DeepStatus | null} deep
 * @property {string | null} classifier
 * @property {number | null} section
 * @property {string | null} message
 * @property {Record<Level, {paragraph: Rates, document: Rates}> | null} rates
 * @typedef {{page: number, left: number, top: number, right: number, bottom: number,
 *   start: number, end: number}} Box
 * @typedef {{start: number, end: number, reason: string | null, boxes: Box[]}} Block
 * @typedef {{kind: string, text: string, blocks: Block[], pages: [number, number][]}} FileText
 */

/**
 * What was found on a page.
 *
 * @typedef {object} Piece A stretch of one text node.
 * @property {Text} node
 * @property {string} data The node's text when it was read, by which a change is noticed.
 * @property {number} start
 * @property {number} end
 * @property {number} at Where it begins in its paragraph's text.
 * @typedef {object} Paragraph
 * @property {string} text
 * @property {Piece[]} pieces Empty for the text of a form field.
 * @property {Element} block
 * @property {string} [skip] The reason, if the page shows that it is not prose.
 * @typedef {{name: string, paragraphs: Paragraph[]}} Post One author's text.
 * @typedef {{posts: Post[], leftOut: Record<string, number>, frames?: string[],
 *   error?: string}} Found
 */

export {};
