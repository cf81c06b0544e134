"""The command line. Each command imports only what it uses."""

import argparse
from typing import NoReturn

from schedules import InputError

from . import inspect_command


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {' '.join(message.splitlines())}\n")


def main() -> None:
    parser = _Parser(prog="noise-schedules", description="Explore the noise schedules of diffusion models.")
    inspect_command.add_to(parser.add_subparsers(required=True, metavar="COMMAND"))
    arguments = parser.parse_args()
    try:
        arguments.run(arguments)
    except InputError as error:
        parser.error(str(error))
