"""The one search: the best path through a graph of states, frame by frame.

Each frame, a path stays in its state or takes an arc, and earns the score in its state's column. A
node with no column takes no time: it joins many arcs to many. Paths far below the best are
dropped, and so is history that no path needs, so memory doesn't grow with the graph times the sound.
"""

from numpy import (
    arange, argsort, asarray, ascontiguousarray, concatenate, empty, float32, full, int32,
    searchsorted, zeros,
)

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t

# In place of a column.
JOINT = -1

cdef enum:
    NONE = -1

# A path's entry into a marked node.
cdef packed struct Step:
    int32_t node, before
    int64_t frame
    double score

STEP = [("node", "i4"), ("before", "i4"), ("frame", "i8"), ("score", "f8")]


cdef class Graph:
    """Nodes, and arcs as three arrays: from, to, and the log-probability that is added.

    `columns` has each node's column, or JOINT. A path begins at node 0, which is a joint. An arc
    between two joints goes to the higher number. `marked` says which nodes a path's history keeps,
    and `stay` is added for each further frame in a state. Searches may share a graph.
    """

    cdef const int32_t[::1] columns, first_arc, targets
    cdef const float[::1] weights, stay
    cdef const unsigned char[::1] marked
    cdef readonly Py_ssize_t size, width

    def __init__(self, columns, marked, sources, targets, weights, stay=0):
        columns, sources, targets = (asarray(a, int32) for a in (columns, sources, targets))
        self.size, self.width = len(columns), columns.max() + 1
        ends = concatenate([sources, targets, [0]])
        if not (
            len(marked) == self.size and len(sources) == len(targets) == len(weights)
            and 0 <= ends.min() and ends.max() < self.size and columns[0] < 0
            and not ((columns[sources] < 0) & (columns[targets] < 0) & (targets <= sources)).any()
        ):
            raise ValueError("this is not a graph that can be searched")
        order = argsort(sources, kind="stable")
        self.columns, self.marked = ascontiguousarray(columns), ascontiguousarray(marked, "u1")
        self.first_arc = searchsorted(sources[order], arange(self.size + 1)).astype(int32)
        self.targets, self.weights = targets[order], asarray(weights, float32)[order]
        self.stay = full(self.size, stay, float32)


