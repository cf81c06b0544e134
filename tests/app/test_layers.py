import subprocess
import sys


def libraries_loaded_by(statements):
    code = f"""
import pkgutil, sys, importlib
before = set(sys.modules)
import schedules
{statements}
print(*{{name.split(".")[0] for name in set(sys.modules) - before}} - sys.stdlib_module_names)
"""
    return set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


def test_the_library_needs_numpy_alone_until_it_reads_yaml():
    assert libraries_loaded_by("schedules.inspect('cosine')") == {"numpy", "schedules"}


def test_no_part_of_the_library_imports_the_interface():
    everything = """
for module in pkgutil.walk_packages(schedules.__path__[:1], "schedules."):
    importlib.import_module(module.name)
assert "schedules.app" not in sys.modules
"""
    assert not libraries_loaded_by(everything) & {"bokeh", "panel", "param", "tornado"}
