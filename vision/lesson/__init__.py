"""Learning an owner's own tiles from a few layouts."""

from vision.lesson.model import Lesson

__all__ = ["Lesson"]
