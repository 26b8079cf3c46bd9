"""A feedback page as a notebook, for a site that names it after the student's own file."""

import json
import re

from lxml import html

NOTICE = (
    "**This is your feedback, and not your notebook.** The learning site gave it the same name, "
    "so do not save it over your work. There is nothing here to run."
)
CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
"""The characters that lxml refuses."""
# JupyterLab drops a style sheet from a notebook that it has not run, and keeps these. By XPath.
STYLES = {
    "*[@class='headline']": "font-size:1.4em;font-weight:bold",
    "*[starts-with(@class, 'box')]": "border-left:5px solid #1f77b4;padding:8px 12px;margin:8px 0",
    "div[@class='written' or @class='source']": (
        "border-left:5px solid #aaaaaa;padding:4px 12px;margin:8px 0"
    ),
    "table": "margin-left:0;font-size:1em",
    "tr/*[not(@class='number')]": "text-align:left",
}


def as_notebook(page: bytes) -> bytes:
    """The page is one cell's saved output, which Jupyter, Colab and VS Code all show."""
    parser = html.HTMLParser(huge_tree=True)  # Or a large picture would end it.
    body = html.document_fromstring(CONTROL.sub(" ", page.decode()), parser=parser).find(".//main")
    for path, style in STYLES.items():
        for element in body.xpath(f".//{path}"):
            element.set("style", style)
    for formula in body.xpath(".//math[@alttext]"):  # JupyterLab typesets TeX, and drops MathML.
        mark = "$$" if formula.get("display") == "block" else "$"
        formula[:], formula.text = [], f"{mark}{formula.get('alttext')}{mark}"
        formula.drop_tag()
    body.tag = "div"
    shown = html.tostring(body, encoding="unicode", with_tail=False)
    data = {"text/html": shown, "text/plain": body.text_content().strip()}
    cells = [
        {"cell_type": "markdown", "id": "notice", "metadata": {}, "source": NOTICE},
        {
            "cell_type": "code",
            "id": "feedback",
            "metadata": {"editable": False, "jupyter": {"source_hidden": True}},
            "source": "# Your feedback is below. Running this cell would clear it.",
            "execution_count": None,
            "outputs": [{"output_type": "display_data", "data": data, "metadata": {}}],
        },
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"cells": cells, "metadata": {"kernelspec": kernel}}
    return json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 5}, indent=1).encode()
