"""Working out which moves explain what the camera sees."""

from referee.following.follower import Follower
from referee.following.interface import Choices

__all__ = ["Choices", "Follower"]
