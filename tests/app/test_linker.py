import pytest

from schedules.app.page.linker import LinkError, link

MODULES = {
    "lib/a.js": 'const secret = "a";\n/** Why. */\nexport const name = () => secret;\n',
    "lib/b.js": '// Why.\nconst secret = "b // not a comment";\n'
    "export function name() {\n  return secret;\n}\n",
    "main.js": 'import { name } from "./lib/a.js";\nimport {\n  name as other,\n} from "./lib/b.js";\n'
    "export const both = [name(), other()];\n",
}


def test_each_module_keeps_its_scope_and_imports_can_be_renamed(page):
    assert page.evaluate(link({"main": "main.js"}, MODULES.get))["main"] == {
        "both": ["a", "b // not a comment"]
    }


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ('import * as a from "./lib/a.js";\n', "cannot link"),
        ('import a from "./lib/a.js";\n', "cannot link"),
        ('import "./lib/a.js";\n', "cannot link"),
        ('import { name } from "lodash";\n', "cannot link"),
        ('const a = import("./lib/a.js");\n', "cannot link"),
        ("export default 1;\n", "cannot link"),
        ("export let count = 0;\n", "cannot link"),
        ("export const { a, b } = {};\n", "cannot link"),
        ('export { name } from "./lib/a.js";\n', "cannot link"),
        ('import { secret } from "./lib/a.js";\n', "does not export"),
        ('import { both } from "./main.js";\n', "cycle"),
    ],
)
def test_what_cannot_be_carried_is_refused(source, cause):
    with pytest.raises(LinkError, match=cause):
        link({"main": "main.js"}, (MODULES | {"main.js": source}).get)
