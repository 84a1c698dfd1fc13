"""The one runner behind every command."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tfrepro.environments import host, store
from tfrepro.errors import CouldNotTest
from tfrepro.running.cards import free_card
from tfrepro.running.ending import outcome_of
from tfrepro.running.outcome import Limits, Outcome
from tfrepro.running.preload import modules_to_preload
from tfrepro.running.server import Server, ServerDied, guest_script
from tfrepro.scratch import scratch
from tfrepro.secrets import masked
from tfrepro.stacks.stack import Stack
from tfrepro.storage import cache

NO_GPU = "no GPU"

_DEFAULT_LIMITS = Limits()
_MAX_SERVERS = 6
_OUTPUT_TAIL_BYTES = 64_000
# These describe the machine, not the script: old OpenBLAS builds misjudge some processors, and
# the GPU driver may be off the loader's path.
_MACHINE_VARIABLES = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "LD_LIBRARY_PATH")

_ServerKey = tuple[Path, tuple[tuple[str, str], ...], tuple[str, ...]]


@dataclass(frozen=True)
class Run:
    outcome: Outcome
    output: str
    """The end of what the script printed."""
    forked: bool


class Runner:
    """Runs scripts one at a time, keeping environments and servers for those that follow.

    Raises CouldNotTest where the stack cannot be built, or has a GPU that is not here.
    """

    def __init__(self) -> None:
        self._environments = ExitStack()
        self._pythons: dict[str, Path | CouldNotTest] = {}
        self._servers: dict[_ServerKey, Server] = {}
        self._failed_preloads: set[_ServerKey] = set()
        self._gpu_probes: dict[tuple[Path, str], Outcome] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop the servers and let go of the environments. The runner can be used again."""
        while self._servers:
            self._servers.popitem()[1].close()
        self._environments.close()
        self._pythons.clear()

    def run_script(
        self,
        stack: Stack,
        script: Path,
        arguments: Sequence[str] = (),
        *,
        limits: Limits = _DEFAULT_LIMITS,
        fresh: bool = False,
        inputs: Path | None = None,
        keep: Path | None = None,
    ) -> Run:
        """Run a copy of one file in a folder that holds only it and a copy of `inputs`.

        What the script wrote there is copied to `keep`.
        """
        source = script.read_bytes()
        alone = not (inputs and any(inputs.glob("*.py")))
        forkable = alone and not fresh and stack.request.device == "cpu"
        preload = modules_to_preload(source, _importable(stack)) if forkable else ()

        def attempt(preload: tuple[str, ...]) -> Run:
            with scratch() as folder:
                if inputs:
                    shutil.copytree(inputs, folder, dirs_exist_ok=True)
                (folder / script.name).write_bytes(source)
                argv = [script.name, *arguments]
                with self._device(stack) as card:
                    run = self._run(stack, argv, folder, limits, card, None, preload)
                if keep:
                    (folder / script.name).unlink(missing_ok=True)
                    shutil.copytree(folder, keep, dirs_exist_ok=True)
                return run

        # A fresh process shows why the import failed, or outlives whatever killed the server.
        try:
            return attempt(preload)
        except _Interrupted:
            return attempt(())

    def run_command(
        self,
        stack: Stack,
        argv: Sequence[str],
        folder: Path,
        *,
        limits: Limits = _DEFAULT_LIMITS,
        variables: Mapping[str, str] | None = None,
        log: Path | None = None,
        forks_like: bytes = b"",
    ) -> Run:
        """Run `python ARGV` in `folder`, with its whole output in `log`.

        The process is fresh, unless ARGV starts with a script that runs the source `forks_like`,
        and that source could be forked.
        """
        if forks_like and not variables and stack.request.device == "cpu":
            preload = modules_to_preload(forks_like, _importable(stack))
            with suppress(_Interrupted):
                return self._run(stack, argv, folder, limits, {}, log, preload)
        with self._device(stack) as card:
            return self._run(stack, argv, folder, limits, {**(variables or {}), **card}, log, ())

    def python(self, stack: Stack) -> Path:
        """The stack's interpreter, in an environment that is built on first use."""
        host.require_supported_platform()
        if stack.interpreter:
            return stack.interpreter
        key = stack.lock.fingerprint
        if key not in self._pythons:
            try:
                prefix = self._environments.enter_context(store.use(stack.lock))
                self._pythons[key] = prefix / "bin" / "python"
            except (CouldNotTest, OSError) as error:
                self._pythons[key] = CouldNotTest(f"could not build {stack.id}: {error}")
        python = self._pythons[key]
        if isinstance(python, CouldNotTest):
            raise python.with_traceback(None)
        return python

    @contextmanager
    def _device(self, stack: Stack) -> Iterator[dict[str, str]]:
        """Variables that give a GPU stack a card to itself, once an op is seen to run there."""
        if stack.request.device == "cpu":
            yield {}
            return
        if not host.gpus():
            raise CouldNotTest(NO_GPU)
        python = self.python(stack)
        with free_card() as card:
            # The driver compiles kernels for a card that is newer than the wheel, which can take
            # minutes. By default it keeps them under HOME, and each script has a new one.
            variables = {"CUDA_VISIBLE_DEVICES": card, "CUDA_CACHE_PATH": str(cache("cuda"))}
            if (python, card) not in self._gpu_probes:
                with scratch() as folder:
                    argv = [Path(shutil.copy(guest_script("gpu_probe.py"), folder)).name]
                    probe = self._run(stack, argv, folder, Limits(seconds=900), variables, None, ())
                self._gpu_probes[python, card] = probe.outcome
            if (outcome := self._gpu_probes[python, card]).status != "passed":
                raise CouldNotTest(f"no op ran on the GPU with {stack.id}: {outcome}")
            yield variables

    def _run(
        self,
        stack: Stack,
        argv: Sequence[str],
        folder: Path,
        limits: Limits,
        variables: Mapping[str, str],
        log: Path | None,
        preload: tuple[str, ...],
    ) -> Run:
        python = self.python(stack)
        fixed = tuple(_fixed_variables(stack, python).items())
        if (python, fixed, preload) in self._failed_preloads:
            preload = ()
        key = (python, fixed, preload)
        output_bytes = int(limits.output_mb * 1e6)
        with scratch() as own:
            home, report, log = own / "home", own / "report", log or own / "log"
            home.mkdir()
            report.touch()
            log.write_bytes(b"")
            job = {
                "argv": list(argv),
                "folder": str(folder),
                "variables": {"HOME": str(home), "TMPDIR": str(home), **variables},
                "log": str(log.absolute()),
                "report": str(report),
                "fresh": not preload,
                "seconds": limits.seconds,
                "stall_seconds": limits.stall_seconds,
                "memory_bytes": limits.memory_mb * 1e6,
                "output_bytes": output_bytes,
            }
            try:
                ending = self._server(key).run(job)
            except BaseException as error:
                if server := self._servers.pop(key, None):
                    server.close()  # before the job's folders go
                if not isinstance(error, ServerDied):
                    raise
                if preload:
                    self._failed_preloads.add(key)
                raise _Interrupted(f"the process that supervises {stack.id} died") from None
            output = _capped_tail(log, output_bytes)
            outcome = outcome_of(ending, report.read_bytes(), output, limits)
        places = {folder: ".", home: "~", python.parents[1]: "<env>"}
        return Run(_without_places(outcome, places), output, forked=bool(preload))

    def _server(self, key: _ServerKey) -> Server:
        python, variables, preload = key
        server = self._servers.pop(key, None) or Server(python, dict(variables), preload)
        self._servers[key] = server
        if len(self._servers) > _MAX_SERVERS:
            self._servers.pop(next(iter(self._servers))).close()
        return server


