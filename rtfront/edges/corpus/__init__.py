"""Work on files. Start at `batch`: it finds the recordings, maps a task, and writes the rows.

The tasks are in `analyze_corpus`, `track_table` and `measure_task`. `runner` maps one, here or on
`processes` or a `cluster`, and `journal` lets it resume. `destination` writes what `formats` makes,
through `atomic`. `table` reads a table back.
"""
