"""Put the lessons in a student's folder, and open JupyterLab on them."""

from regulab.classroom.lab.lessons import FIRST_LESSON, copy_lessons, lessons_folder
from regulab.classroom.lab.server import serve

__all__ = ["FIRST_LESSON", "copy_lessons", "lessons_folder", "serve"]
