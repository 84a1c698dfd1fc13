"""Users' projects, made up."""

from pathlib import Path

from benchmarks.scripts import WORKSPACE

_MODULE = "".join(
    f"def step_{n}(rows, scale={n}):\n    return [row * scale + {n} for row in rows if row]\n\n\n"
    for n in range(25)
)


def generated_project(folder: Path, files: int) -> Path:
    """Files of about 100 lines. One in five uses TensorFlow, and starts as one of the repros."""
    repros = [issue.text("repro") for issue in WORKSPACE.issues]
    for number in range(files):
        path = folder / f"package_{number // 100}" / f"module_{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        opening = repros[number // 5 % len(repros)] if number % 5 == 0 else "import json\n"
        path.write_text(f"{opening}\n\n{_MODULE}")
    return folder
