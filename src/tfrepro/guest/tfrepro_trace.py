"""Writes the calls that reach TensorFlow or Keras from other code to a file, one JSON line each.

A line holds `file` and the fields of `analysis.traces.Call`.
"""

import json
import os
import re
import sys
import threading

import tfrepro_callees as callees
from tfrepro_callees import CALLER, GENERATED, LIBRARY

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

_CALLS_A_SITE = 50
_AUTOGRAPH_CALL = "converted_call"
_WORD = re.compile(r"[A-Za-z]\w*$|$")


def install(path):
    # type: (str) -> None
    start = os.getcwd()
    kinds = callees.KINDS
    visits = {}  # type: Any
    written = set()  # type: Any
    # The user's tests may patch any of these.
    dumps, open_file, write, close = json.dumps, os.open, os.write, os.close

    def record(frame, caller, is_generated):
        # type: (Any, Any, bool) -> None
        file, line = caller.f_code.co_filename, caller.f_lineno
        site = (file, line, caller.f_lasti)
        visits[site] = count = visits.get(site, 0) + 1
        if count > _CALLS_A_SITE:
            return
        if is_generated and frame.f_code.co_name == _AUTOGRAPH_CALL:
            given = frame.f_locals
            call = callees.of_object(given["f"], given["args"], given["kwargs"] or {})
        else:
            call = callees.of_frame(frame)
        if not call or not _WORD.match(call["word"]):
            return
        if is_generated:
            file, line = _origin(caller)
        if kinds[file] is CALLER:
            text = dumps(dict(call, file=os.path.join(start, file), line=line), sort_keys=True)
            if text not in written:
                written.add(text)
                stream = open_file(path, os.O_WRONLY | os.O_APPEND)
                try:
                    write(stream, (text + "\n").encode("ascii"))
                finally:
                    close(stream)

    def on_call(frame, _event, _argument):
        # type: (Any, str, Any) -> None
        """Runs for every call in the process. Returning None keeps lines from being traced."""
        try:
            caller = frame.f_back
            kind = kinds[caller.f_code.co_filename]
            if kind >= CALLER and kinds[frame.f_code.co_filename] is LIBRARY:
                record(frame, caller, kind is GENERATED)
        except Exception:  # an error here would be raised in the user's program
            pass

    threading.settrace(on_call)
    sys.settrace(on_call)


def _origin(frame):
    # type: (Any) -> Any
    """The file and line from which AutoGraph generated a frame's line."""
    generated = (frame.f_code.co_filename, frame.f_lineno)
    while frame:
        if frame.f_code.co_name == _AUTOGRAPH_CALL:
            converted = frame.f_locals.get("converted_f")
            origin = getattr(converted, "ag_source_map", {}).get(generated)
            if origin:
                return origin.loc.filename, origin.loc.lineno
        frame = frame.f_back
    return generated
