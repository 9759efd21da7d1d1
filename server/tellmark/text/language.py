"""Names a text's language, leaning towards English when in doubt."""

import py3langid

# Frequent in any English, a learner's included, and rare in other languages.
_ENGLISH = frozenset(
    """the and that with this are have has it you they not be from which their there were would
    can but or what because if should about when people she his how these than does its""".split()
)
_SHARED = frozenset("a i in is of to for was we he on as at by my me so do an".split())
# Nats by which another language must beat English.
_MARGIN = 25.0
_SAMPLE = 2000


def identify(text: str, words: list[str]) -> str:
    """An ISO 639 code."""
    lowered = [word.lower() for word in words]
    own = sum(word in _ENGLISH for word in lowered)
    shared = sum(word in _SHARED for word in lowered)
    if own + min(shared, own) >= 0.14 * len(words):
        return "en"
    ranking: list[tuple[str, float]] = py3langid.rank(text[:_SAMPLE].lower())
    best, score = ranking[0]
    return best if score - dict(ranking)["en"] > _MARGIN else "en"
