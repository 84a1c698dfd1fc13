import io
import tarfile

import pytest
from toy_world import wheel

_PROJECT = '[build-system]\nrequires = {tools!r}\nbuild-backend = "backend"\nbackend-path = ["."]\n'
_BACKEND = """
import shutil
{code}
def build_wheel(folder, config_settings=None, metadata_directory=None):
    shutil.copy({file!r}, folder)
    return {file!r}
"""


@pytest.fixture
def publish_source(world):
    """A source archive that runs `code` when it is built. Its requirements need no build."""

    def publish(name, version, code="", tools=(), day="2024-01-01", packing="gz", pythons=None):
        built = f"{name}-{version}-py3-none-any.whl"
        files = {
            "PKG-INFO": f"Metadata-Version: 2.2\nName: {name}\nVersion: {version}\n".encode()
            + (f"Requires-Python: {pythons}\n".encode() if pythons else b""),
            "pyproject.toml": _PROJECT.format(tools=list(tools)).encode(),
            "backend.py": _BACKEND.format(code=code, file=built).encode(),
            built: wheel(name, version),
        }
        with tarfile.open(fileobj=(data := io.BytesIO()), mode=f"w:{packing}") as archive:
            for path, content in files.items():
                entry = tarfile.TarInfo(f"{name}-{version}/{path}")
                entry.size = len(content)
                archive.addfile(entry, io.BytesIO(content))
        world.index.wheels[f"{name}-{version}.tar.{packing}"] = data.getvalue()
        world.index.days[f"{name}-{version}.tar.{packing}"] = day
        world.index.pythons[f"{name}-{version}.tar.{packing}"] = pythons

    return publish
