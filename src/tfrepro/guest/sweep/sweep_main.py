"""Runs the cases in `cases.json`, after the probes that the host has put before this text.

Each outcome is a line of `outcomes.txt`, written at once: after a crash, the first case without a
line is the one that crashed.
"""

import base64
import json
import time
from typing import Any  # noqa: F401

from sweep_probes import np, start


def outcome_of(source):
    # type: (str) -> Any
    began = time.process_time()
    start()
    try:
        seen = {name: np.asarray(array) for name, array in eval(source).items()}
    except Exception as error:
        outcome = {"error": "%s: %s" % (type(error).__name__, " ".join(str(error).split())[:300])}  # type: Any
    else:
        outcome = {
            "seen": {
                name: [array.dtype.str, array.shape, base64.b64encode(array.tobytes()).decode()]
                for name, array in seen.items()
            }
        }
    outcome["seconds"] = round(time.process_time() - began, 4)
    return outcome


def main():
    # type: () -> None
    with open("cases.json") as cases, open("outcomes.txt", "w", buffering=1) as outcomes:
        for source in json.load(cases):
            outcomes.write(json.dumps(outcome_of(source)) + "\n")


main()
