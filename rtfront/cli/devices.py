import click


@click.command("devices")
def command() -> None:
    """Lists microphones. A star marks the default."""
    from rtfront.edges.audio.devices import microphones
    from rtfront.edges.audio.portaudio import hide_library_chatter

    hide_library_chatter()
    for device in microphones():
        click.echo(device)
