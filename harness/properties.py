"""What must hold for any text. The quick tests and the fuzzing both check these."""

from tellmark.text.normalise import normalise
from tellmark.text.split import split_paragraphs


def check_normalised(source: str) -> None:
    """The result is one trimmed line, and every character points into the source, in order."""
    mapped = normalise(source).mapped
    assert mapped.text == " ".join(mapped.text.split())
    assert len(mapped.starts) == len(mapped.ends) == len(mapped.text)
    assert list(mapped.starts) == sorted(mapped.starts)
    for at in range(len(mapped.text)):
        start, end = mapped.source_span(at, at + 1)
        assert 0 <= start < end <= len(source)


def check_split(text: str) -> None:
    """Spans are ordered and trimmed, and lose no word."""
    text = text.replace("\ufeff", "")
    spans = split_paragraphs(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    parts = [text[start:end] for start, end in spans]
    assert all(part == part.strip() != "" for part in parts)
    assert " ".join(parts).split() == text.split()
