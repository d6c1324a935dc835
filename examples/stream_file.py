"""Streams a sound file to `rtfront serve`, and prints its vowels.

python examples/stream_file.py speech.wav [ws://127.0.0.1:8592]
"""

import asyncio
import json
import os
import sys
from contextlib import suppress

import soundfile
from picows import websockets


async def stream(path: str, server: str = "ws://127.0.0.1:8592") -> None:
    sound = soundfile.SoundFile(path)
    url = f"{server}/v1/listen?rate={sound.samplerate}&channels={sound.channels}&encoding=float32"
    headers = {"Authorization": f"Bearer {os.environ.get('RTFRONT_TOKEN', '')}"}

    async def speak() -> None:
        with suppress(websockets.ConnectionClosed):  # the last status says why
            for block in sound.blocks(4096, dtype="float32"):
                await call.send(block.tobytes())
            await call.send('{"type": "end"}')

    # A ping would wait behind the sound that a busy server has yet to take, and time out.
    async with websockets.connect(url, additional_headers=headers, ping_interval=None) as call:
        speaking = asyncio.create_task(speak())
        async for message in call:
            for event in map(json.loads, message.splitlines()):
                if event["type"] == "landmark":
                    print(event["time"], event["f1"], event["f2"])
                elif event.get("error"):
                    sys.exit(event["error"])
        await speaking


if __name__ == "__main__":
    asyncio.run(stream(*sys.argv[1:]))
