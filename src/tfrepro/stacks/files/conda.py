"""A conda environment file, with its pip section."""

import re
from collections.abc import Iterator

import yaml

from tfrepro.errors import BadInput
from tfrepro.stacks.files.demand import Demand, Found, Source
from tfrepro.stacks.files.requirements import conda_range, read_line

_MATCH_SPEC = re.compile(r"(?:\S+::)?([A-Za-z0-9_][\w.-]*)\s*([^\[]*)(.*)")
_IN_BRACKETS = re.compile(r"""\bversion\s*=\s*(?:"([^"]*)"|'([^']*)'|([^,\]\s]+))""")


def read_environment(source: Source) -> Iterator[Found]:
    try:
        document = yaml.compose(source.text, yaml.BaseLoader)  # nodes know their lines
    except yaml.YAMLError as error:
        raise BadInput(f"{source.path}: not valid YAML: {_problem(error)}") from None
    except RecursionError:
        raise BadInput(f"{source.path}: its YAML is too deeply nested") from None
    entries = _items(document, "dependencies")
    from_pip = [
        found
        for entry in entries
        for node in _items(entry, "pip")
        if isinstance(node, yaml.ScalarNode)
        and (found := read_line(node.value, source.line(node.start_mark.line + 1)))
    ]
    # pip runs last, and replaces what conda installed.
    replaced = {each.package for each in from_pip if isinstance(each, Demand) and each.exact}
    for node in entries:
        if isinstance(node, yaml.ScalarNode) and (spec := _MATCH_SPEC.fullmatch(node.value)):
            line = source.line(node.start_mark.line + 1)
            bracketed = _IN_BRACKETS.search(spec[3])
            versions = "".join(bracketed.groups("")) if bracketed else spec[2]
            demand = Demand(spec[1], conda_range(versions), line, on_index=False, by_conda=True)
            if demand.package not in replaced:
                yield demand
    yield from from_pip


def _problem(error: yaml.YAMLError) -> str:
    """Without the piece of the line that PyYAML quotes, which may be half a secret."""
    mark = getattr(error, "problem_mark", None)
    return f"line {mark.line + 1}: {getattr(error, 'problem', '')}" if mark else str(error)


def _items(node: yaml.Node | None, key: str) -> list[yaml.Node]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    lists = (v for k, v in pairs if k.value == key and isinstance(v, yaml.SequenceNode))
    return [item for each in lists for item in each.value]
