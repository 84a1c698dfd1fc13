"""One rewrite, carried out on one use."""

import ast
import re
from functools import cached_property

from tfrepro.analysis.scopes import Function, Scope
from tfrepro.analysis.uses import Use
from tfrepro.analysis.values import SHIMMED, UNKNOWN, roots_among
from tfrepro.catalogue.rewrite import Literal, Rewrite
from tfrepro.census.api import Api
from tfrepro.census.breaks import census_name
from tfrepro.census.facts import Signature
from tfrepro.rules.rewrites.arguments import Call
from tfrepro.rules.rewrites.draft import Draft
from tfrepro.rules.rewrites.edits import Rank
from tfrepro.rules.rewrites.layout import NoEdit
from tfrepro.rules.rewrites.renaming import repoint
from tfrepro.rules.rewrites.sequential import put_first
from tfrepro.rules.rewrites.templates import Templates

_SIMPLE = (ast.Expr, ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Return)
_MAY_NOT_RUN_ONCE = (
    ast.Lambda,
    ast.IfExp,
    ast.BoolOp,
    ast.ListComp,
    ast.SetComp,
    ast.DictComp,
    ast.GeneratorExp,
)
_STRING = re.compile(r"""(?s)([a-zA-Z]*)('''|\"\"\"|'|")(.*)\2""")


class Rewriting:
    """`node` is the use's own in the text. For a traced call, another one was judged."""

    def __init__(
        self, draft: Draft, rewrite: Rewrite, use: Use, node: ast.expr, name: str, source: Api
    ) -> None:
        self._draft, self._layout, self._rewrite = draft, draft.layout, rewrite
        self._use, self._name, self._source = use, name, source
        self._callee = node.func if isinstance(node, ast.Call) and use.kind == "call" else node
        parent = self._layout.parents[self._callee]
        is_called = isinstance(parent, ast.Call) and parent.func is self._callee
        self._call_node = parent if isinstance(parent, ast.Call) and is_called else None
        self._templates = Templates(draft, keras_root(use, name), self._lookup)
        self.subject: ast.expr = self._call_node or node

    def carry_out(self) -> None:
        rewrite, draft, templates = self._rewrite, self._draft, self._templates
        if rewrite.only is not None:
            given = {each.parameter for each in self._call.given}
            if not (
                self._call.is_complete
                and given <= {rewrite.keywords.get(n, n) for n in rewrite.only}
            ):
                raise NoEdit
        if rewrite.imports:
            repoint(draft, rewrite.imports)
        if rewrite.wrap:
            self._require_its_own_name()
            is_call = "$it" in rewrite.wrap or self._use.kind == "call"
            templates.put(self.subject if is_call else self._callee, rewrite.wrap)
        if rewrite.name:
            self._require_its_own_name()
            draft.replace_node(
                self._callee, draft.speller.spell(templates.rooted(self._new(rewrite.name)))
            )
        if rewrite.method:
            self._rename_method(self._new(rewrite.method))
        if rewrite.receiver:
            if not isinstance(self._callee, ast.Attribute):
                raise NoEdit
            templates.put(self._callee.value, rewrite.receiver)
        if rewrite.first_layer:
            put_first(draft, self.subject, self._use, templates.code(rewrite.first_layer))
        if rewrite.edits_arguments:
            self._edit_arguments()
        self._add_statements()
        if rewrite.setup:
            set_up(draft, templates, rewrite.setup)
        templates.check_effects()
        if not rewrite.imports:
            self._doubt_a_namesake()

    @cached_property
    def _call(self) -> Call:
        if not self._call_node:
            raise NoEdit
        name = self._name
        if name.startswith(UNKNOWN):
            name = f"{keras_root(self._use, name) or 'tensorflow.keras'}.Model().{self._word}"
        facts = (api.fact(census_name(name)) for api in (self._source, self._draft.imports.target))
        signature = next((fact.parameters for fact in facts if fact.parameters), None)
        signature = signature or Signature(list(self._rewrite.only or ()), {}, [], False, False)
        return Call(self._draft, self._call_node, signature, self._rewrite.keywords)

    @property
    def _word(self) -> str:
        return self._name.rpartition(".")[2]

    def _new(self, template: str) -> str:
        return new_name(self._rewrite, template, self._word)

    def _lookup(self, key: str) -> ast.expr | str:
        if key == "it":
            return self.subject
        if key == "receiver" and isinstance(self._callee, ast.Attribute):
            return self._callee.value
        if given := self._call.find(key):
            return given.value
        if default := self._call.is_complete and self._call.default(key):
            return default
        raise NoEdit

    @cached_property
    def _values(self) -> tuple[object, ...]:
        return self._use.evaluator.values(self._callee, self._use.scope)

    def _require_its_own_name(self) -> None:
        """A subclass or a variable stands for the library's name, but is not to be replaced."""
        callee = self._callee
        if isinstance(callee, ast.Attribute):
            is_own = callee.attr == self._word
        else:
            bindings = self._use.scope.lookup(getattr(callee, "id", ""), (callee.lineno, 0))
            is_own = isinstance(callee, ast.Name) and not any(
                isinstance(each.source, ast.expr | Scope) for each in bindings
            )
        if not is_own or any(isinstance(each, Scope) for each in self._values):
            raise NoEdit

    def _rename_method(self, word: str) -> None:
        callee = self._callee
        if not isinstance(callee, ast.Attribute) or callee.attr != self._word:
            raise NoEdit
        end = self._layout.range(callee)[1]
        self._draft.replacements.append(self._layout.replace(end - len(callee.attr), end, word))
        around = (scope.node for scope in self._use.scope.outwards())
        if ast.unparse(callee.value) == "self" and any(
            isinstance(node, Function) and node.name == word for node in around
        ):
            self._draft.doubts.append(f"`{word}` would then call itself")

    def _doubt_a_namesake(self) -> None:
        is_traced = self._use.node not in (self.subject, self._callee)
        values = self._draft.imports.certain.values(self._callee, self._use.scope)
        certain = is_traced or all(
            isinstance(each, str) and not each.lstrip(SHIMMED).startswith(UNKNOWN)
            for each in values
        )
        if isinstance(self._callee, ast.Attribute) and not certain:
            word = self._callee.attr
            because = f"a class of this project has its own `{word}`, and this may be one of them"
            self._draft.doubts_if.append((("defines", word), because))

    def _edit_arguments(self) -> None:
        rewrite, call, templates = self._rewrite, self._call, self._templates
        dropped = [each.value for name in rewrite.drop if (each := call.drop(name))]
        call.rename_keywords()
        if rewrite.name_from is not None:
            call.name_from(rewrite.name_from)
        for name, template in rewrite.set.items():
            if given := call.find(name):
                templates.put(given.value, template)
            else:
                call.add(name, templates.code(template))
        for name, template in rewrite.default.items():
            if (
                not call.find(name)
                and call.is_complete
                and (template != f"${name}" or call.default(name))
            ):
                call.add(name, templates.code(template))
        for node in ast.walk(call.node) if rewrite.strings else ():
            if (
                isinstance(node, ast.Constant)
                and node.value in rewrite.strings
                and self._is_value(node)
            ):
                templates.put(node, rewrite.strings[str(node.value)])
        if rewrite.literal:
            self._edit_literal(rewrite.literal)
        call.finish()
        for node in dropped:
            templates.remove(node)
            templates.check_dropped(node)

    def _is_value(self, node: ast.expr) -> bool:
        """Whether it is an argument or an item of one, and neither a key nor a name."""
        while (parent := self._layout.parents[node]) is not self._call_node:
            if isinstance(parent, ast.keyword):
                return parent.arg != "name" and self._layout.parents[parent] is self._call_node
            if not isinstance(parent, ast.List | ast.Tuple | ast.Dict) or node in getattr(
                parent, "keys", ()
            ):
                return False
            node = parent
        return True

    def _edit_literal(self, literal: Literal) -> None:
        given = self._call.find(literal.argument)
        node = self._last_string(given.value if given else None, self._use.scope)
        string = _STRING.fullmatch(self._layout.text_of(node))
        if not string:
            raise NoEdit
        start = self._layout.range(node)[0]
        new = re.sub(literal.pattern, literal.becomes, string[3], count=0 if literal.every else 1)
        self._draft.replacements.append(
            self._layout.replace(start + string.start(3), start + string.end(3), new)
        )

    def _last_string(self, node: ast.AST | None, scope: Scope) -> ast.expr:
        for _ in range(10):  # variables may be defined by each other
            match node:
                case ast.Constant(str()) | ast.JoinedStr():
                    return node
                case ast.Name():
                    bindings = scope.lookup(node.id, (node.lineno, node.col_offset))
                    if len(bindings) != 1 or not isinstance(bindings[0].source, ast.expr):
                        break
                    node, scope = bindings[0].source, bindings[0].scope
                case ast.BinOp(left, ast.Mod()) | ast.Call(ast.Attribute(left, "format")):
                    node = left
                case ast.BinOp(right=last) | ast.Call(args=[*_, last]):
                    node = last
        raise NoEdit

    def _add_statements(self) -> None:
        rewrite, layout = self._rewrite, self._layout
        if not (rewrite.before or rewrite.after):
            return
        statement = layout.statement(self.subject)
        if not isinstance(statement, _SIMPLE) or (
            rewrite.after and isinstance(statement, ast.Return)
        ):
            raise NoEdit
        if any(isinstance(each, _MAY_NOT_RUN_ONCE) for each in layout.ancestors(self.subject)):
            raise NoEdit
        if rewrite.before:
            code = self._templates.code(rewrite.before)
            self._draft.replacements.append(layout.before(statement, code, Rank.BEFORE))
        if rewrite.after:
            code = self._templates.code(rewrite.after)
            self._draft.replacements.append(layout.after(statement, code, Rank.AFTER))


