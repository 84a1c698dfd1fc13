"""Bringing the table of companion packages, and REPORT.md, up to date."""

from collections.abc import Sequence

from tfrepro.companions.measuring import measure
from tfrepro.companions.table import Cell, Package
from tfrepro.errors import CouldNotTest, Exit, overall
from tfrepro.report.markdown import require_own_files, write_report
from tfrepro.stacks.stack import Stack
from tfrepro.workspace import Workspace


def update(
    workspace: Workspace, packages: Sequence[Package], stacks: Sequence[Stack], anew: bool = False
) -> Exit:
    require_own_files(workspace)
    statuses = []

    def progress(package: Package, stack: Stack, found: Cell | CouldNotTest) -> None:
        if isinstance(found, Cell):
            said = f"{found.works.version} works" if found.works else "none works"
        else:
            said = f"not measured: {found}"
        print(f"{package.name} on {stack.id}: {said}", flush=True)
        statuses.append(Exit.OK if isinstance(found, Cell) else Exit.COULD_NOT_TEST)

    measure(workspace.companions, packages, stacks, progress, anew=anew)
    if statuses:
        write_report(Workspace(workspace.root))
    else:
        print("The table of companion packages is up to date.")
    return overall([Exit.OK, *statuses])
