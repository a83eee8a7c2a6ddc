"""nbconvert's settings for handouts: `jupyter nbconvert --config THIS_FILE --to pdf key.ipynb`."""

from pathlib import Path

from traitlets.config import get_config

c = get_config()

c.LatexExporter.template_file = str(Path(__file__).resolve().with_name("handout.tex.j2"))
c.HighlightMagicsPreprocessor.languages = {"%%c": "c", "%%asm": "gas", "%%cs107": "text"}
