"""What the census says of a missing attribute, import or keyword."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from tfrepro.census import spelling
from tfrepro.census.facts import Fact, has_word
from tfrepro.census.history import History, Holds
from tfrepro.census.slugs import slug
from tfrepro.explain import owners
from tfrepro.explain.complaints import Complaint, imported_from
from tfrepro.explain.finding import Finding
from tfrepro.workspace import Workspace

_TITLES = {"keras": "Keras", "tf_keras": "tf-keras", "numpy": "NumPy"}
_UNNAMED = "the message does not say whose it is; paste its traceback"
_BROKEN = (
    "So the installation is damaged or not fully imported, or a file or folder of yours has the "
    "library's name."
)


def answer(complaint: Complaint, workspace: Workspace) -> Finding | None:
    history = History(workspace.census, workspace.lines, complaint.owner)
    if complaint.kind == "member":
        return _member(complaint, replace(history, any_keras=True))
    if complaint.kind == "keyword":
        return _keyword(complaint, replace(history, any_keras=True))
    return _name(complaint, history)


def _name(complaint: Complaint, owner: History) -> Finding | None:
    census, name = owner.census, f"{complaint.owner}.{complaint.word}"
    history = owner.of(name)
    if not history.present:
        return _unknown_name(complaint, owner)
    way = {"module": "i", "attribute": "a"}.get(complaint.kind, "")
    holds = history.where(lambda fact: fact.how and way in fact.how)
    if not any(holds.values()):
        cause, fix = f"`{name}` is a module that must be imported.", f"Add `import {name}`."
        if any(history.where(lambda fact: "f" in fact.how).values()):
            cause, fix = f"`{name}` can only be imported.", f"Import it from `{owner.name}`."
        if way == "i":
            cause = f"`{name}` is an attribute, and no module that can be imported."
            fix = f"Import `{owner.name}`, and use its attribute `{complaint.word}`."
        where = history.range(history.where(lambda fact: fact.how))
        return Finding(
            slug(name), f"{name} is reached in another way", cause, where, fix, show=name
        )
    if all(holds.values()):
        title, doubt = f"{name} is in every recorded release", "no release explains this error"
        cause = f"No recorded release lacks `{name}`. {_BROKEN}"
        return Finding(slug(name), title, cause, history.range(holds), doubt=doubt, show=name)
    wanted = (each for each in imported_from(name, complaint.source) if census.knows(each))
    now = next((owner.of(each).replacement() for each in wanted), "") or history.replacement()
    return _changed(history, holds, name, f"Use `{now}`." if now else _new_home(history))


def _new_home(module: History) -> str:
    """Where most of a removed module's names are now."""
    census, newest = module.census, module.newest()
    names = (f"{module.name}.{word}" for word in census.words(module.name))
    moved = (census.fact(name, newest.id).now for name in names if newest)
    homes = Counter(now.rpartition(".")[0] for now in moved if "." in now)
    home, count = next(iter(homes.most_common(1)), ("", 0))
    return f"Look for its names in `{home}`, which has {count} of them." if count > 1 else ""


def _unknown_name(complaint: Complaint, owner: History) -> Finding | None:
    census, word, name = owner.census, complaint.word, f"{complaint.owner}.{complaint.word}"
    # The census lists private modules and private words only in part.
    if not census.words(owner.name) or word.startswith("_") or spelling.PRIVATE.search(name):
        return None
    newest = owner.newest()
    there = [each for each in spelling.homes(census, word) if _same_library(each, name)]
    there = [each for each in there if newest and census.fact(each, newest.id).how]
    choices = list(census.words(owner.name))
    if complaint.kind == "module":
        stacks = [newest.id] if newest else []
        choices = [
            w for w in choices for id in stacks if "i" in census.fact(f"{owner.name}.{w}", id).how
        ]
    close = spelling.closest(word, choices)
    if complaint.kind == "module" and not close and "keras" not in name:
        return None  # only Keras is searched for modules that nothing imports
    mended = [f"{owner.name}.{close}"] if close else []
    by_case = close.lower() == word.lower()
    return _never(name, slug(name), next(iter(mended if by_case else [*there, *mended]), ""))


