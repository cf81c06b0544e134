import json
import os
import secrets

from playwright.sync_api import expect

from tests.browser.widget import Widget
from tests.hosting import PATIENCE, eventually, free_port
from tests.integrations.recipes import recipe, write

SET_AND_WATCH = """
from pathlib import Path
explorer.state.param.watch(lambda event: Path("heard").write_text(f"{event.new:.4f}"), "alpha_bar")
explorer.state.param.update(schedule="quadratic", t=0.6)
"""
NO_NEWS = {"@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False}}


def notebook(*sources):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [cell | {"source": source} for source in sources]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": cells})


def test_an_explorer_shows_and_syncs_both_ways(new_page, start_on_port, tmp_path):
    example = recipe("sites.md", "Notebooks and Panel apps")["python"]
    write(tmp_path, {"lesson.ipynb": notebook(example, SET_AND_WATCH), "heard": ""})
    for plugin, settings in NO_NEWS.items():
        write(
            tmp_path,
            {
                f".jupyter/lab/user-settings/{plugin.replace(':', '/')}.jupyterlab-settings": json.dumps(
                    settings
                )
            },
        )
    port, token = free_port(), secrets.token_hex()
    command = ["jupyter-lab", "--allow-root", "--no-browser", "--ip=127.0.0.1", f"--port={port}"]
    env = os.environ | {"HOME": str(tmp_path), "JUPYTER_TOKEN": token}
    url = start_on_port(port, *command, "--LabApp.extension_manager=readonly", cwd=tmp_path, env=env)

    page = new_page(viewport={"width": 1400, "height": 1400}, locale="en-US")
    page.set_default_timeout(1000 * PATIENCE)
    page.goto(f"{url}lab/tree/lesson.ipynb?token={token}")
    page.get_by_text("| Idle").wait_for()
    first, second = (page.locator(".jp-Notebook .jp-Cell .cm-content").nth(index) for index in range(2))
    first.press("Control+Enter")
    widget = Widget(page)
    widget.shows(alpha_bar="0.4938")

    second.press("Control+Enter")
    widget.shows(alpha_bar="0.64")
    widget.slide("t", 0.5)
    eventually((tmp_path / "heard").read_text, "0.7500")
    widget.open_tab("budget")  # its tables come from the kernel
    expect(widget('[data-share="linear:1"]')).to_have_text("74%")
    page.screenshot(path=tmp_path / "screen.png")
