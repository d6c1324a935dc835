"""The view that `live` and `demo` show in a terminal."""
