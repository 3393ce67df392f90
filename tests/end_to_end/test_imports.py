"""The rules of docs/architecture.md on who imports what, read from the source's syntax trees."""

import ast
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
FOLDERS = [*ROOT.glob("packages/*/"), ROOT / "data_warehouse", ROOT / "orchestration"]
SUPPORT = {"tamil-text", "tamil-compute"}
COMMANDS = "tamil_mt.cli, tamil_qa.cli, tlmr.cli, paraphrase_models.cli, efficiency_metrics.cli"
TRAINING = (
    "tamil_compute.training",
    "tamil_mt.training",
    "tamil_mt.study",
    "tamil_mt.segmentation.training",
    "tamil_mt.translator",
    "tamil_mt.engines.batched",
    "tamil_qa.similarity.training",
    "tlmr",
    "paraphrase_models.finetune",
    "paraphrase_models.ranking.evaluate",
    "efficiency_metrics",
)
ON_A_GPU_HOST = {
    *("torch", "transformers", "tokenizers", "safetensors", "huggingface-hub", "filelock", "tqdm", "regex"),
    "psutil",
    *("numpy", "numba", "scipy", "scikit-learn", "pyarrow", "sentencepiece", "sacrebleu", "typer"),
}
# Dagster starts the web server as a program, and xgboost-cpu is xgboost without CUDA.
NEVER_IMPORTED, SAME_AS = {"dagster-webserver"}, {"xgboost-cpu": "xgboost"}


def imports(node, lazy=False):
    """Each imported name, and whether it is lazy: inside a function, or for the type checker only."""
    if isinstance(node, ast.Import):
        yield from ((alias.name, lazy) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        assert not node.level, "these tests follow absolute imports only"
        yield from ((f"{node.module}.{alias.name}", lazy) for alias in node.names)
    lazy |= isinstance(node, ast.FunctionDef)
    lazy |= isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from imports(child, lazy)


PROJECTS, OWNER, IMPORTS = {}, {}, {}
for folder in FOLDERS:
    project = tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]
    PROJECTS[project["name"]] = project
    for path in (folder / "src").rglob("*.py"):
        source = path.read_text("utf-8")
        if "# /// script" not in source:  # such a script declares its own dependencies
            module = ".".join(path.relative_to(folder / "src").with_suffix("").parts)
            module = module.removesuffix(".__init__")
            OWNER[module], IMPORTS[module] = project["name"], list(imports(ast.parse(source)))
PACKAGES = sorted(PROJECTS.keys() - {"tamilbench"})


@pytest.fixture(scope="module")
def providers():
    """The distributions behind imported names."""
    installed = packages_distributions()

    def provider(top):
        name = canonicalize_name(OWNER.get(top) or installed.get(top, [top])[0])
        return SAME_AS.get(name, name)

    return lambda names: {*map(provider, {name.split(".")[0] for name in names} - sys.stdlib_module_names)}


def modules_under(*prefixes):
    assert set(prefixes) <= OWNER.keys()
    return [module for module in OWNER if f"{module}.".startswith(tuple(f"{one}." for one in prefixes))]


def imported_by(package, lazily=(False, True)):
    modules = [module for module, owner in OWNER.items() if owner == package]
    return {name for module in modules for name, lazy in IMPORTS[module] if lazy in lazily}


def loaded_with(modules):
    """Every name that importing these would import, followed through all of our packages."""
    found, waiting = set(), list(modules)
    while waiting:
        if (name := waiting.pop()) and name not in found:
            found.add(name)
            waiting += [name.rpartition(".")[0], *(one for one, lazy in IMPORTS.get(name, ()) if not lazy)]
    return found


def declared(package, extras=None, follow=False):
    """With all of its extras, unless some are named. `follow` adds what its siblings bring."""
    optional = PROJECTS[package].get("optional-dependencies", {})
    lines = [line for extra in (optional if extras is None else extras) for line in optional[extra]]
    names = {package}
    for needed in map(Requirement, PROJECTS[package]["dependencies"] + lines):
        names.add(SAME_AS.get(needed.name, needed.name))
        if follow and needed.name in PROJECTS:
            names |= declared(needed.name, needed.extras, follow)
    return names


@pytest.mark.parametrize("package", PROJECTS)
def test_each_declares_exactly_what_it_imports(package, providers):
    assert providers(imported_by(package)) | {package} == declared(package) - NEVER_IMPORTED


@pytest.mark.parametrize("package", PROJECTS)
def test_each_asks_for_the_extras_that_it_needs_of_a_sibling(package, providers):
    assert providers(loaded_with(imported_by(package))) <= declared(package, follow=True)


@pytest.mark.parametrize("package", PROJECTS)
def test_the_top_level_and_the_command_need_no_extra(package, providers):
    entries = [module for module, owner in OWNER.items() if owner == package and "." not in module]
    entries += [script.partition(":")[0] for script in PROJECTS[package].get("scripts", {}).values()]
    assert providers(loaded_with(entries)) <= declared(package, extras=(), follow=True)


@pytest.mark.parametrize("package", PACKAGES)
def test_packages_never_import_dagster_or_the_orchestration(package, providers):
    assert not [name for name in providers(imported_by(package)) if name.startswith("dagster")]
    assert "tamilbench" not in declared(package, follow=True)


@pytest.mark.parametrize("package", PACKAGES)
def test_any_sibling_but_the_support_packages_is_a_lazy_extra(package, providers):
    needed = providers(imported_by(package, lazily=[False])) | declared(package, extras=())
    assert needed & PROJECTS.keys() <= SUPPORT | {package}


def test_the_text_package_and_the_tokenizer_need_no_torch(providers):
    light = declared("tlmr-tokenizer-and-pretrain", extras=(), follow=True)
    assert providers(loaded_with(modules_under("tlmr.corpus", "tlmr.tokenizer"))) <= light
    assert {"torch", "transformers", "tamil-compute"}.isdisjoint(light | declared("tamil-text"))


def test_training_code_imports_on_a_bare_gpu_host(providers):
    allowed = ON_A_GPU_HOST | set(PACKAGES)
    missing = {module: providers(loaded_with([module])) - allowed for module in modules_under(*TRAINING)}
    assert not {module: names for module, names in missing.items() if names}


@pytest.mark.parametrize(
    "modules, unwanted",
    [
        (f"{COMMANDS}, tamilbench.cli", {"torch", "dagster", "polars"}),
        ("tamilbench.definitions", {"torch", "transformers"}),
    ],
)
def test_starting_up_imports_nothing_heavy(modules, unwanted):
    script = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert unwanted.isdisjoint(loaded)
