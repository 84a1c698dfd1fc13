"""Thin sessions around the command line. What follows `--` goes to the command."""

import hashlib
import shutil
import subprocess
from pathlib import Path

import nox

nox.options.sessions = ["tests"]
nox.options.default_venv_backend = "uv|virtualenv"
nox.options.reuse_venv = "yes"

ROOT = Path(__file__).resolve().parent
DATA = (
    *("matrix/stacks.toml", "matrix/locks/*.txt", "matrix/results/*.json"),
    *("matrix/census/*", "matrix/companions/*.json"),
)


def install(session: nox.Session, extras: str = "") -> None:
    """Install the checkout, unless this environment was made from the same pyproject.toml."""
    stamp = Path(session.virtualenv.location, "installed")
    wanted = f"{ROOT} {hashlib.sha256((ROOT / 'pyproject.toml').read_bytes()).hexdigest()}"
    if not stamp.exists() or stamp.read_text() != wanted:
        session.install("--editable", f"{ROOT}{extras}")
        stamp.write_text(wanted)


def output(*command: str) -> list[str]:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.split()


def changed_data() -> list[str]:
    return output("git", "ls-files", "--modified", "--others", "--exclude-standard", "--", *DATA)


def tfrepro(session: nox.Session, *command: str) -> None:
    install(session)
    session.run("tfrepro", *command, *session.posargs)


@nox.session
def matrix(session: nox.Session) -> None:
    """Run the issues on the default stacks, or --on STACK or --all, and update the record."""
    tfrepro(session, "matrix")


@nox.session
def tests(session: nox.Session) -> None:
    """Run ruff, mypy, import-linter and the tests."""
    install(session, "[test]")
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("mypy")
    session.run("lint-imports", "--no-cache")
    session.run("pytest", "-n", "auto", "--dist", "loadgroup", *session.posargs)


@nox.session
def lock(session: nox.Session) -> None:
    """Resolve and smoke-test the stacks that have no lock, or those named."""
    tfrepro(session, "lock")


@nox.session
def census(session: nox.Session) -> None:
    """Take the census of the API on the stacks that it lacks, or --all."""
    tfrepro(session, "census")


@nox.session
def companions(session: nox.Session) -> None:
    """Measure the cells that the table of companion packages lacks, or --fresh."""
    tfrepro(session, "companions")


@nox.session
def sweep(session: nox.Session) -> None:
    """Look for silent changes between neighbouring releases, or --from STACK --to STACK."""
    tfrepro(session, "sweep")


@nox.session
def report(session: nox.Session) -> None:
    """Write the static site into site/, or into --html DIR."""
    tfrepro(session, "report", *([] if session.posargs else ["--html", "site"]))


@nox.session
def gate(session: nox.Session) -> None:
    """Check code against an upgrade: PATH ... --from STACK --to STACK."""
    with session.chdir(session.invoked_from):
        tfrepro(session, "gate")


@nox.session
def watch(session: nox.Session) -> None:
    """Add new releases, and try tf-nightly and today's unpinned dependencies."""
    tfrepro(session, "watch")


@nox.session
def properties(session: nox.Session) -> None:
    """Vary the scripts' constants, and check that each issue still holds."""
    tfrepro(session, "properties")


@nox.session
def benchmark(session: nox.Session) -> None:
    """Time tfrepro beside plain nox, pip and pytest."""
    install(session)
    session.install("nox")
    session.run("python", "-m", "benchmarks", *session.posargs)


@nox.session(venv_backend="none")
def collect(session: nox.Session) -> None:
    """Copy the data files that a run has changed into DIR, for `merge` on another machine."""
    (folder,) = map(Path, session.posargs)
    for path in changed_data():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, folder / path)
    folder.mkdir(exist_ok=True)
    (folder / "collected").touch()  # an empty artifact would not be uploaded


@nox.session
def merge(session: nox.Session) -> None:
    """Copy in what `collect` gathered in DIR, and bring REPORT.md up to date."""
    (folder,) = map(Path, session.posargs)
    for pattern in DATA:
        for path in folder.glob(pattern):
            shutil.copy(path, path.relative_to(folder))
    install(session)
    session.run("tfrepro", "report")


@nox.session(venv_backend="none")
def propose(session: nox.Session) -> None:
    """If the record has changed, push it to BRANCH and open a pull request called TITLE."""
    branch, title = session.posargs
    if not changed_data():
        session.log("Nothing has changed.")
        return
    bot = "github-actions[bot]"
    author = ("-c", f"user.name={bot}", "-c", f"user.email={bot}@users.noreply.github.com")
    session.run("git", "switch", "--force-create", branch)
    session.run("git", "add", "matrix", "REPORT.md")
    session.run("git", *author, "commit", "--message", title)
    token = ("-c", "credential.helper=!gh auth git-credential")
    session.run("git", *token, "push", "--force", "origin", branch)
    if not output("gh", "pr", "list", "--head", branch, "--json", "url", "--jq", ".[].url"):
        body = "Written by the runner. The diff of REPORT.md shows what changed."
        session.run("gh", "pr", "create", "--head", branch, "--title", title, "--body", body)
