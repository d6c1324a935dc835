"""Follows running speech, and names each of your words as it is said.

rtfront live --words "lights on,lights off,computer"
python examples/recognizer.py [ENDPOINT]

A phone that was said badly is shown with what it sounded like.
"""

import click

import rtfront


def as_said(word: rtfront.Word) -> str:
    return " ".join(p.ipa if (p.score or 0) >= 0.5 else f"({p.heard})" for p in word.phones)


@click.command()
@click.argument("endpoint", default="tcp://127.0.0.1:5590")
def main(endpoint: str) -> None:
    try:
        with rtfront.Subscriber(endpoint, topics=["word"]) as subscriber:
            for word in subscriber:
                if isinstance(word, rtfront.Word):
                    line = f"{word.start:.2f} s  {word.confidence:.0%}  [{as_said(word)}]"
                    print(f"{line}  {word.text}", flush=True)
    except rtfront.Error as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