def _member(complaint: Complaint, history: History) -> Finding | None:
    word = complaint.word
    histories = [history.of(name) for name in owners.classes(history.census, complaint.owner)]
    histories = [each for each in histories if any(f.members or f.instance for f in _facts(each))]
    subject = f"{complaint.owner.rpartition('.')[2]}.{word}"
    for each in histories:
        if any((holds := each.member(word)).values()):
            if not _release_decides(each, holds, word):
                return None
            now = each.replacement(word)
            found = _changed(each, holds, subject, now and f"Use `{now}`.")
            return replace(found, slug=slug(each.name, word), show=f"{each.name}.{word}")
    known = next((each for each in histories if any(f.instance for f in _facts(each))), None)
    if not known:
        return None
    texts = {text for fact in _facts(known) for text in fact.instance}
    close = spelling.closest(word, {each for text in texts for each in text.split()})
    # Other libraries, and users, have classes called Model or Adam too.
    if not complaint.shows_library and not close:
        return None
    found = _never(subject, slug(known.name, word), close)
    return found if complaint.shows_library else replace(found, doubt=_UNNAMED)


def _release_decides(history: History, holds: Holds, member: str) -> bool:
    """An instance also lacks attributes for not being built, compiled or trained yet."""
    flags, latest = [holds[stack] for stack in history.present], history.latest
    if has_word(latest.members, member):
        set_later = (
            has_word(f.instance, member) > has_word(f.members, member) for f in _facts(history)
        )
        return not all(flags) and not any(set_later)
    seen = latest.instance or any(has_word(fact.members, member) for fact in _facts(history))
    return bool(seen) and not all(flags) and not has_word(latest.instance, member)


def _keyword(complaint: Complaint, history: History) -> Finding | None:
    word = complaint.word
    names, sure = owners.callables(history.census, complaint)
    histories = [history.of(name) for name in names]
    histories = [each for each in histories if any(fact.signature for fact in _facts(each))]
    for each in histories:
        holds = each.keyword(word)
        if any(holds.values()) and not all(holds[stack] for stack in each.present):
            shown = each.name.replace("()", "")
            close = spelling.closest(word, _parameters([each.latest]))
            hint = close and f"The newest release has `{close}`. Check that it means the same."
            found = _changed(each, holds, f"{shown}({word}=)", hint)
            doubt = "" if sure else _UNNAMED
            return replace(found, slug=slug(each.name, word), show=shown, doubt=doubt)
    if not (histories and sure) or any(any(each.keyword(word).values()) for each in histories):
        return None
    close = spelling.closest(word, _parameters(_facts(histories[0])))
    shown = histories[0].name.replace("()", "")
    if not complaint.shows_library and not close:
        return None
    found = _never(f"{shown}({word}=)", slug(histories[0].name, word), close)
    cause = f"No recorded release lists `{word}` among the parameters of `{shown}`."
    return replace(found, cause=cause, show=shown)


def _changed(history: History, holds: Holds, subject: str, advice: str) -> Finding:
    """Some releases have it. The newest tells whether it was removed, or is too new."""
    root, newest = history.name.partition(".")[0], history.newest()
    library = _TITLES.get(root, "TensorFlow")
    found = Finding(slug(history.name), "", "", history.range(holds), show=history.name)
    if newest and holds[newest]:
        lacking = history.range({stack: not has for stack, has in holds.items()})
        flags = [has for stack, has in holds.items() if stack.axis == "tensorflow"]
        state = "missing from" if flags != sorted(flags) else "too new for"
        return replace(
            found,
            title=f"{subject} is {state} your {library}",
            cause=f"The newest release has `{subject}`. These lack it: {lacking}.",
            fix="Upgrade to a release that has it.",
        )
    legacy = root != "tf_keras" and any(has and s.flavour == "tf-keras" for s, has in holds.items())
    fix = advice or "The census knows no replacement. Use a release that has it."
    if legacy and not advice:
        fix += " For tf-keras, install it and set `TF_USE_LEGACY_KERAS=1`."
    cause = f"The newest release lacks `{subject}`."
    return replace(found, title=f"{subject} was removed", cause=cause, fix=fix)


def _never(subject: str, its_slug: str, close: str) -> Finding:
    cause = f"No recorded release has `{subject}` in its API."
    fix = f"Did you mean `{close}`?" if close else ""
    return Finding(its_slug, f"{subject} was never there", cause, fix=fix)


def _facts(history: History) -> Iterable[Fact]:
    return history.present.values()


def _parameters(facts: Iterable[Fact]) -> set[str]:
    signatures = filter(None, (fact.parameters for fact in facts))
    return {word for each in signatures for word in (*each.required, *each.defaults)}


def _same_library(one: str, other: str) -> bool:
    return one.partition(".")[0] == other.partition(".")[0] and "()" not in one