def set_up(draft: Draft, templates: Templates, template: str) -> None:
    """Puts code after the imports, unless an earlier edit has."""
    code = templates.code(template.strip(), draft.speller.elsewhere())
    if " ".join(code.split()) in draft.layout.squeezed:
        return
    defined = re.findall(r"(?m)^(?:def|class) (\w+)", code)
    if draft.imports.taken.intersection(defined):
        raise NoEdit
    replacement = draft.speller.beside_imports(f"\n\n{code}" if defined else code, Rank.SETUP)
    draft.replacements.append(replacement)
    if defined:  # two empty lines follow the last definition
        following = draft.layout.text[replacement.start : replacement.start + 3]
        empty = len(following) - len(following.lstrip("\n")) - (replacement.text[0] == "\n")
        padding = "\n" * (2 - empty) * bool(following)
        draft.insert(replacement.start, padding, Rank.PADDING)
    draft.claims.add((code, replacement.start))


def new_name(rewrite: Rewrite, template: str, word: str) -> str:
    if rewrite.words and not {word, "*"} & rewrite.words.keys():
        raise NoEdit
    return template.replace("$word", rewrite.words.get(word, word))


def keras_root(use: Use, name: str) -> str:
    """What `<keras>` means here. Empty if the file has several Kerases, or none."""
    given = [each for argument in use.arguments.by_key.values() for each in argument.names]
    roots = use.keras_roots([name] if roots_among([name]) else given)
    return next(iter(roots)) if len(roots) == 1 else ""
