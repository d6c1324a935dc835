"""Answers the page's slow requests. It runs in a helper process."""

from rtfront.analysis.phones.inventories import inventory
from rtfront.edges.displays.web.messages import Answer, ListRequest, SlowRequest, TargetsRequest
from rtfront.edges.displays.web.sayings import scripts_of
from rtfront.edges.displays.web.target_table import read_targets
from rtfront.edges.displays.web.text_list import read_list
from rtfront.errors import InputError


def answer(request: SlowRequest) -> Answer:
    try:
        if isinstance(request, TargetsRequest):
            language = inventory(request.vowels)
            return Answer(targets=read_targets(request.name, request.content, language))
        if isinstance(request, ListRequest):
            return Answer(entries=read_list(request.name, request.content))
        script, *_ = scripts_of(request.aim)
        return Answer(words=[(w.text, [phone.ipa for phone in w.variants[0]]) for w in script])
    except InputError as error:
        return Answer(refusal=str(error))
