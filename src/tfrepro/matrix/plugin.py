"""The pytest plugin: each folder of `repros/` is collected as one test for each stack."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import pytest

from tfrepro.catalogue.issue import Issue
from tfrepro.environments import host, store
from tfrepro.errors import TfreproError
from tfrepro.matrix.complaints import complaint
from tfrepro.matrix.measure import Measurer
from tfrepro.matrix.plan import Plan, dereference, named_stacks, reference
from tfrepro.running.runner import Runner
from tfrepro.stacks.current import current_stack
from tfrepro.stacks.stack import Stack
from tfrepro.workspace import Workspace

PLAN = pytest.StashKey[Plan]()
"""Set by a caller that has made its own plan; otherwise the options make one."""
CELL_PROPERTY = "tfrepro-cell"


def pytest_addoption(parser: pytest.Parser) -> None:
    option = parser.getgroup("tfrepro").addoption
    option("--on", action="append", default=[], metavar="STACK", help="default: this interpreter")
    option("--all", action="store_true", help="every stack of the matrix")
    option("--fresh", action="store_true", help="no fork server and no cached results")
    option("--catalogue", metavar="DIR", help="a folder with repros/ of your own")


def pytest_configure(config: pytest.Config) -> None:
    workspace = Workspace(config.option.catalogue)
    paths = [(config.invocation_params.dir / arg.split("::")[0]).resolve() for arg in config.args]
    if not any(path.is_relative_to(workspace.repros) for path in paths):
        return
    try:
        host.require_supported_platform()
        config.pluginmanager.register(_Matrix(workspace, _plan(config, workspace)))
    except TfreproError as error:
        raise pytest.UsageError(str(error)) from None
    if config.getoption("dist", "no") == "load":
        # Each worker gets a run of neighbouring cells, and so starts few servers.
        config.option.dist = "worksteal"


def _plan(config: pytest.Config, workspace: Workspace) -> Plan:
    if sent := getattr(config, "workerinput", {}).get("tfrepro"):
        return msgspec.json.decode(sent, type=Plan)
    if PLAN in config.stash:
        return config.stash[PLAN]
    stacks = named_stacks(workspace, config.option.on, config.option.all)
    return Plan(stacks=list(map(reference, stacks)), fresh=config.option.fresh)


class _Matrix:
    def __init__(self, workspace: Workspace, plan: Plan) -> None:
        self.workspace = workspace
        self.plan = plan
        self.stacks = [dereference(workspace, stack) for stack in plan.stacks] or [
            current_stack(os.environ.get("TF_USE_LEGACY_KERAS") in ("1", "true", "True"))
        ]
        self.runner = Runner()
        self.measurer = Measurer(workspace, self.runner, fresh=plan.fresh)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["tfrepro"] = msgspec.json.encode(self.plan)

    def pytest_collect_directory(
        self, path: Path, parent: pytest.Collector
    ) -> "IssueFolder | None":
        if path.resolve().parent == self.workspace.repros and path.name in self.workspace.slugs:
            folder = IssueFolder.from_parent(parent, path=path)
            folder.matrix = self
            return folder
        return None

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        order = {stack.id: position for position, stack in enumerate(self.stacks)}
        items.sort(key=lambda item: order[item.stack.id] if isinstance(item, CellItem) else -1)

    def pytest_runtest_teardown(self, item: pytest.Item, nextitem: pytest.Item | None) -> None:
        following = nextitem.stack if isinstance(nextitem, CellItem) else None
        if not isinstance(item, CellItem) or following is item.stack:
            return
        self.runner.close()
        if self.plan.drop:
            needed = store.family_slots(following.lock) if following else []
            for slot in store.family_slots(item.stack.lock):
                if slot not in needed:
                    store.remove(slot)

    def pytest_unconfigure(self) -> None:
        self.runner.close()


class IssueFolder(pytest.Directory):
    matrix: _Matrix

    def collect(self) -> Iterator["CellItem"]:
        only = self.matrix.plan.only
        for stack in self.matrix.stacks:
            if only is None or self.name in only[stack.id]:
                try:
                    issue = self.matrix.workspace.issue(self.name)
                except TfreproError as error:
                    raise self.CollectError(str(error)) from None
                yield CellItem.from_parent(
                    self, name=stack.id, matrix=self.matrix, issue=issue, stack=stack
                )


class CellItem(pytest.Item):
    def __init__(self, *, matrix: _Matrix, issue: Issue, stack: Stack, **options: Any) -> None:
        super().__init__(**options)
        self.matrix, self.issue, self.stack = matrix, issue, stack

    def runtest(self) -> None:
        matrix, issue, stack = self.matrix, self.issue, self.stack
        cell = matrix.measurer.cell(issue, stack, confirm=matrix.plan.confirm)
        sent = msgspec.json.encode((stack.id, issue.slug, cell)).decode()
        self.user_properties.append((CELL_PROPERTY, sent))
        if problem := complaint(issue, stack, cell, matrix.workspace.expected_cell(issue, stack)):
            pytest.fail(problem, pytrace=False)
        if not cell.measured:
            pytest.skip(cell.reason or f"not applicable: {issue.applies and issue.applies.reason}")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.issue.path("repro"), 0, f"{self.issue.slug} on {self.stack.id}"
