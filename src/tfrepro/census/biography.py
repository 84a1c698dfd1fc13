"""All that the census says of one name, for `tfrepro show`."""

import json
from collections.abc import Iterator, Sequence

import msgspec

from tfrepro.census import spelling
from tfrepro.census.facts import Fact
from tfrepro.census.history import History, Holds
from tfrepro.census.slugs import PREFIX, slug
from tfrepro.census.store import Census
from tfrepro.errors import BadInput
from tfrepro.prose import field, printable, shortened
from tfrepro.stacks.lines import Line


class Raising(msgspec.Struct):
    error: str
    range: str


class Default(msgspec.Struct):
    value: str
    """As Python writes it, or `required`."""
    range: str


class Parameter(msgspec.Struct):
    name: str
    range: str | None
    """Where a call may give it. None if that is wherever the name exists."""
    ignored: str | None
    defaults: list[Default]
    """Empty unless they differ."""


class Biography(msgspec.Struct):
    name: str
    slug: str
    range: str
    missing: str | None
    replacement: str | None
    stacks: list[str]
    raises: list[Raising] = []
    parameters: list[Parameter] = []
    """Only those that came, went or changed."""


def biography(census: Census, lines: Sequence[Line], asked: str) -> Biography:
    name = spelling.public_module(spelling.written(asked.removesuffix("()")))
    if asked.startswith(PREFIX):
        name = spelling.from_slug(census, asked) or asked
    owner, _, word = name.rpartition(".")
    owner = owner.removesuffix("()")
    history = History(census, lines, spelling.method(census, owner, word) or name)
    if history.present:
        # A method is stored only where an instance could be made, but its class shows it too.
        kind, is_method, _ = history.name.partition("()")
        inherited = history.of(kind).member(word) if is_method else {}
        holds: Holds = {s: bool(f.how or inherited.get(s)) for s, f in history.facts.items()}
        found = _outline(history, name, holds, history.replacement())
        found.raises = [
            Raising(error, history.range({s: f.raises == error for s, f in history.facts.items()}))
            for error in dict.fromkeys(f.raises for f in history.present.values() if f.raises)
        ]
        found.parameters = list(_parameters(history))
        return found
    history = history.of(owner)
    if any((holds := history.member(word)).values()):
        return _outline(history, name, holds, history.replacement(word))
    close = _suggestion(history, name)
    hint = f"; did you mean {close}?" if close else "; write it in full, as tf.keras.layers.Dense"
    raise BadInput(f"the census has no name {printable(shortened(asked, 200))!r}{hint}")


def describe(found: Biography) -> str:
    parts = [found.name, "", field("Exists", found.range)]
    parts.append(field("Missing", found.missing or "from no recorded release"))
    parts += [field("Raises", f"{each.range}: {each.error}") for each in found.raises]
    parts += [field("Instead", found.replacement)] if found.replacement else []
    if found.parameters:
        parts += ["", "Parameters that came, went or changed"]
    for each in found.parameters:
        parts.append(f"  {each.name}")
        parts += [field("", f"Accepted on {each.range}")] if each.range else []
        parts += [field("", f"Ignored on {each.ignored}")] if each.ignored else []
        for default in each.defaults:
            what = "Required" if default.value == "required" else f"Default {default.value}"
            parts.append(field("", f"{what} on {default.range}"))
    return "\n".join(parts)


def _outline(history: History, name: str, holds: Holds, replacement: str) -> Biography:
    lacks = history.range({stack: not has for stack, has in holds.items()})
    stacks = [stack.id for stack, has in holds.items() if has]
    shown = name.replace("()", "")
    return Biography(
        shown, slug(name), history.range(holds), lacks or None, replacement or None, stacks
    )


def _parameters(history: History) -> Iterator[Parameter]:
    # A name that only raises has a signature that means nothing.
    usable = {s: f for s, f in history.present.items() if f.parameters and not f.raises}
    signatures = [each for fact in usable.values() if (each := fact.parameters)]
    named = (word for each in reversed(signatures) for word in (*each.required, *each.defaults))
    for word in dict.fromkeys(named):
        accepted = {stack: fact.keyword(word) != "refused" for stack, fact in usable.items()}
        ignored = {stack: fact.keyword(word) == "ignored" for stack, fact in usable.items()}
        values = {stack: _default(fact, word) for stack, fact in usable.items()}
        distinct = list(dict.fromkeys(filter(None, values.values())))
        defaults = [
            Default(value, history.range({stack: each == value for stack, each in values.items()}))
            for value in (distinct if len(distinct) > 1 else ())
        ]
        where = None if all(accepted.values()) else history.range(accepted)
        if where or defaults or any(ignored.values()):
            yield Parameter(word, where, history.range(ignored) or None, defaults)


def _default(fact: Fact, word: str) -> str:
    """Empty where the signature lacks the parameter."""
    signature = fact.parameters
    if not signature or not signature.has(word):
        return ""
    if word in signature.required:
        return "required"
    value = signature.defaults[word]
    if value is None:
        return "None or an object"
    return json.dumps(value) if isinstance(value, str) else repr(value)


def _suggestion(owner: History, name: str) -> str:
    """Mends the first word that is unknown, or else looks for the last one in other modules."""
    census, mended = owner.census, ""
    for word in name.split("."):
        choices = set(census.words(mended))
        if mended == owner.name:
            choices |= {w for f in owner.present.values() for w in " ".join(f.members).split()}
        if not (word := word if word in choices else spelling.closest(word, choices)):
            break
        mended = f"{mended}.{word}".lstrip(".")
    else:
        if mended != name:
            return mended
    return next(iter(spelling.homes(census, name.rpartition(".")[2])), "")
