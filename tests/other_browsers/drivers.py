"""The system's Firefox and WebKitGTK behind one small interface. Playwright drives only its own builds."""

import os
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

from marionette_driver.marionette import Marionette
from PIL import ImageGrab
from selenium.webdriver import Remote, WebKitGTKOptions
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.file_detector import UselessFileDetector

from tests.hosting import PATIENCE, eventually, free_port, is_listening

WIDTH, HEIGHT = 1280, 900
_NO_GPU = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"}


class Firefox(ExitStack):
    """Through Marionette, which is built in, as Debian has no geckodriver."""

    def start(self, folder):
        driver = Marionette(
            app="fxdesktop",
            bin=str(Path(shutil.which("firefox-esr")).resolve()),
            port=free_port(),
            headless=True,
            workspace=str(folder),
            gecko_log=str(folder / "gecko.log"),
            prefs={"network.dns.disabled": True},
        )
        self.callback(driver.cleanup)
        driver.start_session({"timeouts": {"script": 1000 * PATIENCE}})
        driver.set_window_rect(width=WIDTH, height=HEIGHT)
        self.open, self.back, self.enter = driver.navigate, driver.go_back, driver.switch_to_frame
        self.run = lambda script, *arguments: driver.execute_script(script, arguments, sandbox=None)
        self.screenshot = lambda path: path.write_bytes(driver.screenshot(format="binary", full=False))


class WebKit(ExitStack):
    def start(self, folder):
        xvfb = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
        display = int(self._spawn(xvfb, stdout=subprocess.PIPE).stdout.readline())
        env = {"DISPLAY": f":{display}", "GDK_BACKEND": "x11", "HOME": str(folder)}
        port = free_port()
        self._spawn(["WebKitWebDriver", f"--port={port}"], env=os.environ | env | _NO_GPU)
        eventually(lambda: is_listening(port))
        options = WebKitGTKOptions()
        options.timeouts = {"script": 1000 * PATIENCE}
        client = ClientConfig(f"http://127.0.0.1:{port}", timeout=2 * PATIENCE)
        driver = self.enter_context(Remote(client.remote_server_addr, options=options, client_config=client))
        driver.file_detector = UselessFileDetector()  # the files are on the browser's machine already
        driver.set_window_size(WIDTH, HEIGHT)
        self.open, self.back, self.enter = driver.get, driver.back, driver.switch_to.frame
        self.run = driver.execute_script
        # The driver's own screenshot can hang.
        self.screenshot = lambda path: ImageGrab.grab(xdisplay=env["DISPLAY"]).save(path)

    def _spawn(self, command, **options):
        process = self.enter_context(subprocess.Popen(command, **options))
        self.callback(process.terminate)
        return process
