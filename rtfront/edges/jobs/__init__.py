"""Many files at once. Start at `batch`: it finds the recordings, maps a task, and writes the rows.

`runner` maps a task, here or on `processes` or a `cluster`, `journal` lets it resume, and
`destination` writes the results.
"""
