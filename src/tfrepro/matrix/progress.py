"""Progress on standard error: a bar on a terminal, and a line for each finished stack."""

import time
from collections.abc import Callable, Iterator, Mapping, Sized
from contextlib import contextmanager

from tfrepro.prose import counted


@contextmanager
def progress(verb: str, cells: Mapping[str, Sized]) -> Iterator[Callable[[str], None]]:
    """Yields a function to call with a stack's id as each of its cells is done."""
    from rich.console import Console  # slow to import, and a cached run shows no progress
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)
    left = {stack_id: len(slugs) for stack_id, slugs in cells.items()}
    total, started = sum(left.values()), time.monotonic()
    work = f"{counted(total, 'cell')} on {counted(len(left), 'stack')}"
    console.print(f"{verb} {work}, building environments as needed")
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    quiet = not console.is_terminal
    with Progress(*columns, console=console, transient=True, disable=quiet) as bar:
        task = bar.add_task(verb, total=total)

        def advance(stack_id: str) -> None:
            bar.advance(task)
            left[stack_id] -= 1
            if not left[stack_id]:
                done, seconds = total - sum(left.values()), time.monotonic() - started
                console.print(f"  {stack_id} done ({done}/{total} cells, {seconds:.0f} s)")

        yield advance
