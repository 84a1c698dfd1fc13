"""`python launch.py SETTINGS ARGV`, beside the package: runs `python ARGV` with the hooks in."""

import importlib
import os
import runpy
import sys


def main():
    # type: () -> None
    settings, argv = sys.argv[1], sys.argv[2:]
    sys.path[0] = os.path.dirname(os.path.abspath(__file__))
    importlib.import_module("tfrepro_compare.imports").install(settings)
    if argv[0] == "-m":
        sys.argv[:], sys.path[0] = argv[1:], os.getcwd()
        runpy.run_module(argv[1], run_name="__main__", alter_sys=True)
    elif argv[0] == "-c":
        sys.argv[:], sys.path[0] = argv[:1] + argv[2:], ""
        exec(compile(argv[1], "<command>", "exec"), {"__name__": "__main__"})
    else:
        sys.argv[:], sys.path[0] = argv, os.path.dirname(os.path.realpath(argv[0]))
        runpy.run_path(os.path.abspath(argv[0]), run_name="__main__")


if __name__ == "__main__":
    main()
