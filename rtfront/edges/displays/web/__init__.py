"""The page of `serve`, `live --web` and `demo --web`. Start at page.py and static/main.js."""
