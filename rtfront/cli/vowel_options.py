"""The option that chooses which vowels the feature detectors name."""

import click

from rtfront.analysis.phones.languages import DEFAULT, LANGUAGES


def _inventory(_context: click.Context, _option: click.Parameter, vowels: str | None) -> object:
    if vowels is None:
        return None

    from rtfront.analysis.phones.inventories import inventory
    from rtfront.errors import InputError

    try:
        return inventory(vowels)
    except InputError as error:
        raise click.BadParameter(str(error)) from None


# Passes `vowels`, an `Inventory` or None.
vowels_option = click.option(
    "--vowels",
    metavar="LANGUAGE|LIST",
    callback=_inventory,
    help=f"Name each vowel among a language's ({', '.join(LANGUAGES)}), or among IPA vowels "
    f"such as i,y,u.  [default: {DEFAULT}]",
)
