"""Text that remembers where each of its characters came from."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import regex

from tellmark.arrays import Integers

Replacement = str | Callable[[regex.Match[str]], str]


@dataclass(frozen=True)
class Mapped:
    text: str
    starts: Integers
    ends: Integers
    """`text[i]` stands for `source[starts[i]:ends[i]]`."""

    @classmethod
    def of(cls, source: str) -> "Mapped":
        positions = np.arange(len(source) + 1)
        return cls(source, positions[:-1], positions[1:])

    def sub(self, pattern: regex.Pattern[str], replacement: Replacement) -> "Mapped":
        """Like `pattern.sub`, with a string replacement taken literally."""
        edits = []
        for match in pattern.finditer(self.text):
            new = replacement if isinstance(replacement, str) else replacement(match)
            if new != match[0]:
                edits.append((match.start(), match.end(), new))
        if not edits:
            return self

        pieces: list[str] = []
        first: list[int] = []
        last: list[int] = []
        done = 0
        for start, end, new in [*edits, (len(self.text), len(self.text), "")]:
            pieces += [self.text[done:start], new]
            kept = range(done, end if len(new) == end - start else start)
            first += kept
            last += kept
            if len(new) != end - start:
                # An insertion borrows the place of the character before it.
                first += [max(0, min(start, end - 1))] * len(new)
                last += [max(0, end - 1)] * len(new)
            done = end
        return Mapped("".join(pieces), self.starts[first], self.ends[last])

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        """Where the non-empty `text[start:end]` lies in the source."""
        return int(self.starts[start]), int(self.ends[end - 1])