class _Interrupted(CouldNotTest):
    pass


def _fixed_variables(stack: Stack, python: Path) -> dict[str, str]:
    return {
        "PATH": f"{python.parent}:/usr/local/bin:/usr/bin:/bin",
        "LANG": "C.UTF-8",
        "PYTHONHASHSEED": "0",
        "PYTHONUNBUFFERED": "1",
        **{name: os.environ[name] for name in _MACHINE_VARIABLES if name in os.environ},
        **stack.variables,
    }


def _importable(stack: Stack) -> set[str]:
    names = {name.removesuffix("-nightly").replace("-", "_") for name in stack.lock.pins}
    return names | {"tensorflow"}


def _capped_tail(log: Path, cap: int) -> str:
    with log.open("r+b") as stream:
        size = min(stream.seek(0, os.SEEK_END), cap)
        stream.truncate(size)
        stream.seek(max(0, size - _OUTPUT_TAIL_BYTES))
        return stream.read().decode(errors="replace")


def _without_places(outcome: Outcome, places: Mapping[Path, str]) -> Outcome:
    """Replace this run's folders, so that equal failures have equal messages, and any secret."""
    names = {str(form): name for path, name in places.items() for form in (path, path.resolve())}
    names.pop("/", None)
    pattern = re.compile("|".join(map(re.escape, sorted(names, key=len, reverse=True))))
    return outcome.reworded(lambda text: masked(pattern.sub(lambda at: names[at[0]], text)))
