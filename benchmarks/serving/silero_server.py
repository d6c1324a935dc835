"""What a user would build instead, and only to know when somebody speaks.

It takes `rtfront serve`'s calls on the same library, through that one's plain interface.
"""

import asyncio
import json

import numpy as np
from picows import websockets

from benchmarks.speed.peers import Silero

_SILERO, _RATE = Silero(), np.array(16000)


async def hear(call: websockets.ServerConnection) -> None:
    sound, state, speaking = np.zeros(64, np.float32), np.zeros((2, 1, 128), np.float32), False
    async for packet in call:
        if isinstance(packet, str):
            return
        sound = np.concatenate([sound, np.frombuffer(packet, "<i2") / np.float32(32768)])
        while len(sound) >= 576:
            inputs = {"input": sound[None, :576], "state": state, "sr": _RATE}
            (chance, state), sound = _SILERO.model.run(None, inputs), sound[512:]
            if (chance.item() > 0.5) != speaking:
                await call.send(json.dumps({"type": "speech", "on": (speaking := not speaking)}))


async def serve() -> None:
    async with websockets.serve(hear, "127.0.0.1", 0, compression=None) as server:
        print(f"Serving on http://127.0.0.1:{server.sockets[0].getsockname()[1]}/", flush=True)
        await asyncio.Future()


if __name__ == "__main__":
    asyncio.run(serve())
