"""Writes the glossary from the terms that the help texts use: `python -m scripts.make_glossary`."""

from pathlib import Path

from judgecheck_core.present.glossary import TERMS

PATH = Path(__file__).parents[1] / "docs" / "glossary.md"


def glossary() -> str:
    rows = "".join(f"| {term} | {TERMS[term]} |\n" for term in sorted(TERMS, key=str.casefold))
    opening = "The dashboard shows the same explanation when you point at a column's name."
    return f"# Glossary\n\n{opening}\n\n| Term | Meaning |\n|---|---|\n{rows}"


if __name__ == "__main__":
    PATH.write_text(glossary(), encoding="utf-8")
