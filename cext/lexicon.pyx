"""Aligns the landmarks that each word expects with those that were heard."""

import numpy as np


def align(
    const float[:, ::1] matched,
    const float[:, ::1] missed,
    const int[::1] steps,
    const int[::1] depths,
    const int[::1] word_ends,
):
    """The score of each word's best alignment. A heard landmark that is left over scores 0.

    The words are a prefix tree, laid out depth first: node n expects the landmark `steps[n]` after
    `depths[n]` others, and word w ends at node `word_ends[w]`. `matched[step, i]` is the score of
    taking heard landmark i for that step, and `missed[step, i]` of passing it just before i.
    """
    cdef Py_ssize_t heard = matched.shape[1], nodes = steps.shape[0], node, i
    if not (
        nodes == depths.shape[0] > 0
        and missed.shape[0] == matched.shape[0]
        and missed.shape[1] == heard + 1
    ):
        raise ValueError("wrong shape")
    cdef int deepest = 0
    for node in range(nodes):
        if not (0 <= steps[node] < matched.shape[0] and 0 <= depths[node] < nodes):
            raise ValueError("not a tree of these steps")
        deepest = max(deepest, depths[node])
    # rows[d, i] is the best score of the current path's first d steps within i heard landmarks.
    cdef float[:, ::1] rows = np.zeros((deepest + 2, heard + 1), np.float32)
    totals = np.empty(nodes, np.float32)
    cdef float[::1] total = totals
    cdef const float* above
    cdef const float* match
    cdef const float* miss
    cdef float* row
    cdef float best
    with nogil:
        for node in range(nodes):
            above, row = &rows[depths[node], 0], &rows[depths[node] + 1, 0]
            match, miss = &matched[steps[node], 0], &missed[steps[node], 0]
            best = row[0] = above[0] + miss[0]
            for i in range(heard):
                best = max(best, max(above[i] + match[i], above[i + 1] + miss[i + 1]))
                row[i + 1] = best
            total[node] = best
    return totals[word_ends]
