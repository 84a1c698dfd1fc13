import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def world(tmp_path):
    from toy_world import World

    world = World(tmp_path)
    yield world
    world.index.stop()


@pytest.fixture
def gate(tmp_path, monkeypatch, capsys):
    from gate_world import GateWorld

    return GateWorld(tmp_path, monkeypatch, capsys)
