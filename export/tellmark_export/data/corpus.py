"""Removes what the public corpus's classes differ in that says nothing about authorship."""

import regex

# "Here is the polished review:" is a chat model talking, and nobody submits it.
_PREAMBLE = regex.compile(
    r"(?i)\A\W{0,5}(?:(?:sure|certainly|okay|ok|of course|absolutely)\b[^\n.!:]{0,20}[,.!] ?)?"
    r"(?:here(?: is| are|['’]s)|below is)\b[^\n:]{0,250}:"
)
# Where a line break lost its backslash, only human texts have an "n".
_LOST_LINE_BREAK = regex.compile(r"(?<=[.!?:)] {0,2})n{1,2}(?=[\p{Lu}\d(*-])")
# These essays were generated to a fixed length, and many decay into gibberish.
_OUTFOX_WORDS = regex.compile(r"(?:\s*\S+){1,260}")


def without_traps(text: str, label: str, source: str) -> str:
    if source == "detectrl":
        text = _LOST_LINE_BREAK.sub(" ", text)
    if label == "human":
        return text
    if source == "outfox" and (opening := _OUTFOX_WORDS.match(text)):
        text = opening[0]
    return _PREAMBLE.sub("", text)
