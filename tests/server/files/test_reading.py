import io
import textwrap

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from harness.documents import p
from harness.texts import AI
from tellmark import TellmarkError
from tellmark.files.reading import read_document

TEXTS = [AI[0].replace("novel", "“naïve”"), AI[1]]
PLAIN = "\n\n".join(TEXTS)
ASIDE = AI[2]


def prose(data, name):
    document = read_document(data, name)
    kept = [block for block in document.blocks if not block.reason]
    return [" ".join(document.text[block.start : block.end].split()) for block in kept]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.txt", PLAIN),
        ("a.txt", "\n".join(TEXTS)),
        ("a.TXT", "\n\n".join(textwrap.fill(text, break_on_hyphens=False) for text in TEXTS)),
        ("a.md", f"---\ntitle: A\n---\n# Head\n\n{PLAIN}\n\n> {ASIDE}\n\n    {ASIDE}\n"),
        ("a.html", f"<nav>{ASIDE}</nav><h1>Head</h1>{p(*TEXTS)}<blockquote>{ASIDE}</blockquote>"),
        ("download", f"<!DOCTYPE html><script>a</script><div>{TEXTS[0]}<br><br>{TEXTS[1]}</div>"),
        (
            "a.tex",
            "\\documentclass{article}\n\\begin{document}\n\\section{Head}\n% A comment\n"
            f"{TEXTS[0]}\\cite{{a}}\\footnote{{A note.}}\n\n\\emph{{{TEXTS[1]}}}\n"
            f"\\begin{{quote}}{ASIDE}\\end{{quote}}\n\\end{{document}}\n",
        ),
    ],
    ids="txt one-newline wrapped md html unnamed tex".split(),
)
def test_text_files_as_people_save_them(name, source, ending, encoding):
    assert prose(source.replace("\n", ending).encode(encoding), name) == TEXTS


def test_word_is_read_with_its_changes_accepted():
    word = docx.Document()
    word.add_heading("Head")
    changed = word.add_paragraph(TEXTS[0][:20])._p
    for tag, inner, text in (("del", "delText", "gone"), ("ins", "t", TEXTS[0][20:])):
        run = f'<w:r><w:{inner} xml:space="preserve">{text}</w:{inner}></w:r>'
        changed.append(parse_xml(f"<w:{tag} {nsdecls('w')}>{run}</w:{tag}>"))
    word.add_paragraph(ASIDE, style="Quote")
    label, answer = word.add_table(1, 2).rows[0].cells
    label.text, answer.text = "Weaknesses", TEXTS[1]
    word.save(file := io.BytesIO())
    assert prose(file.getvalue(), "misnamed.txt") == TEXTS


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"%PDF-1.7 cut", "a.pdf", "damaged"),
        (b"", "a.pdf", "damaged"),
        (b"PK\x03\x04 cut", "a.docx", "damaged"),
        (b"\xd0\xcf\x11\xe0", "a.docx", "encrypted"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a.txt", "not a PDF"),
        (b"{\\rtf1 a}", "a.rtf", "not a PDF"),
    ],
)
def test_an_unreadable_file_says_why(data, name, cause):
    with pytest.raises(TellmarkError, match=cause):
        read_document(data, name)
