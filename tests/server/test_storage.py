import pytest

from tellmark.storage import replacing


def test_an_interrupted_write_leaves_the_old_folder_and_the_next_starts_clean(tmp_path):
    target = tmp_path / "bundle"
    with replacing(target) as draft:
        (draft / "first").touch()
    with pytest.raises(KeyboardInterrupt), replacing(target) as draft:
        (draft / "half").touch()
        raise KeyboardInterrupt
    assert [path.name for path in target.iterdir()] == ["first"]
    with replacing(target) as draft:
        (draft / "second").touch()
    assert [path.name for path in target.iterdir()] == ["second"]
