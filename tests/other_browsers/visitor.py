from tests.hosting import eventually

END = "\ue010"
SECTION = "section:not([hidden]) form:not([hidden])"
RECORDER = """<script>
window.faults = [];
addEventListener("error", (event) => faults.push(event.message ?? `${event.target.src} did not load`), true);
addEventListener("unhandledrejection", ({ reason }) => faults.push(`${reason}`));
addEventListener("securitypolicyviolation", ({ violatedDirective, blockedURI }) =>
  // After Back, Firefox itself looks for an icon.
  blockedURI.endsWith("/favicon.ico") || faults.push(`${violatedDirective} blocked ${blockedURI}`));
console.error = (...words) => faults.push(words.join(" "));
</script>"""
_ROOT = """const holder = document.querySelector("noise-schedules")?.shadowRoot ?? document;
const root = holder.querySelector(".ns");
const all = (selector) => [...root.querySelectorAll(selector)].filter((each) =>
  !each.hidden && each.checkVisibility());"""
_SETTLED = f"""const frame = () => new Promise(requestAnimationFrame);
return frame().then(frame).then(() => window.faults.length ? faults :
  root?.ariaBusy === "false" && all("{SECTION} .plot").every((plot) =>
    !plot.ariaBusy && "drawn" in plot.dataset));"""


def recorded(html):
    """The page, made to keep its errors: WebKit's driver gives no console, and takes no script ahead."""
    return html.replace("<title>", f"{RECORDER}<title>", 1)


class Visitor:
    """Uses the widget of the document that the browser is in. Scripts can name its `root` and `all`."""

    def __init__(self, browser):
        self.browser = browser

    def run(self, script, *arguments):
        return self.browser.run(f"{_ROOT}\n{script}", *arguments)

    def open(self, url):
        self.browser.open(url)
        self.settle()

    def settle(self):
        def settled():
            found = self.run(_SETTLED)
            assert not isinstance(found, list), found
            return found

        eventually(settled)

    def find(self, selector):
        return self.run("return all(arguments[0])[0]", f"{SECTION} {selector}")

    def on_page(self, selector):
        return self.browser.run("return document.querySelector(arguments[0])", selector)

    def choose(self, schedule):
        self.find(f"label:has([type=radio][value={schedule}])").click()

    def shows(self, readout, text):
        script = "return root?.querySelector(`[data-readout=${arguments[0]}]`)?.textContent"
        eventually(lambda: self.run(script, readout), text)
        self.settle()

    def has_theme(self, theme):
        eventually(lambda: self.run("return getComputedStyle(root).colorScheme"), theme)
