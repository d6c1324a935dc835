"""Sound as such: its checks, its rate, its channels, its level and its picture."""
