"""The command line. Each command imports only what it uses."""

import argparse
import sys
from importlib import import_module
from typing import NoReturn

from schedules import InputError

COMMANDS = ("serve", "export", "inspect")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {' '.join(message.splitlines())}\n")


def main() -> None:
    parser = _Parser(prog="noise-schedules", description="Explore the noise schedules of diffusion models.")
    commands = parser.add_subparsers(required=True, metavar="|".join(COMMANDS))
    for name in [name for name in COMMANDS if [name] == sys.argv[1:2]] or COMMANDS:
        import_module(f"{__package__}.{name}").add_to(commands)
    arguments = parser.parse_args()
    try:
        arguments.run(arguments)
    except InputError as error:
        parser.error(str(error))
