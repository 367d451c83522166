"""Bringing what was stored in format 1 up to the present format."""

from typing import Any


def upgraded_about(about: dict[str, Any]) -> dict[str, Any]:
    """Format 1 listed the names of the chosen settings, and kept their values with the rest."""
    return about | {"request": {name: about["settings"][name] for name in about["given"]}}
