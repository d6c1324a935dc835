"""`analyze`, `track` and `measure`, on one recording and as tasks for `edges.jobs`."""
