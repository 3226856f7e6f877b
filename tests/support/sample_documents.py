"""One small method note, as each kind of file that an office keeps."""

import io

import docx
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Image, PageBreak, Paragraph, SimpleDocTemplate, Table

ROWS = [["Region", "2023", "2024"], ["North", "", "41.5"], ["South", "38.0", "39.2"]]
BODY = "Interviewers visit each household in the sample once a quarter, in every région."

HTML = f"""<html><head><meta charset="windows-1252"><title>Survey | Office</title></head><body>
<nav><a href="/">Home menu</a></nav><script>tracker()</script><main><h1>The survey</h1>
<h2>Sample</h2><p>{BODY}</p><p># of homes: 900<sup>1</sup></p>
<h2>Response</h2><table>{"".join(f"<tr><td>{'<td>'.join(row)}</tr>" for row in ROWS)}</table>
</main></body></html>""".encode("cp1252")


def word():
    document, file = docx.Document(), io.BytesIO()
    document.add_heading("The survey", 0)
    document.add_heading("Sample", 2)
    document.add_paragraph(BODY)
    document.add_paragraph("# of homes: 900").add_run("1").font.superscript = True
    document.add_heading("Response", 2)
    table = document.add_table(len(ROWS), len(ROWS[0]))
    for row, texts in zip(table.rows, ROWS, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.save(file)
    return file.getvalue()


def pdf(has_text=True, **options):
    """Its last page is a picture."""
    from PIL.Image import new

    styles, file, picture = getSampleStyleSheet(), io.BytesIO(), io.BytesIO()
    new("L", (200, 200)).save(picture, "PNG")
    text = [
        Paragraph("The survey", styles["Title"]),
        Paragraph("Sample", styles["Heading2"]),
        Paragraph(BODY.replace("sample", "sam-<br/>ple"), styles["BodyText"]),
        Paragraph("# of homes: 900<super>1</super>", styles["BodyText"]),
        Paragraph("Response", styles["Heading2"]),
        Table(ROWS, style=[("GRID", (0, 0), (-1, -1), 0.5, "black")]),
        PageBreak(),
    ]
    SimpleDocTemplate(file, **options).build([*text * has_text, Image(picture)])
    return file.getvalue()
