import random

import pytest

from harness.texts import AI
from tellmark_export.data.sampling import cut_passages, spaced_words

# Model-written.
CHINESE = "港口委员会周一开会,同意在冬天之前疏通航道。几位渔民抱怨说,他们的船在退潮时搁浅了。"


@pytest.mark.parametrize("prose", [" ".join(AI), CHINESE * 12], ids=["English", "Chinese"])
def test_passages_are_whole_sentences_of_the_length_asked(prose):
    passages = cut_passages(prose, (50, 160), random.Random(0))
    assert len(passages) > 1
    for passage in passages:
        assert passage in prose and passage[-1] in ".。"
        assert 50 <= len(spaced_words(passage)) <= 160
