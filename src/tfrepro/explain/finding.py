"""An answer that comes from the census or the companion table, and has no catalogue entry."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    slug: str
    title: str
    cause: str
    range: str = ""
    """The releases that have what is missing."""
    fix: str = ""
    doubt: str = ""
    """Why it may not be the user's problem. Empty for an exact answer."""
    details: tuple[str, ...] = ()
    """Lines that follow the cause."""
    show: str = ""
    """A name for `tfrepro show`."""
    quote: str = ""
    reason: str = "the census has measured what the error says is missing"

    @property
    def label(self) -> str:
        return "related" if self.doubt else "exact"
