import pytest
from toy_world import stored

from tfrepro.cli import main
from tfrepro.secrets import masked

WHEEL = "tensorflow-2.15.1-cp311-cp311-manylinux2014_x86_64.whl"
URLS = [
    f"https://me:s3cr3t@host.example/{WHEEL}",
    f"https://s3cr3t@host.example/{WHEEL}",
    f"https://me:s3/cr3t@host.example/{WHEEL}",
    f"https://me:s3@cr/3t@host.example/{WHEEL}",
    f"https://me:{'s3cr3t' * 40}@host.example/{WHEEL}",
    f"https://host.example/s3cr3t/org/{WHEEL}",
    f"https://host.example/{WHEEL}?Signature=s3cr3t&Key=s3cr3t",
    "git+https://me:s3cr3t@host.example/tensorflow.git@v2.15.1",
    "https://host.example/t/s3cr3t/conda-forge",
    "https://host.example/s3cr3t/simple/",
]


@pytest.mark.parametrize("url", URLS)
@pytest.mark.parametrize("line", ["tensorflow @ {}", "-r {}", "tensorflow==2.15.1 {}"])
def test_no_output_has_a_secret_of_a_file(tmp_path, capsys, url, line):
    (file := tmp_path / "needs.txt").write_text(line.format(url))
    main(["stack", str(file)])
    main(["stack", url])
    for format in ("markdown", "json"):
        main(["gate", "--from", "2.15", "--to", str(file), "--format", format])
    output = "".join(capsys.readouterr())
    assert "host.example" in output and "s3" not in output and "3t" not in output


def test_other_addresses_are_left_alone():
    text = "see https://github.com/a/b/issues/1#c-2, https://medium.com/@a/b and a@b.c, C:/x"
    assert masked(text) == text


@pytest.mark.parametrize("form", ["http://me:s3cr3t@{}/simple/", "http://{}/s3cr3t/index/"])
def test_an_indexs_secret_is_neither_shown_nor_stored(world, form):
    index = {"UV_DEFAULT_INDEX": form.format(f"127.0.0.1:{world.index.server_port}")}
    world.index.publish("helper", "1.0")
    output = world.run("run", "--on", "2.1", "--with", "helper", "--", "-c", "pass", **index)
    world.index.stop()
    output += world.run("env", "build", "2.3", status=3, **index)
    output += world.run("env", "build", "2.2.7", status=3, **index)
    assert "s3cr3t" not in output
    assert not [path for path, data in stored(world.cache) if b"s3cr3t" in data]
