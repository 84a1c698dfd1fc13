import json
import os
import re
import shutil
import subprocess
from html import unescape
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tfrepro.cli import main
from tfrepro.environments import interpreters
from tfrepro.stacks.lock import read_lock
from tfrepro.workspace import Workspace

pytestmark = pytest.mark.xdist_group("site")


def text_of(path):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", path.read_text(encoding="utf-8"))).split())


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.links, self.ids = set(), set()
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.links |= {value for name, value in attrs if name in ("href", "src", "action")}
        self.ids |= {value for name, value in attrs if name == "id"}


def test_every_link_is_relative_and_leads_somewhere(site, shipped):
    check_links(site, site.resolve().rglob("*.html"))
    check_links(shipped, shipped.resolve().glob("*.html"))


def check_links(site, paths):
    pages = {path: Page(path) for path in paths}
    for path, page in pages.items():
        for link in map(urlsplit, page.links):
            if link.netloc == "example.com" or link.scheme == "data":
                continue
            target = (path.parent / link.path).resolve() if link.path else path
            assert target.is_relative_to(site.resolve()) and target.is_file(), (path, link)
            assert not link.fragment or link.fragment in (pages.get(target) or Page(target)).ids


def test_an_issue_page_gives_each_message_and_what_advice_works(site):
    text = text_of(site / "issues/rate.html")
    assert re.search(r"TensorFlow 2.16 to 2.17 ?ValueError: Argument not recognized: lr", text)
    assert re.search(r"TensorFlow >=2.18 ?ValueError: Argument\(s\) not recognized", text)
    assert "Use the legacy class. ✓ Works on TensorFlow 2.11 to 2.15. ✕ Does not work on" in text
    assert "Restart the kernel. ✕ Does not work on TensorFlow >=2.11" in text
    assert re.search(r"tfrepro matrix --issue rate --on \S+ --fresh --check", text)


def test_an_issue_page_says_what_is_doubtful(site):
    assert "Unconfirmed. No run has shown" in text_of(site / "issues/gpu-only.html")
    assert "Measured with numpy 99.0." in text_of(site / "issues/dependency.html")
    text = text_of(site / "issues/unsteady.html")
    assert "fresh runs: 1 affected (bad), 1 unaffected" in text
    assert "repro.py: KeyError: a surprise" in text
    assert "fixed.py: ValueError: no cure" in text


def test_a_stack_page_keeps_a_dependency_apart_from_the_stack_as_locked(site):
    text = text_of(site / "stacks/tf2.16.2-py3.11.html")
    changed, _, rest = text.rpartition("Known issues 2")
    known, _, conditional = rest.partition("If you change a dependency 1")
    assert "What changed since TensorFlow 2.15.1" in changed
    assert "Changes symptom 1 Adam(lr=...) is ignored" in changed
    assert "dependency" not in known
    assert "The title of dependency" in conditional
    assert "Nothing has run on this stack." in text_of(site / "stacks/tf2.15.1-py3.11-gpu.html")


def test_each_lock_is_the_one_that_ran(site, catalogue):
    for stack in Workspace(catalogue).stacks:
        assert read_lock(site / "locks" / f"{stack.id}.txt") == stack.lock


def test_the_json_holds_the_whole_record(site, catalogue):
    document = json.loads((site / "record.json").read_bytes())
    workspace = Workspace(catalogue)
    assert [stack["id"] for stack in document["stacks"]] == list(workspace.stacks_by_id)
    assert [issue["slug"] for issue in document["issues"]] == workspace.slugs
    for issue in document["issues"]:
        for stack_id, recorded in workspace.row(issue["slug"]).items():
            cell = issue["cells"][stack_id]
            assert (cell["verdict"], cell["symptom"] or "") == (recorded.verdict, recorded.symptom)
            messages = {name: each["message"] or "" for name, each in cell["outcomes"].items()}
            assert messages == {name: each.message for name, each in recorded.outcomes.items()}
    assert document["issues"][0]["cells"]["tf2.15.1-py3.11"]["standing"] == "dormant"


