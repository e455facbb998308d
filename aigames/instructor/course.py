"""Where the course's notebooks are."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]


def student_editions() -> list[Path]:
    """The student edition of every lab, from the wheel or from the checkout."""
    for folder in (PACKAGE / "labs", PACKAGE.parent / "notebooks"):
        if labs := sorted(folder.glob("[0-9][0-9]_*.ipynb")):
            return labs
    raise FileNotFoundError("this copy of aigames has no labs: install it again")


def student_edition(lab: str) -> bytes:
    """The notebook of a lab such as "01", as it is handed out."""
    for path in student_editions():
        if path.name.startswith(lab):
            return path.read_bytes()
    return b'{"cells": []}'  # a new lab's sheet may come before its notebook is built


def checkout() -> Path | None:
    """The course's repository: the one that we are in, or else the one we were installed from."""
    folders = (Path.cwd(), *Path.cwd().parents, PACKAGE.parent)
    marks = ("notebooks/source", "aigames", "pyproject.toml")
    return next((f for f in folders if all((f / mark).exists() for mark in marks)), None)
