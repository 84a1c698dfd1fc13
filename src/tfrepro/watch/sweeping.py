"""Sweeping a new stack against its neighbour."""

from tfrepro.errors import CouldNotTest, Exit
from tfrepro.stacks.stack import Stack
from tfrepro.sweep.explained import explanations_of
from tfrepro.sweep.plan import Plan, can_sweep
from tfrepro.sweep.search import sweep
from tfrepro.sweep.summary import summary
from tfrepro.workspace import Workspace


def sweep_against(workspace: Workspace, baseline: Stack, stack: Stack) -> Exit:
    """Does nothing for a GPU stack, or a catalogue whose census gives no cases."""
    plan = Plan(workspace.census, workspace.stacks)
    if not (can_sweep(baseline) and can_sweep(stack) and plan.cases):
        return Exit.OK
    explanations = explanations_of(workspace)
    try:
        result = sweep(plan, [(baseline, stack)], explanations, lambda _: None)
    except CouldNotTest as error:
        print(f"  {error}")
        return Exit.COULD_NOT_TEST
    lines = "\n".join(summary(result, explanations)).splitlines()
    print(f"  Sweep against {baseline.id}", *(f"    {line}" for line in lines if line), sep="\n")
    return Exit.FINDINGS if result.findings else Exit.OK
