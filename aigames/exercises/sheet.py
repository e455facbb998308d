"""A lab's list of exercises."""

import pkgutil
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from aigames.exercises.feedback import Unattempted, Wrong
from aigames.exercises.trial import Trial

Check = Callable[[Trial], str]  # raises Wrong, or says what the answer got right
Kind = Literal["code", "value", "written"]
PLACEHOLDER = "Write your answer here."
FEWEST_WORDS = 15


@dataclass(frozen=True)
class Exercise:
    """A name that the student must define, and how to judge it."""

    name: str
    check: Check
    hints: Sequence[str]
    points: int = 1
    kind: Kind = "code"
    library: Any = None  # stands in while the exercise is unsolved; no answer may run it
    forbid: Sequence[Any] = ()  # other functions and classes that would do the student's work
    question: str = ""  # for a written answer


@dataclass
class Sheet:
    """The exercises of one lab, in order."""

    number: str
    title: str
    exercises: dict[str, Exercise] = field(default_factory=dict)

    def exercise(self, name: str, hints: Sequence[str], **options: Any) -> Callable[[Check], Check]:
        """A decorator that adds an exercise with that check. The options are `Exercise`'s."""

        def add(check: Check) -> Check:
            self.exercises[name] = Exercise(name, check, hints, **options)
            return check

        return add

    def written(self, name: str, question: str, hints: Sequence[str], points: int = 2) -> None:
        """Add a question that a person marks."""
        self.exercise(name, hints, points=points, kind="written", question=question)(_check_written)


def lab_numbers() -> list[str]:
    """The numbers of all the labs, in order."""
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    return sorted(m.name[3:] for m in modules if re.fullmatch(r"lab\d\d", m.name))


def load_sheet(number: str) -> Sheet:
    """The sheet of a lab such as "01"."""
    if number not in lab_numbers():
        raise ValueError(f"there is no lab {number!r}: the labs are {', '.join(lab_numbers())}")
    return import_module(f"aigames.exercises.lab{number}").sheet


def long_enough(text: str) -> bool:
    """Whether text could be a written answer. Some scripts have no spaces, so letters count too."""
    return len(text.split()) >= FEWEST_WORDS or len(text.encode()) >= 7 * FEWEST_WORDS


def _check_written(trial: Trial) -> str:
    if not isinstance(trial.answer, str):
        raise Wrong(f'`{trial.name}` should be text between triple quotes: `"""like this"""`.')
    words = trial.answer.replace(PLACEHOLDER, "").strip()
    if not words:
        raise Unattempted("Write your answer between the triple quotes, and run that cell.")
    if not long_enough(words):
        raise Wrong(f"Say a little more: at least {FEWEST_WORDS} words, with your reason.")
    return "There is an answer here. No check can tell whether it is right: a person marks it."
