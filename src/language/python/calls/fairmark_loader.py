"""Loads a hand-in's modules a statement at a time, and passes over those that fail, such as test code."""

from __future__ import annotations
import __future__

import ast
import builtins
import importlib.machinery
import importlib.util
import os
import sys
from types import ModuleType
from typing import Any, NoReturn

import fairmark_values

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
FOLDER = os.getcwd() + os.sep

# Code that catches everything may ask again for ever. The process then ends, and the next passes that statement over.
MAX_QUESTIONS = 100


class AsksForInput(BaseException):
    """It is no Exception, so that a loop which asks again after a bad answer does not catch it."""


class PassedOver:
    """A statement, and the names that it would have given a value."""

    def __init__(self, statement: ast.stmt, file: str, line: int, message: str) -> None:
        self.report = [file, line, message]
        self.mentions = names_in(statement)
        self.definitions = {node.name for node in ast.walk(statement) if isinstance(node, DEFINITIONS)}
        self.names = set(self.definitions)
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self.names.add(node.id)
            elif isinstance(node, ast.alias):
                self.names.add(node.asname or node.name.partition(".")[0])


def names_in(code: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(code) if isinstance(node, ast.Name)}


def names_called_in(code: ast.AST) -> set[str]:
    return {node.func.id for node in ast.walk(code) if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)}


def only_shows(statement: ast.stmt) -> bool:
    """Whether it is a `print` or an `assert`, which nothing needs, but whose calls might change what functions use."""
    call = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(statement, ast.Assert) or (isinstance(call, ast.Call) and getattr(call.func, "id", "") == "print")


