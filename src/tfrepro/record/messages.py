"""Makes a message fit to record: no times, addresses, stack frames or local paths."""

import re

import msgspec

from tfrepro.running.outcome import Outcome, without_frames

_HEAD, _TAIL = 700, 700
_CRASH_LINES = 4

_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\x1b\[[0-9;]*m", ""),
        # A frame that a message quotes, with the source and the markers under it.
        (r"(?m)^( *)File \"[^\n]*\", line \d+[^\n]*(\n\1 +(?!File \")\S[^\n]*)*", ""),
        (r"(?m)^ *\S+\.py:\d+ \S+( +\*+)?\n( {6,}\S[^\n]*\n)?", ""),
        (r"[^\s('\"]*/lib/python[\d.]+/(site-packages/)?", ""),
        # A forked script's stack starts in the server, and some messages quote the whole stack.
        (r"(?<![^\s('\"])/[^\n('\"]*/guest/[0-9a-f]{16}/", ""),
        (r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?:? ?", ""),
        (r"\b([IWEF])\d{4} \d\d:\d\d:\d+\.\d+ +\d+ ", r"\1 "),
        (r"\b0x[0-9a-fA-F]{6,}\b", "0x..."),
        (r"\b\d{14,15}\b(?<!\.\d{14})(?<!\.\d{15})", "..."),  # an object's id()
        (r"(?<=/tmp)[a-z0-9_]{8}\b", "..."),
        (r"(?<=__autograph_generated_file)\w+", "..."),
    )
]
# Keras moves its internals in most releases, and messages quote the module.
_KERAS_MODULE = re.compile(r"\b(?:tensorflow\.(?:python\.)?)?(?:tf_)?keras\.(?:\w+\.)*")
_NUMBER = re.compile(r"-?\b\d+(?:\.\d*)?(?:e[-+]?\d+)?\b|(?<=_)\d+\b")
_LOG_NOISE = re.compile(r"([IW] |WARNING|INFO|To enable the following|\*\*\* |@ )")


def tidy(outcome: Outcome) -> Outcome:
    outcome = without_frames(outcome)
    if outcome.status == "crashed":
        lines = [line.strip() for line in _rewrite(outcome.message).splitlines()]
        said = [line for line in lines if line and not _LOG_NOISE.match(line)]
        outcome = msgspec.structs.replace(outcome, message="\n".join(said[-_CRASH_LINES:]))
    return outcome.reworded(_condense)


def gist(outcome: Outcome) -> tuple[str, ...]:
    """What equal outcomes share, though their numbers, addresses and module paths differ."""
    if outcome.status not in ("raised", "not-run"):
        return outcome.status, outcome.type
    if outcome.type == "SystemExit":
        return outcome.status, outcome.type, outcome.message
    return outcome.status, outcome.type, generalized(tidy(outcome).message)


def generalized(text: str) -> str:
    """Without the numbers and module paths in which two wordings of one error differ."""
    return _NUMBER.sub("#", _KERAS_MODULE.sub("keras.", text))


def _rewrite(message: str) -> str:
    for pattern, replacement in _REWRITES:
        message = pattern.sub(replacement, message)
    return message


def _condense(message: str) -> str:
    text = " ".join(_rewrite(message).split())
    return text if len(text) <= _HEAD + _TAIL + 5 else f"{text[:_HEAD]} ... {text[-_TAIL:]}"
