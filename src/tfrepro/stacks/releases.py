"""A version's minor release, the step by which the matrix goes."""

from functools import cache

from packaging.version import Version


@cache
def minor(version: str) -> tuple[int, ...]:
    return (*Version(version).release, 0)[:2]


def minor_name(version: str) -> str:
    """`2.15` for `2.15.1`."""
    return ".".join(map(str, minor(version)))


def last_patch(python: str) -> str:
    """A full version, for markers and ranges. A minor stands for its newest patch release."""
    return python if python.count(".") > 1 else f"{python}.99"
