"""IPython's own syntax, as the Python that it runs. Columns stay where they are."""

import ast
import re
from collections.abc import Callable

_OTHER_LANGUAGES = {
    *("bash", "sh", "shell", "system", "sx", "cmd", "powershell", "html", "HTML", "javascript"),
    *("js", "latex", "markdown", "md", "svg", "perl", "ruby", "R", "sql", "bigquery", "dot"),
}
_CELL = re.compile(r"\s*%%(\w*)[ \t]*(.*)")
_OTHER_FILE = re.compile(r"""(\.(?!pyw?\b)\w+|Dockerfile|Makefile)["']?\s*(-a\s*)?$""")
_MAGIC = re.compile(
    r"([ \t]*+)(?:([\w.,()\[\] ]++= *)?(?:%%?[A-Za-z]|![^=]|\?)|[\w.]++\?+$"
    r"|(?:pip|conda|cd|ls|cat|mkdir|rm|cp|mv) [^=])"
)
_RUNS_CODE = ("time", "timeit", "prun", "memit", "lprun", "mprun", "debug")
_TIMER = re.compile(
    rf"%%?(?:{'|'.join(_RUNS_CODE)}) +(?:-[nrplsTDfi] *[\w./]+ +|-[a-z]+ +)*+(?=[^\s-])"
)
_COMPOUND = re.compile(r"(for|while|with|if)\b")
_VARIABLE = re.compile(r"""%(?:set_)?env +(\w+)[ =]+["']?(\w+)""")
_RUN = re.compile(r"""(?m)^[ \t]*%run +(?:-[inet] +)*(?:"([^"]+)"|'([^']+)'|(\S+))""")


def is_python(cell: str) -> bool:
    """Under a cell magic that is not known to take anything else, the body is Python."""
    magic = _CELL.match(cell)
    if not magic:
        return True
    name, arguments = magic.groups()
    if name in ("writefile", "file"):
        return not _OTHER_FILE.search(arguments)
    return "python" in arguments if name == "script" else name not in _OTHER_LANGUAGES


def files_run(text: str) -> list[str]:
    return ["".join(names) for names in _RUN.findall(text)]


def translate(lines: list[str], at: int) -> bool:
    """Turn one line into Python, if it is IPython's."""
    magic = _MAGIC.match(lines[at]) if 0 <= at < len(lines) else None
    if not magic:
        return False
    line, indent, target = lines[at], magic[1], magic[2] or ""
    start = len(indent + target)
    if timer := _TIMER.match(line, start):
        code, width = line[timer.end() :], timer.end() - start
        filler = " " * width if target else "" if _COMPOUND.match(code) else "0;".ljust(width)
        lines[at] = line[:start] + filler + code
    elif variable := _VARIABLE.match(line, start):
        lines[at] = f"{indent}import os; os.environ[{variable[1]!r}] = {variable[2]!r}"
    else:
        lines[at] = f"{indent}pass"
        while line.endswith("\\") and (at := at + 1) < len(lines):
            line, lines[at] = lines[at], ""
    return True


class Exported(ast.NodeTransformer):
    """In a notebook exported as a script, a magic's code is a string. This puts it in its place."""

    def __init__(self, parse: Callable[[list[str]], ast.Module]) -> None:
        self._parse = parse

    def visit_Expr(self, node: ast.Expr) -> ast.stmt | list[ast.stmt]:
        call = node.value
        if not isinstance(call, ast.Call):
            return node
        texts = [str(each.value) for each in call.args if isinstance(each, ast.Constant)]
        match getattr(call.func, "attr", ""), texts:
            case "run_cell_magic", [name, line, body] if is_python(f"%%{name} {line}"):
                code = body
            case "run_line_magic", [name, line]:
                code = f"%{name} {line}"
            case _:
                return node
        statements = self._parse(code.split("\n")).body
        for inner in (each for statement in statements for each in ast.walk(statement)):
            if hasattr(inner, "lineno"):  # all on the call's line, and in their own order
                vars(inner).update(_on_line(inner, node.lineno))
        return statements or node


def _on_line(node: ast.AST, line: int) -> dict[str, int]:
    own = vars(node)
    return {
        "col_offset": own["lineno"] * 10_000 + own["col_offset"],
        "end_col_offset": own["end_lineno"] * 10_000 + own["end_col_offset"],
        "lineno": line,
        "end_lineno": line,
    }
