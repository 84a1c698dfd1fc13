"""A catalogue, a cache and a package index of a test's own.

The index serves toy wheels named tensorflow, so that the real installers, runner and command
line can be put through faults in a second or two. Nothing here claims to test TensorFlow.
"""

import hashlib
import http.server
import io
import json
import os
import subprocess
import sys
import threading
import zipfile
from base64 import b64encode, urlsafe_b64encode

from tfrepro.environments import interpreters
from tfrepro.stacks.lock import Lock, Pin
from tfrepro.storage import cache
from tfrepro.workspace import Workspace

ISSUE = """
title = "Release 2.2 cannot count"
nature = "library-bug"
area = "numerics"
sources = []
reported = "2.2"
cause = "It is a toy."
fix = "Do not count."

[[symptoms]]
name = "miscount"
kind = "error"
summary = "It raises."
type = "ValueError"
pattern = "cannot count"
"""
REPRO = "import tensorflow as tf\ntf.count()\n"
FIXED = "import tensorflow as tf\nassert tf.__version__\n"
_LIBRARY = """
__version__ = {version!r}
def count():
    if __version__.startswith("2.2"):
        raise ValueError("cannot count")
"""


def wheel(name, version, needs=(), code="", pythons=None, folder=""):
    info = f"{name}-{version}.dist-info"
    files = {
        f"{folder or name}/__init__.py": _LIBRARY.format(version=version) + code,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        + (f"Requires-Python: {pythons}\n" if pythons else "")
        + "".join(f"Requires-Dist: {line}\n" for line in needs),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = (
        "".join(
            f"{path},sha256={urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).decode()},\n"
            for path, text in files.items()
        )
        + f"{info}/RECORD,,\n"
    )
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for path, text in files.items():
            archive.writestr(zipfile.ZipInfo(path), text)
    return data.getvalue()


class Index(http.server.ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.socket = tls.wrap_socket(self.socket, server_side=True) if tls else self.socket
        self.asked = []
        self.login = None
        self.has_dates = True
        self.url = f"http://127.0.0.1:{self.server_port}/simple/"
        self.wheels = {}
        self.days = {}
        self.pythons = {}
        self.downloads = []
        self.stalled = set()
        self.asked_for_stalled = threading.Event()
        self.release = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def publish(
        self,
        name,
        version,
        tag="py3-none-any",
        needs=(),
        code="",
        day="2024-01-01",
        pythons=None,
        folder="",
    ):
        file = f"{name}-{version}-{tag}.whl"
        data = self.wheels[file] = wheel(name, version, needs, code, pythons, folder)
        self.days[file], self.pythons[file] = day, pythons
        return Pin(name, version, f"--hash=sha256:{hashlib.sha256(data).hexdigest()}")

    def stop(self):
        self.release.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that was killed has gone away."""


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        index, name = self.server, self.path.strip("/").rpartition("/")[2]
        index.asked.append(self.path)
        if (
            index.login
            and self.headers["Authorization"] != f"Basic {b64encode(index.login).decode()}"
        ):
            return self.send_error(401)
        if any(version in name for version in index.stalled):
            index.asked_for_stalled.set()
            index.release.wait(120)
        if name in index.wheels:
            index.downloads += [name] if self.command == "GET" else []
            return self._send(index.wheels[name], "application/octet-stream")
        files = [
            {
                "filename": file,
                "url": f"/files/{file}",
                "hashes": {"sha256": hashlib.sha256(data).hexdigest()},
                "size": len(data),
                "requires-python": index.pythons.get(file),
                **({"upload-time": f"{day}T00:00:00Z"} if index.has_dates and day else {}),
            }
            for file, data in index.wheels.items()
            if file.startswith(f"{name.replace('-', '_')}-")
            for day in [index.days.get(file, "2024-01-01")]
        ]
        if not files:
            return self.send_error(404)
        page = {"meta": {"api-version": "1.1"}, "name": name, "files": files, "versions": []}
        self._send(json.dumps(page).encode(), "application/vnd.pypi.simple.v1+json")

    do_HEAD = do_GET

    def _send(self, data, content_type):
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(data)

    def log_message(self, *arguments):
        pass


def stored(folder):
    """Each file under a folder, with its bytes."""
    return [(path, path.read_bytes()) for path in folder.rglob("*") if path.is_file()]


class World:
    """Stacks 2.1, 2.2 and 2.3, and the issue `miscount`, which affects 2.2."""

    def __init__(self, folder):
        self.root, self.cache = folder / "catalogue", folder / "cache"
        self.folder = self.root
        self.index = Index()
        self.python = Workspace().stacks_by_id["tf2.15.1-py3.11"].lock.python
        interpreters.shared(self.python)
        self.cache.mkdir()
        (self.cache / "pythons").symlink_to(cache("pythons"))
        (self.root / "matrix" / "locks").mkdir(parents=True)
        table = ""
        for version in ("2.1.0", "2.2.0", "2.3.0"):
            table += f'[[stack]]\naxis = "tensorflow"\ntensorflow = "{version}"\n'
            table += 'python = "3.11"\ndefault = true\n\n'
            pins = {"tensorflow": self.index.publish("tensorflow", version)}
            self.lock(version).write_text(str(Lock(self.python, pins, "2024-01-01", "2.0", 1)))
        (self.root / "matrix" / "stacks.toml").write_text(table)
        self.add("miscount")
        self.variables = {
            "TFREPRO_CACHE": str(self.cache),
            "TFREPRO_CATALOGUE": str(self.root),
            "UV_DEFAULT_INDEX": self.index.url,
            "UV_HTTP_RETRIES": "0",
            "PIP_CONFIG_FILE": os.devnull,
            "TMPDIR": str(folder),
        }

    def lock(self, version):
        return self.root / "matrix" / "locks" / f"tf{version}-py3.11.txt"

    def add(self, slug, toml="", **scripts):
        folder = self.root / "repros" / slug
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "issue.toml").write_text(ISSUE + toml)
        for name, source in ({"repro": REPRO, "fixed": FIXED} | scripts).items():
            (folder / f"{name}.py").write_text(source)

    def start(self, *arguments, module="tfrepro", python=sys.executable, **variables):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST")}
        return subprocess.Popen(
            [python, "-m", module, *map(str, arguments)],
            env=inherited | self.variables | variables,
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments, status=0, **options):
        """Standard output and then standard error, after checking the exit status."""
        process = self.start(*arguments, **options)
        output = "".join(process.communicate(timeout=300))
        assert process.returncode == status, output
        assert "Traceback" not in output, output
        return output

    def verdicts(self, slug="miscount"):
        workspace = Workspace(self.root)
        return {id[2:5]: cell.verdict for id, cell in workspace.row(slug).items()}

    def files(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}
