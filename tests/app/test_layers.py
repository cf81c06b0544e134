import subprocess
import sys


def test_the_library_needs_numpy_alone():
    code = """
import pkgutil, sys, importlib
before = set(sys.modules)
import schedules
for module in pkgutil.walk_packages(schedules.__path__, "schedules."):
    importlib.import_module(module.name)
loaded = set(sys.modules) - before
print(*sorted({name.split(".")[0] for name in loaded} - sys.stdlib_module_names), "schedules.app" in loaded)
"""
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert output.split() == ["numpy", "schedules", "False"]
