"""The tests follow the manual to the letter, by running its code blocks."""

import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def recipe(page, heading):
    """The first code block in each language under a heading."""
    text = (ROOT / "docs" / page).read_text("utf-8")
    section = re.search(rf"^#+ {heading}\n(.*?)(^##+ |\Z)", text, re.MULTILINE | re.DOTALL)[1]
    return dict(reversed(re.findall(r"^```(\w+)\n(.*?)^```", section, re.MULTILINE | re.DOTALL)))


def shell(script, folder):
    subprocess.run(["sh", "-ec", script], cwd=folder, check=True)


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, "utf-8")
