"""The `--format` option and JSON output."""

import argparse
import sys

import msgspec

from tfrepro.secrets import masked


def add_format(parser: argparse.ArgumentParser, *others: str) -> None:
    parser.add_argument("--format", choices=["text", "json", *others], default="text")


def print_json(document: object) -> None:
    print_for_programs(msgspec.json.format(msgspec.json.encode(document)).decode())


def print_for_programs(text: str) -> None:
    """What a program reads is UTF-8 everywhere. What a person reads must suit their terminal."""
    sys.stdout.buffer.write(f"{masked(text)}\n".encode(errors="backslashreplace"))
