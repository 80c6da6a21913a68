"""cruet sim."""

from contextlib import closing
from pathlib import Path

import click

from cruet.cli.provision import load_secret
from cruet.errors import UsageError


@click.command()
@click.option("--pty", is_flag=True, help="Serve on a pseudo-terminal. [default]")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="Serve on this loopback TCP port; 0 picks a free one.",
)
@click.option(
    "--device",
    default="sim",
    metavar="DEVICE",
    help="sim[:BUILD] or rtl[:BUILD]. [default: sim]",
)
@click.option("--waveform", type=Path, metavar="FILE.fst", help="Record every signal.")
@click.option("--secret", metavar="FILE", help="The device secret, for sealed keys.")
@click.option(
    "--press",
    type=click.Choice(["always", "never"]),
    help="Who presses the button. [default: you, with Enter]",
)
def sim(
    pty: bool,
    port: int | None,
    device: str,
    waveform: Path | None,
    secret: str | None,
    press: str | None,
) -> None:
    """Run the simulated SoC until Ctrl-C, as if it were a board. Prints its address first."""
    from cruet.link.link import Link
    from cruet.sim import serve, start_simulator
    from cruet.sim.panel import Event

    kind, _, build = device.partition(":")
    if kind not in ("sim", "rtl"):
        raise UsageError(f"cannot serve {device}; use sim[:BUILD] or rtl[:BUILD]")
    if pty and port is not None:
        raise UsageError("choose one of --pty and --port")
    device_secret = None if secret is None else load_secret(secret)
    with (
        closing(serve.Terminal() if port is None else serve.Loopback(port)) as endpoint,
        closing(start_simulator(kind, build or None, waveform, device_secret)) as simulator,
    ):
        if press == "always":
            simulator.send(Event.PRESS_ALWAYS)
        elif press is None and device_secret:
            simulator.press_on_enter()
        Link(simulator, device, simulator.patience).connect()  # wait until it has booted
        click.echo(endpoint.address)
        serve.relay(endpoint, simulator)
