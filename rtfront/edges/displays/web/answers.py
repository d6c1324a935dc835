"""Answers the page's slow requests. It runs in a helper process."""

from rtfront.analysis.phones.inventories import inventory
from rtfront.edges.displays.web.messages import Answer, TargetsRequest
from rtfront.edges.displays.web.target_table import read_targets
from rtfront.errors import InputError


def answer(request: TargetsRequest) -> Answer:
    try:
        return Answer(
            targets=read_targets(request.name, request.content, inventory(request.vowels))
        )
    except InputError as error:
        return Answer(refusal=str(error))
