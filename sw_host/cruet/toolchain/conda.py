"""Install packages from conda-forge: `python conda.py PREFIX SPEC...`. A failure prints its cause.

This is a process of its own, which ends without shutting Python down: py-rattler's threads outlive
its calls, and can abort an interpreter that is exiting.
"""

import asyncio
import os
import sys


async def install(prefix: str, specs: list[str]) -> None:
    import rattler

    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=machine)
    await rattler.install(records, prefix, show_progress=sys.stderr.isatty())


def main() -> None:
    status = 1
    try:
        asyncio.run(install(sys.argv[1], sys.argv[2:]))
        status = 0
    except Exception as error:  # rattler's errors share no base class
        print(str(error).partition("\n")[0], flush=True)
    finally:
        os._exit(status)


if __name__ == "__main__":
    main()
