import pytest

from tellmark import TellmarkError
from tellmark.files.tables import read_rows

TEXTS = ["Café, “open”;\nlate", "Two"]
CLEAN = 'id,text\n1,"Café, “open”;\nlate"\n2,Two\n'


def texts(path, content, encoding="utf-8"):
    path.write_bytes(content.encode(encoding))
    return [row.fault or row.text.replace("\r", "") for row in read_rows(path, "text")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        'id;text\n1;"Café, “open”;\nlate"\n2;Two\n',
        CLEAN.replace("text", " Text "),
        f"Essays of week 3,\n\n{CLEAN}",
        CLEAN.replace("2,Two", ",\n\n2,Two\n,"),
    ],
    ids="clean crlf semicolons header-case title empty-rows".split(),
)
def test_csv_as_people_save_it(tmp_path, content, encoding):
    assert texts(tmp_path / "a.csv", content, encoding) == TEXTS


def test_a_bad_row_is_reported_and_the_rest_go_on(tmp_path):
    found = texts(tmp_path / "a.jsonl", '{"Text": "a"}\n\n[1]\n{"text": 2}\n{"text": "b"}')
    assert found == ["a", "it is not a JSON object", 'it has no "text" string', "b"]
    assert "more cells" in texts(tmp_path / "a.csv", "id,text\n1,a, b\n")[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("id,essay\n1,a", "--column"), ("text,Text\na,b", "Two columns"), ('text\n"a\nb', "quotes")],
)
def test_an_ambiguous_table_names_the_cause(tmp_path, content, cause):
    with pytest.raises(TellmarkError, match=cause):
        texts(tmp_path / "a.csv", content)
