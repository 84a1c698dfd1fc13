"""The stable names of findings that have no catalogue entry."""

import re

PREFIX = "api-"


def slug(name: str, detail: str = "") -> str:
    """`detail` is a keyword, a member or a string of that name's."""
    return PREFIX + "-".join(re.findall(r"[a-z0-9]+", f"{name} {detail}".lower()))
