import io

import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from harness.documents import two_column_pdf
from harness.texts import AI, MANUAL
from tellmark import TellmarkError
from tellmark.files.reading import read_document


def prose(document):
    return [document.text[each.start : each.end] for each in document.blocks if not each.reason]


def test_paragraphs_cross_columns_and_pages_without_the_running_head():
    texts = [text for text in MANUAL if text.isascii()][:45]
    document = read_document(two_column_pdf(texts))
    assert len(document.pages) > 2
    assert prose(document) == texts
    assert any(len({box.page for box in block.boxes}) == 2 for block in document.blocks)
    for box in (box for block in document.blocks for box in block.boxes):
        assert 50 < box.left < box.right < 545 and box.right - box.left < 240
        assert document.text[box.start : box.end].strip()


def test_broken_words_are_mended_and_compounds_are_kept():
    lines = [
        "The committee read the long report and found the argu-",
        "ment of its second part to be a clear case of pure self-",
        "interest, which it could not accept.",
    ]
    canvas = Canvas(file := io.BytesIO())
    text = canvas.beginText(72, 700)
    text.textLines(lines)
    canvas.drawText(text)
    canvas.save()
    (paragraph,) = prose(read_document(file.getvalue()))
    assert "the argument of" in paragraph and "pure self-interest," in paragraph


def test_encrypted_and_scanned_files_say_so():
    with pytest.raises(TellmarkError, match="encrypted"):
        read_document(two_column_pdf(AI, password="secret"))
    Image.new("RGB", (600, 800), "white").save(scan := io.BytesIO(), "PDF")
    with pytest.raises(TellmarkError, match="scanned"):
        read_document(scan.getvalue())


@pytest.mark.parametrize("name", ["1903.10676.pdf", "2020.acl-main.447.pdf"])
def test_real_papers_come_out_human(shared, detector, name):
    document = read_document((shared / "documents" / name).read_bytes())
    report = detector.start_document(document).report()
    judged = [each for each in report.paragraphs if not each.reason]
    assert report.document.verdict == "human"
    assert sum(each.verdict == "ai" for each in judged) <= 0.02 * len(judged)
    assert not any("In Proceedings of" in document.text[each.start : each.end] for each in judged)
