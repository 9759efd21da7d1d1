"""Leaves out the wording of an assignment or a form, which is not the author's."""

import hashlib

import regex

from tellmark.files.document import Document
from tellmark.text.normalise import normalise

# Authors repeat shorter phrases of a question in their own sentences.
_RUN = 8
_WORD = regex.compile(r"\w+")


class Template:
    def __init__(self, document: Document) -> None:
        self.digest = hashlib.sha256(document.text.encode()).hexdigest()
        paragraphs = [
            _words(document.text[block.start : block.end])[0] for block in document.blocks
        ]
        self._whole = {tuple(words) for words in paragraphs if words}
        words = [word for paragraph in paragraphs for word in paragraph]
        self._runs = {tuple(words[at : at + _RUN]) for at in range(len(words) - _RUN + 1)}

    def remove_from(self, document: Document) -> Document:
        """A paragraph that is all template is skipped. In any other it is blanked out, so that
        offsets hold."""
        text = list(document.text)
        blocks = []
        for block in document.blocks:
            words, spans = _words(document.text[block.start : block.end])
            shared = {
                index
                for at in range(len(words) - _RUN + 1)
                if tuple(words[at : at + _RUN]) in self._runs
                for index in range(at, at + _RUN)
            }
            if tuple(words) in self._whole or (shared and len(words) - len(shared) < 4):
                blocks.append(block.model_copy(update={"reason": "template"}))
                continue
            blocks.append(block)
            for index in shared:
                start = block.start + spans[index][0]
                end = block.start + spans[index + 1][0] if index + 1 < len(spans) else block.end
                text[start:end] = " " * (end - start)
        return document.model_copy(update={"text": "".join(text), "blocks": blocks})


def _words(source: str) -> tuple[list[str], list[tuple[int, int]]]:
    mapped = normalise(source).mapped
    matches = list(_WORD.finditer(mapped.text))
    return [match[0].lower() for match in matches], [
        mapped.source_span(*match.span()) for match in matches
    ]
