"""The look of a Word report, held in named styles so that a reader can change it all at once."""

from __future__ import annotations

from typing import Any

from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

PARAGRAPH_STYLES = {
    "body": "Normal",
    "note": "Note",
    "warning": "Warning",
    "bullet": "List Bullet",
    "reference": "Reference",
}
_INK, _MUTED, _GREEN, _AMBER = "1D2329", "5B6570", "1F5C45", "8A4F00"
#: Size, colour, bold, and the space before and after, in points.
_LOOKS = {
    "Normal": (10, _INK, False, 0, 6),
    "Title": (22, _GREEN, True, 0, 3),
    "Subtitle": (10, _MUTED, False, 0, 10),
    "Heading 1": (14, _GREEN, True, 16, 6),
    "Heading 2": (11, _INK, True, 12, 4),
    "List Bullet": (10, _INK, False, 0, 3),
    "Note": (8.5, _MUTED, False, 0, 6),
    "Warning": (10, _AMBER, False, 0, 6),
    "Reference": (9, _INK, False, 0, 3),
    "Caption": (8.5, _INK, False, 4, 6),
    "Figure": (10, _INK, False, 6, 0),
    "Footer": (8, _MUTED, False, 0, 0),
    "Table Text": (8.5, _INK, None, 0, 0),
    "Table Number": (8.5, _INK, None, 0, 0),
    "Table Label": (8.5, _INK, True, 0, 0),
    "Table Open": (8.5, _AMBER, False, 0, 0),
    "After Table": (4, _INK, False, 0, 3),
}
_TABLE_STYLE = f"""
<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="ReportTable">
  <w:name w:val="Report Table"/>
  <w:basedOn w:val="TableNormal"/>
  <w:tblPr>
    <w:tblBorders>
      <w:top w:val="single" w:sz="6" w:color="{_GREEN}"/>
      <w:bottom w:val="single" w:sz="6" w:color="{_GREEN}"/>
      <w:insideH w:val="single" w:sz="2" w:color="C9D1D6"/>
    </w:tblBorders>
    <w:tblCellMar>
      <w:top w:w="45" w:type="dxa"/><w:left w:w="113" w:type="dxa"/>
      <w:bottom w:w="45" w:type="dxa"/><w:right w:w="113" w:type="dxa"/>
    </w:tblCellMar>
  </w:tblPr>
  <w:tblStylePr w:type="firstRow">
    <w:rPr><w:b/></w:rPr>
    <w:tcPr><w:shd w:val="clear" w:color="auto" w:fill="EEF4F1"/><w:vAlign w:val="bottom"/></w:tcPr>
  </w:tblStylePr>
</w:style>"""


def add_styles(file: Any, compact: bool) -> None:
    """Restyle python-docx's blank document."""
    styles = file.styles
    for name, (size, colour, bold, before, after) in _LOOKS.items():
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        # The blank document's theme fonts, borders and letter spacing would outrank what is set here.
        for element in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
            element.getparent().remove(element)
        font, spacing = style.font, style.paragraph_format
        font.name, font.bold, font.color.rgb = "Arial", bold, RGBColor.from_string(colour)
        font.size = Pt(round(size * 0.8) if compact and size > 10 else min(size, 9) if compact else size)
        spacing.space_before, spacing.space_after = (
            Pt(gap * (0.5 if compact else 1)) for gap in (before, after)
        )
        spacing.line_spacing = 1.1 if size == 10 and name != "Figure" else 1.0
    styles["Table Number"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    styles["Table Open"].font.italic = True
    styles["Caption"].paragraph_format.keep_together = True
    styles["Figure"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    styles["Figure"].paragraph_format.keep_with_next = True
    hanging = styles["Reference"].paragraph_format
    hanging.left_indent, hanging.first_line_indent = Mm(6), Mm(-6)
    styles.element.append(parse_xml(_TABLE_STYLE))
    for language in styles.element.xpath("w:docDefaults//w:lang"):
        language.set(qn("w:val"), "en-GB")
    # Without this, Word opens the file in compatibility mode.
    for mode in file.settings.element.xpath("w:compat/w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")
