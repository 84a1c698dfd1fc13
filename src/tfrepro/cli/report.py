"""tfrepro report"""

import argparse
from pathlib import Path

from tfrepro.errors import BadInput, Exit
from tfrepro.report.folder import write_folder
from tfrepro.report.lean import LeanWorkspace
from tfrepro.report.markdown import write_report
from tfrepro.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--html", metavar="DIR", help="write the site into DIR, and no REPORT.md")


def run(options: argparse.Namespace) -> Exit:
    if options.html == "":
        raise BadInput("--html needs a folder, and was given an empty name")
    if options.html:
        from tfrepro.report.site import site_files  # slow to import, and REPORT.md needs none

        folder = Path(options.html).expanduser()
        write_folder(folder, site_files(LeanWorkspace(options.catalogue)))
        print(f"Wrote the site: open {folder / 'index.html'}")
    elif (workspace := Workspace(options.catalogue)).writable:
        write_report(workspace)
        print(f"Wrote {workspace.report}")
    else:
        raise BadInput(
            "an installed tfrepro does not write into its own folder: give --html DIR for the "
            "site, or --catalogue DIR for the REPORT.md of a checkout"
        )
    return Exit.OK