cdef class Search:
    """Keeps the paths within `beam` of the best. Use it from one thread at a time.

    With `rivals` false, paths don't compete, and it keeps those within `beam` of a score of 0.
    """

    cdef Graph graph
    cdef double beam, floor
    cdef bint rivals
    cdef const int32_t[::1] jump_targets
    cdef const float[::1] jump_weights
    # By node, for the paths that have heard `frames` frames, and those that are about to hear one.
    cdef double[::1] scores, offers
    cdef int32_t[::1] histories, offered_histories
    cdef unsigned char[::1] entering
    # The nodes that have a score, the states that have an offer, and the joints that have one.
    cdef int32_t[::1] alive, offered, joints
    cdef Py_ssize_t alive_count, offered_count, joint_count, step_count
    cdef Step[::1] steps
    cdef readonly int64_t frames
    cdef readonly Py_ssize_t best

    def __init__(self, Graph graph not None, double beam=INFINITY, bint rivals=True):
        self.graph, self.beam, self.floor, self.rivals = graph, beam, -INFINITY, rivals
        self.allow_jumps([], [])
        self.scores, self.offers = full((2, graph.size), -INFINITY)
        self.histories, self.offered_histories, self.alive, self.offered, self.joints = (
            empty((5, graph.size), int32)
        )
        self.entering = zeros(graph.size, "u1")
        self.steps = empty(2 * graph.size + 256, STEP)
        self.offer(0, 0, NONE, True)
        self.pass_joints()

    def advance(self, const float[:, ::1] rows, Py_ssize_t until=NONE):
        """Hears a row of log-probabilities for each frame, and says how many it heard.

        It stops early after a frame that brings a path to the node `until`.
        """
        cdef Py_ssize_t row = 0
        cdef bint arrived = False
        if until != NONE:
            self.score(until)
        if rows.shape[1] < self.graph.width:
            raise ValueError("the rows lack a column that the graph needs")
        while row < rows.shape[0] and not arrived:
            if not self.has_room():
                self.make_room()
            with nogil:
                while row < rows.shape[0] and self.has_room() and not arrived:
                    self.hear(&rows[row, 0])
                    self.move()
                    row += 1
                    arrived = until != NONE and self.scores[until] > -INFINITY
        return row

    def allow_jumps(self, targets, weights):
        """From now on, the best path of each frame may also go to these nodes, as if by arcs."""
        if len(targets) != len(weights) or not all(0 <= n < self.graph.size for n in targets):
            raise ValueError("there is no such node")
        self.jump_targets, self.jump_weights = asarray(targets, int32), asarray(weights, float32)

    def reached(self, Py_ssize_t first):
        """The nodes from this number on that a path is at now, each with its score."""
        cdef int32_t node
        return [(node, self.scores[node]) for node in self.alive[:self.alive_count] if node >= first]

    def score(self, Py_ssize_t node):
        """Of the best path that is at this node now, or minus infinity."""
        if not 0 <= node < self.graph.size:
            raise ValueError("there is no such node")
        return self.scores[node]

    def path(self, node=None, int64_t since=0):
        """The marked nodes on the way to this one, or to the `best` state, oldest first.

        Each is the node, the frame at which the path entered it, and the path's score until then.
        The list starts at the last that was entered before frame `since`.
        """
        cdef Py_ssize_t end = self.best if node is None else node
        cdef int32_t at = self.histories[end] if self.score(end) > -INFINITY else NONE
        cdef list found = []
        while at != NONE:
            found.append((self.steps[at].node, self.steps[at].frame, self.steps[at].score))
            at = self.steps[at].before if self.steps[at].frame >= since else NONE
        found.reverse()
        return found

    def forget(self, int64_t before):
        """Drops what `path(since=before)` doesn't give, which bounds an endless stream's memory."""
        cdef Py_ssize_t at
        for at in range(self.step_count):
            if self.steps[at].frame < before:
                self.steps[at].before = NONE

    cdef inline void offer(
        self, int32_t node, double score, int32_t history, bint entering
    ) noexcept nogil:
        cdef Py_ssize_t at
        if score <= self.offers[node] or score < self.floor:
            return
        if self.offers[node] == -INFINITY and self.graph.columns[node] >= 0:
            self.offered[self.offered_count] = node
            self.offered_count += 1
        elif self.offers[node] == -INFINITY:  # joints wait in a heap, with the lowest on top
            at = self.joint_count
            self.joint_count += 1
            while at and self.joints[(at - 1) // 2] > node:
                self.joints[at], at = self.joints[(at - 1) // 2], (at - 1) // 2
            self.joints[at] = node
        self.offers[node], self.offered_histories[node] = score, history
        self.entering[node] = entering

    cdef inline int32_t lowest_joint(self) noexcept nogil:
        self.joint_count -= 1
        cdef int32_t lowest = self.joints[0], last = self.joints[self.joint_count]
        cdef Py_ssize_t at = 0, child = 1
        while child < self.joint_count:
            child += child + 1 < self.joint_count and self.joints[child + 1] < self.joints[child]
            if self.joints[child] > last:
                break
            self.joints[at], at, child = self.joints[child], child, 2 * child + 1
        self.joints[at] = last
        return lowest

    cdef inline void accept(self, int32_t node, double earned) noexcept nogil:
        cdef int32_t history = self.offered_histories[node]
        if self.entering[node] and self.graph.marked[node]:
            self.steps[self.step_count] = Step(node, history, self.frames, self.offers[node])
            history = self.step_count
            self.step_count += 1
        self.scores[node], self.histories[node] = self.offers[node] + earned, history
        self.alive[self.alive_count] = node
        self.alive_count += 1

    cdef inline void leave(self, int32_t node) noexcept nogil:
        cdef Py_ssize_t arc
        for arc in range(self.graph.first_arc[node], self.graph.first_arc[node + 1]):
            self.offer(
                self.graph.targets[arc], self.scores[node] + self.graph.weights[arc],
                self.histories[node], True,
            )

    cdef inline void pass_joints(self) noexcept nogil:
        cdef int32_t node
        while self.joint_count:
            node = self.lowest_joint()
            self.accept(node, 0)
            self.offers[node] = -INFINITY
            self.leave(node)

    cdef inline void hear(self, const float* row) noexcept nogil:
        cdef Py_ssize_t i
        cdef int32_t node
        cdef double score, top = -INFINITY
        for i in range(self.alive_count):
            self.scores[self.alive[i]] = -INFINITY
        self.alive_count = 0
        for i in range(self.offered_count):
            node = self.offered[i]
            score = self.offers[node] + row[self.graph.columns[node]]
            if score > top:
                top, self.best = score, node
        self.floor = (top if self.rivals else 0) - self.beam
        for i in range(self.offered_count):
            node = self.offered[i]
            if self.offers[node] + row[self.graph.columns[node]] >= self.floor:
                self.accept(node, row[self.graph.columns[node]])
            self.offers[node] = -INFINITY
        self.offered_count = 0
        self.frames += 1

    cdef inline void move(self) noexcept nogil:
        cdef Py_ssize_t i
        cdef int32_t node
        for i in range(self.alive_count):
            node = self.alive[i]
            self.offer(node, self.scores[node] + self.graph.stay[node], self.histories[node], False)
            self.leave(node)
        for i in range(self.jump_targets.shape[0]):
            self.offer(
                self.jump_targets[i], self.scores[self.best] + self.jump_weights[i],
                self.histories[self.best], True,
            )
        self.pass_joints()

    cdef inline bint has_room(self) noexcept nogil:
        return self.step_count + self.graph.size <= self.steps.shape[0]

    cdef make_room(self):
        # Keeps the steps that a living path has taken. Each comes after the one before it. An
        # offer's history is that of a node that is alive.
        cdef int32_t[::1] moved = full(self.step_count + 1, NONE, int32)  # by number plus 1
        cdef Py_ssize_t i, kept = 0
        for i in range(self.alive_count):
            moved[self.histories[self.alive[i]] + 1] = 0
        for i in range(self.step_count - 1, -1, -1):
            if moved[i + 1] != NONE:
                moved[self.steps[i].before + 1] = 0
        moved[0] = NONE
        for i in range(self.step_count):
            if moved[i + 1] != NONE:
                self.steps[kept], moved[i + 1] = self.steps[i], kept
                self.steps[kept].before = moved[self.steps[kept].before + 1]
                kept += 1
        for i in range(self.alive_count):
            self.histories[self.alive[i]] = moved[self.histories[self.alive[i]] + 1]
        for i in range(self.offered_count):
            self.offered_histories[self.offered[i]] = (
                moved[self.offered_histories[self.offered[i]] + 1]
            )
        self.step_count = kept
        if 2 * (kept + self.graph.size) > self.steps.shape[0]:
            self.steps = concatenate([self.steps, empty(self.steps.shape[0], STEP)])
