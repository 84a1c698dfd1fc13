"""The sweep itself is tested on real TensorFlow elsewhere. Here its results are made up."""

from tfrepro.errors import CouldNotTest, Exit
from tfrepro.sweep.search import Result
from tfrepro.watch import adding, sweeping
from tfrepro.workspace import Workspace


def test_a_new_release_is_swept_against_its_neighbour_before_it_is_dropped(world, monkeypatch):
    done = []

    def sweep_against(workspace, baseline, stack):
        done.append((baseline.id, stack.id))
        return Exit.FINDINGS

    monkeypatch.setenv("TFREPRO_CACHE", str(world.cache))
    monkeypatch.setattr(adding, "sweep_against", sweep_against)
    monkeypatch.setattr(adding.Session, "measure", lambda self: done.append("measure"))
    monkeypatch.setattr(adding.Session, "record", lambda self: None)
    assert Exit.FINDINGS in adding._record(Workspace(world.root), "tf2.3.0-py3.11", drop=False)
    assert done == [("tf2.2.0-py3.11", "tf2.3.0-py3.11"), "measure"]


def test_a_sweep_that_cannot_run_is_no_pass_and_a_gpu_stack_has_none(monkeypatch, capsys):
    def fail(*arguments):
        raise CouldNotTest("it crashed")

    workspace = Workspace()
    old, new, gpu = map(
        workspace.stacks_by_id.get, ("tf2.21.0-py3.11", "tf2.22.1-py3.13", "tf2.22.1-py3.13-gpu")
    )
    monkeypatch.setattr(sweeping, "sweep", fail)
    assert sweeping.sweep_against(workspace, old, gpu) == Exit.OK
    assert sweeping.sweep_against(workspace, old, new) == Exit.COULD_NOT_TEST
    monkeypatch.setattr(sweeping, "sweep", lambda *arguments: Result())
    assert sweeping.sweep_against(workspace, old, new) == Exit.OK
    assert f"it crashed\n  Sweep against {old.id}\n" in capsys.readouterr().out
