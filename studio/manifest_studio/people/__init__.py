"""Tells who is acting, and what they may do."""

from manifest_studio.people.person import REPOSITORY, STUDIO, NotAllowed, Person, Role

__all__ = ["REPOSITORY", "STUDIO", "NotAllowed", "Person", "Role"]