def test_the_json_holds_the_companion_packages(shipped):
    document = json.loads((shipped / "record.json").read_bytes())
    works = {
        p["name"]: {c["stack"]: c["works"] for c in p["cells"]} for p in document["companions"]
    }
    assert list(works) == [package.name for package in Workspace().companions.packages]
    addons = works["tensorflow-addons"]
    assert (addons["tf2.15.1-py3.11"], addons["tf2.22.1-py3.13"]) == ("0.23.0", None)


def test_every_key_of_the_json_is_documented(site, shipped):
    document = json.loads((site / "record.json").read_bytes())
    issue = document["issues"][0]
    cell = issue["cells"]["tf2.15.1-py3.11"]
    objects = [document, document["stacks"][0], issue, cell, cell["outcomes"]["repro"]]
    objects += [issue["symptoms"][0], issue["scripts"]["repro"]]
    for package in json.loads((shipped / "record.json").read_bytes())["companions"]:
        objects += [package, *package["cells"], *(t for c in package["cells"] for t in c["tries"])]
    manual = (Path(__file__).parents[2] / "docs/report.md").read_text(encoding="utf-8")
    assert [key for each in objects for key in each if f"`{key}`" not in manual] == []


def test_an_empty_catalogue_has_a_site_and_a_report(tmp_path):
    (tmp_path / "repros").mkdir()
    assert main(["report", "--catalogue", str(tmp_path), "--html", str(tmp_path / "site")]) == 0
    assert "0 issues" in text_of(tmp_path / "site/index.html")
    assert not (tmp_path / "REPORT.md").exists()
    assert main(["report", "--catalogue", str(tmp_path)]) == 0
    assert "Issues: **0**" in (tmp_path / "REPORT.md").read_text(encoding="utf-8")


def test_an_empty_name_is_not_taken_for_the_working_folder(catalogue, capsys):
    assert main(["report", "--catalogue", str(catalogue), "--html", ""]) == 2
    assert "--html needs a folder" in capsys.readouterr().err


def test_a_tf_keras_lock_names_its_variable(site):
    assert "TF_USE_LEGACY_KERAS=1" in (site / "locks/tf2.18.1-tfkeras2.18.0-py3.11.txt").read_text()


TRAIN = """
import tensorflow as tf
model = tf.keras.Sequential([tf.keras.layers.Dense(1)])
model.compile("sgd", "mse")
losses = model.fit(tf.ones((2, 1)), tf.fill((2, 1), 9.0), epochs=2, verbose=0).history["loss"]
print(tf.__version__, type(model).__module__.split(".")[0], losses[1] < losses[0])
"""


@pytest.mark.tensorflow
def test_the_commands_of_a_stack_page_give_a_working_tensorflow(site, tmp_path):
    """A tf-keras stack, since its page has the most to get right."""
    stack = Workspace().stacks_by_id["tf2.16.2-tfkeras2.16.0-py3.11"]
    page = (site / f"stacks/{stack.id}.html").read_text(encoding="utf-8")
    commands = unescape(re.search(r"<pre[^>]*><code>(.*?)</code>", page, re.DOTALL)[1])
    shutil.copy(site / f"locks/{stack.id}.txt", tmp_path)
    (tmp_path / "train.py").write_text(TRAIN)
    steps = ['"$0" -m venv env', ". env/bin/activate", commands, "python train.py"]
    done = subprocess.run(
        ["bash", "-ec", "\n".join(steps), interpreters.shared(stack.lock.python)],
        cwd=tmp_path,
        env={**os.environ, "PIP_COMPILE": "0"},  # compiling every module would double the time
        capture_output=True,
        text=True,
    )
    shutil.rmtree(tmp_path / "env")  # a gigabyte, which pytest would keep
    assert done.stdout.endswith("2.16.2 tf_keras True\n"), done.stderr
