"""Packages that a file takes from somewhere else. The index's package of that name is another."""

from collections.abc import Collection, Iterable, Mapping

from tfrepro.environments import settings
from tfrepro.errors import BadInput
from tfrepro.stacks.reading import FileLine, Index


def require_configured(indexes: Iterable[Index]) -> None:
    for index in indexes:
        if not settings.is_configured(index.url):
            raise BadInput(
                f"{index.line}: packages come only from the indexes that pip or uv is set up with, "
                "where these names may be somebody else's. Put that index in PIP_EXTRA_INDEX_URL."
            )


def refuse_namesakes(elsewhere: Mapping[str, FileLine], wanted: Collection[str]) -> None:
    for name, line in elsewhere.items():
        if name in wanted:
            hint = f"; if the index's {name} is the same, name it with --with" if name else ""
            raise BadInput(f"{line}: only packages of an index can be installed{hint}")
