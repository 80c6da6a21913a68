"""Who may import whom."""

import ast
import functools
import graphlib

import pytest

from cruet import paths

#: What builds, assembles or simulates. All else in the package, but the command line, signs.
BUILD_TOOLS = "isa litex model sim soc toolchain uio"

#: The only ways from the one to the other. Each is taken late, and only when it is needed.
DOORS = {"cruet.connect", "cruet.crypto.library"}


def module_name(path):
    base = paths.PACKAGE.parent if path.is_relative_to(paths.PACKAGE) else paths.ROOT
    return ".".join(path.relative_to(base).with_suffix("").parts).removesuffix(".__init__")


@functools.cache
def modules():
    folders = [paths.PACKAGE, *(paths.ROOT / name for name in ("rtl", "scripts", "sim"))]
    return {module_name(path): path for folder in folders for path in folder.rglob("*.py")}


def imports(path, *, late=True):
    """The dotted names that a file imports; without `late`, only those outside functions."""
    tree = ast.parse(path.read_text())
    for node in ast.walk(tree) if late else tree.body:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = "." * node.level + (node.module or "")
            yield from (f"{package}.{alias.name}" for alias in node.names)


def part(name):
    """`cruet.link.link.Link` is in the part `cruet.device`."""
    return ".".join(name.split(".")[:2])


def is_build_tool(name):
    return part(name) in {f"cruet.{tool}" for tool in BUILD_TOOLS.split()}


def from_tests_folder(path):
    neighbours = {file.stem for file in path.parent.glob("*.py") if path.parent.name == "tests"}
    return [
        name
        for name in imports(path)
        if "tests" in name.split(".") or name.lstrip(".").split(".")[0] in neighbours
    ]


def test_the_parts_of_the_package_and_the_soc_form_no_cycle():
    needs = {}
    for name, path in modules().items():
        if name.startswith(("cruet.", "rtl.")):
            others = {part(each) for each in imports(path)} & modules().keys()
            needs.setdefault(part(name), set()).update(others - {part(name)})
    assert "cruet.hdl" in needs["rtl.soc"]
    needs["cruet.soc"].add("rtl.soc")  # it runs that as a program
    graphlib.TopologicalSorter(needs).prepare()


def test_signing_code_imports_no_build_tool():
    wrong = [
        f"{name} imports {target}"
        for name, path in modules().items()
        if name.split(".")[0] == "cruet" and not is_build_tool(name) and part(name) != "cruet.cli"
        for target in imports(path, late=name not in DOORS)
        if is_build_tool(target) or target.split(".")[0] in ("rtl", "scripts", "sim")
    ]
    assert wrong == []


def test_each_folder_imports_only_those_below_it():
    layers = ["cruet", "rtl", "sim", "scripts"]
    wrong = [
        f"{name} imports {target}"
        for name, path in modules().items()
        for target in imports(path)
        if target.split(".")[0] in layers[layers.index(name.split(".")[0]) + 1 :]
    ]
    assert wrong == []


@pytest.mark.parametrize("folder", ["scripts", "sim"])
def test_nothing_imports_from_a_tests_folder(folder):
    found = {path: from_tests_folder(path) for path in (paths.ROOT / folder).rglob("*.py")}
    assert {str(path): names for path, names in found.items() if names} == {}


@pytest.mark.parametrize("line", ["from sw_host.tests import links", "from helper import check"])
def test_such_an_import_is_noticed(line, tmp_path):
    folder = tmp_path / "tests"
    folder.mkdir()
    (folder / "helper.py").touch()
    (folder / "test_it.py").write_text(line)
    assert from_tests_folder(folder / "test_it.py")
