"""Makes a plain `python script.py` report its exceptions, then steps out of the way."""

import os
import sys

import tfrepro_watch

tfrepro_watch.install(os.environ.pop("TFREPRO_REPORT"))

_folder, _, _rest = os.environ.pop("PYTHONPATH").partition(os.pathsep)
sys.path.remove(_folder)
if _rest:
    os.environ["PYTHONPATH"] = _rest

if "TFREPRO_TRACE" in os.environ:
    _trace = os.environ.pop("TFREPRO_TRACE")
    sys.path.insert(0, os.path.dirname(_trace))  # the tracer lies beside the file that it fills
    import tfrepro_trace

    del sys.path[0]
    tfrepro_trace.install(_trace)