def is_main_guard(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and "__name__" in names_in(statement.test) and not statement.orelse


def flush(stream: Any) -> bool:
    """False if the hand-in has closed it, or taken its buffer."""
    try:
        stream.flush()
    except (AttributeError, ValueError):
        return False
    return True


def places_of(error: BaseException) -> list[list[Any]]:
    """The hand-in's files and lines, the innermost first."""
    places: list[list[Any]] = []
    frame = error.__traceback__
    while frame is not None:
        places.insert(0, [frame.tb_frame.f_code.co_filename, frame.tb_lineno])
        frame = frame.tb_next
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.insert(0, [error.filename, error.lineno])

    own = [[file[len(FOLDER) :], line] for file, line in places if file.startswith(FOLDER)]
    return [place for place in own if not place[0].startswith(".fairmark")][:8]


def message_of(error: BaseException) -> str:
    try:
        return str(error)[:500]
    except Exception:
        return ""


class Loader:
    """It is a finder too, so that a module which another imports is loaded in the same way."""

    def __init__(self, skipped: list[list[Any]]) -> None:
        self.passed_over: list[PassedOver] = []
        self.modules: dict[str, ModuleType] = {}
        self._skipped = {(file, line): message for file, line, message in skipped}
        self._progress = os.dup(1)
        self._is_loading = False
        self._questions = 0
        self._shared_data: set[str] = set()
        self._guarded: list[PassedOver] = []

    def load(self, files: list[str]) -> None:
        """What the code prints meanwhile is dropped."""
        sys.path[0] = FOLDER
        sys.meta_path.insert(0, self)
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 1)
        real_input, builtins.input = builtins.input, self._refuse_input
        self._is_loading = True

        for file in files:
            self.modules[file] = self._load_file(file)

        self._is_loading = False
        builtins.input = real_input
        # A stream of the hand-in's own would close the buffer that it shares, once nothing held it.
        self._own_stdout = sys.stdout
        flush(self._own_stdout)
        if flush(sys.__stdout__):
            sys.stdout = sys.__stdout__
        else:
            sys.stdout = os.fdopen(1, "w", buffering=1, encoding="utf-8", closefd=False)
        os.dup2(self._progress, 1)

    def worth_telling(self) -> list[PassedOver]:
        """Those that touch data which the functions use too, and so may have left it unfinished."""
        return [it for it in self.passed_over if it.mentions & self._shared_data]

    def would_have_made(self, name: str) -> PassedOver | None:
        return next((it for it in self.passed_over if name in it.names or "*" in it.names), None)

    def guard_around(self, name: str, is_function: bool) -> PassedOver | None:
        """The `if __name__ == "__main__":` under which a name is made, if there is one."""
        return next((it for it in self._guarded if name in (it.definitions if is_function else it.names)), None)

    def find_spec(self, name: str, path: Any, target: Any = None) -> importlib.machinery.ModuleSpec | None:
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        if not self._is_loading or spec is None or not str(spec.origin).startswith(FOLDER):
            return None
        if name in sys.builtin_module_names or not str(spec.origin).endswith(".py"):
            return None
        spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, _: object) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        path = str(module.__file__)
        with open(path, "rb") as source:
            tree = ast.parse(source.read(), path)
        features = compile(tree, path, "exec", dont_inherit=True).co_flags & __future__.annotations.compiler_flag
        module.__doc__ = ast.get_docstring(tree, clean=False)

        names, functions = vars(module), {}
        for statement in tree.body:
            self._run(statement, path, features, names)
            if isinstance(statement, DEFINITIONS) and statement.name in names:
                functions[statement.name] = names[statement.name]
            else:
                # Test code may well say `mean = mean(numbers)`.
                names.update({name: it for name, it in functions.items() if not callable(names.get(name))})

        definitions = [it for it in tree.body if isinstance(it, DEFINITIONS)]
        # It may say `sum = 0` too, where a function calls `sum`.
        for name in set().union(*map(names_called_in, definitions)):
            if hasattr(builtins, name) and not callable(names.get(name, len)):
                del names[name]

        for name in set().union(*map(names_in, definitions)):
            if isinstance(names.get(name), (list, dict, set, int, float, str)):
                self._shared_data.add(name)

    def _load_file(self, file: str) -> ModuleType:
        folder, name = os.path.split(FOLDER + file[: -len(".py")])
        if os.path.exists(os.path.join(folder, "__init__.py")) and folder + os.sep != FOLDER:
            return importlib.import_module(file[: -len(".py")].replace("/", ".").replace(".__init__", ""))
        if getattr(sys.modules.get(name), "__file__", None) == FOLDER + file:
            return sys.modules[name]

        sys.path.insert(0, folder)
        module = ModuleType(name)
        module.__file__ = FOLDER + file
        sys.modules[name] = module
        self.exec_module(module)
        return module

    def _run(self, statement: ast.stmt, path: str, features: int, names: dict[str, Any]) -> None:
        file, line = path[len(FOLDER) :], statement.lineno
        if (file, line) in self._skipped:
            self.passed_over.append(PassedOver(statement, file, line, self._skipped[file, line]))
            return

        if only_shows(statement):
            return
        if is_main_guard(statement):
            message = 'what is under `if __name__ == "__main__":` does not run when the file is imported'
            self._guarded.append(PassedOver(statement, file, line, message))

        os.write(self._progress, f"{fairmark_values.write([file, line])}\n".encode())
        try:
            code = compile(ast.Module([statement], []), path, "exec", features, dont_inherit=True)
            exec(code, names)  # noqa: S102
        except AsksForInput:
            self.passed_over.append(PassedOver(statement, file, line, "it asks for input"))
        except BaseException as error:
            if isinstance(error, SyntaxError) or isinstance(statement, ast.ClassDef):
                file, line = (places_of(error) or [[file, line]])[0]
            self.passed_over.append(PassedOver(statement, file, line, f"{type(error).__name__}: {message_of(error)}"))

    def _refuse_input(self, *_: object) -> NoReturn:
        self._questions += 1
        if self._questions > MAX_QUESTIONS:
            os._exit(1)
        raise AsksForInput
