"""Shows how many syllables a second were spoken in the last three seconds.

rtfront live
python examples/speaking_rate.py [ENDPOINT]
"""

import sys

import rtfront

WINDOW = 3.0  # seconds

times: list[float] = []
# The heartbeat carries the clock, so the rate falls in a silence too.
with rtfront.Subscriber(*sys.argv[1:], topics=["vowel", "status"]) as events:
    for event in events:
        if isinstance(event, rtfront.Landmark):
            times.append(event.time)
        elif isinstance(event, rtfront.Status) and event.state == "running":
            times = [time for time in times if event.time - WINDOW < time <= event.time]
            rate = len(times) / WINDOW
            print(f"\r{rate:4.1f} syllables/s {'#' * round(5 * rate):<50}", end="", flush=True)
print()
