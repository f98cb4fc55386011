"""The lessons' coding exercises. Each `lesson_*` module here is found by its name."""

from regulab.classroom.exercises.checking import all_exercises, check, yours_or_ours
from regulab.classroom.exercises.exercise import Exercise
from regulab.classroom.exercises.feedback import Feedback

__all__ = ["Exercise", "Feedback", "all_exercises", "check", "yours_or_ours"]
