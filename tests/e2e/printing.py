"""Prints a page, and reads the paper as a phone's camera would."""

from dataclasses import dataclass

import pypdfium2
import pytest
import zxingcpp

A4_POINTS = (595, 842)


@dataclass
class Sheet:
    codes: list[str]
    text: str


def printed(page) -> list[Sheet]:
    sheets = []
    with pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True)) as document:
        for sheet in document:
            assert sheet.get_size() == pytest.approx(A4_POINTS, abs=1.5)
            codes = zxingcpp.read_barcodes(sheet.render(scale=2).to_pil())
            text = " ".join(sheet.get_textpage().get_text_bounded().split())
            sheets.append(Sheet([code.text for code in codes], text))
    return sheets
