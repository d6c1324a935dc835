"""`rtfront serve`"""

import os
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import click

from rtfront.analysis.settings import Settings
from rtfront.cli.options import analysis_options
from rtfront.cli.wire_options import KEY_FILE, allow_option, key_option
from rtfront.edges.serve import DEFAULT_PORT, GRACE_SECONDS, IDLE_SECONDS, STREAMS_A_WORKER


@click.command("serve")
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="Where to listen. Beyond this machine, it needs a token and TLS.",
)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True, metavar="N"
)
@click.option(
    "--workers",
    type=click.IntRange(min=1),
    metavar="N",
    help="Processes that share the callers.  [default: one for each core]",
)
@click.option(
    "--max-streams",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"Refuse callers beyond this many.  [default: {STREAMS_A_WORKER} for each worker]",
)
@click.option(
    "--idle",
    type=click.FloatRange(min=0, min_open=True),
    default=IDLE_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="Hang up on a caller who sends nothing, or reads nothing, for this long.",
)
@click.option(
    "--grace",
    type=click.FloatRange(min=0),
    default=GRACE_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="How long calls may go on after SIGTERM.",
)
@click.option(
    "--token-file",
    type=KEY_FILE,
    help="Tokens that callers must show one of, a line each. RTFRONT_TOKEN may hold one too.",
)
@click.option("--tls-cert", type=KEY_FILE, help="Serve HTTPS with this certificate chain, in PEM.")
@click.option("--tls-key", type=KEY_FILE, help="The certificate's key.")
@click.option("--behind-tls-proxy", is_flag=True, help="A proxy in front provides TLS.")
@click.option(
    "--allow-origin",
    "origins",
    multiple=True,
    metavar="SITE",
    help="Let this site's pages connect, as in https://example.org. May be repeated.",
)
@click.option("--bind", metavar="ENDPOINT", help="Also publish every stream on ZeroMQ.")
@key_option
@allow_option
@analysis_options
def command(
    host: str,
    port: int,
    workers: int | None,
    max_streams: int | None,
    idle: float,
    grace: float,
    token_file: Path | None,
    tls_cert: Path | None,
    tls_key: Path | None,
    behind_tls_proxy: bool,
    origins: tuple[str, ...],
    bind: str | None,
    key: Path | None,
    allow: tuple[Path, ...],
    settings: Settings,
) -> None:
    """Hears many callers at once, over WebSocket."""
    if tls_key and not tls_cert:
        raise click.UsageError("--tls-key goes with --tls-cert.")
    if (key or allow) and not bind:
        raise click.UsageError("--key and --allow are for ZeroMQ, and go with --bind.")

    from rtfront.edges.displays.printing import say_if_possible
    from rtfront.edges.displays.web.page import LivePage
    from rtfront.edges.jobs.runner import usable_cores
    from rtfront.edges.serve.access import checked_guard, read_tokens
    from rtfront.edges.serve.server import Policy
    from rtfront.edges.serve.worker import Plan
    from rtfront.edges.serve.workers import Workers
    from rtfront.edges.websocket.listener import address_of, listen
    from rtfront.edges.wire.publisher import Publisher

    # Out of the environment, so that no other program is started with it.
    tokens = read_tokens(os.environ.pop("RTFRONT_TOKEN", None), token_file)
    guard = checked_guard(host, tokens, origins, has_tls=bool(tls_cert), has_proxy=behind_tls_proxy)
    workers = workers or usable_cores()
    policy = Policy(guard, max_streams or workers * STREAMS_A_WORKER, idle)
    make_page = partial(LivePage, None, host=False)
    plan = Plan(policy, settings, make_page, (tls_cert, tls_key) if tls_cert else None)
    with ExitStack() as stack:
        listener = stack.enter_context(listen(port, DEFAULT_PORT, host))
        publisher = stack.enter_context(Publisher(bind, key=key, allow=allow)) if bind else None
        greeting = f"Serving on {address_of(listener, is_secure=bool(tls_cert))}"
        greeting += f" and publishing on {publisher.endpoint}" if publisher else ""
        Workers(plan, listener, workers, publisher).run(grace, lambda: say_if_possible(greeting))
