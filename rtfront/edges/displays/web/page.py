"""The live page, as a server takes it: its files, its topics, and a `Tab` for each connection."""

from pathlib import Path

from rtfront.analysis.phones.inventories import Inventory
from rtfront.edges.displays.site.files import site_files
from rtfront.edges.displays.web.messages import TOPICS
from rtfront.edges.displays.web.reference import reference_json
from rtfront.edges.displays.web.tab import Tab


class LivePage:
    """It starts with `vowels`, if they are given. `host` is whether there is a stream to watch."""

    topics = TOPICS
    open_tab = Tab

    def __init__(self, vowels: Inventory | None, host: bool) -> None:
        made = {"reference.json": reference_json(vowels, host)}
        self.files = site_files(Path(__file__).with_name("static"), made)
