"""The `cruet` command. See docs/cli.md."""

import os
import sys
from collections.abc import Sequence

import click

from cruet.cli import output
from cruet.cli.keygen import keygen
from cruet.cli.microcode import asm, disasm, timeline, trace
from cruet.cli.signatures import sign, verify
from cruet.cli.sim import sim
from cruet.cli.slots import slot
from cruet.cli.status import algs, bench, info, selftest, zeroize
from cruet.errors import CruetError, UsageError

EXIT_INTERRUPTED = 130
EXIT_BROKEN_PIPE = 141


@click.group(
    commands=[
        keygen,
        sign,
        verify,
        slot,
        sim,
        algs,
        info,
        selftest,
        zeroize,
        bench,
        asm,
        disasm,
        trace,
        timeline,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="cruet-pqc")
def cruet() -> None:
    """UOV and MAYO signatures on the CPU, a simulated coprocessor or a board."""


def run(arguments: Sequence[str]) -> int:
    """Run a command line and return its exit status. Every failure is one line."""
    try:
        with cruet.make_context("cruet", list(arguments)) as context:
            status = cruet.invoke(context)
        sys.stdout.flush()
        return int(status or 0)
    except click.exceptions.Exit as finished:
        return finished.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return UsageError.exit_status
    except click.ClickException as error:
        output.complain(" ".join(error.format_message().split()))
        return UsageError.exit_status
    except CruetError as error:
        output.complain(error)
        return error.exit_status
    except KeyboardInterrupt:
        output.complain("interrupted")
        return EXIT_INTERRUPTED
    except OSError as error:
        _discard_standard_output()
        if isinstance(error, BrokenPipeError):
            return EXIT_BROKEN_PIPE
        output.complain(f"{error.filename}: {error.strerror}" if error.filename else error)
        return UsageError.exit_status


def _discard_standard_output() -> None:
    """Python would otherwise try to flush it again at exit, and print a traceback."""
    if sys.__stdout__ and sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.__stdout__.fileno())


def main() -> None:
    sys.exit(run(sys.argv[1:]))
