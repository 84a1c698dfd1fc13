import argparse

from benchmarks import answering, matrix, trying

GROUPS = {
    "answers": answering.answers,
    "trials": trying.trials,
    "first": matrix.first,
    "built": matrix.built,
    "cold": matrix.cold,
    "unchanged": matrix.unchanged,
}

parser = argparse.ArgumentParser(prog="nox -s benchmark --")
parser.add_argument("--only", nargs="+", choices=GROUPS, default=list(GROUPS))
parser.add_argument("--repeat", type=int, default=3)
parser.add_argument("--every", type=int, default=1, metavar="N", help="run every Nth issue")
options = parser.parse_args()
print("| Work | Measured |\n|---|---|")
for group in options.only:
    GROUPS[group](options.repeat, options.every)
