# The MLP that gives each peak its confidence, and says whether to wait for more of the sound.
#
# After a pause, a quiet voiced sound can't be told from a high vowel until the next sound comes.
# So a doubtful peak is weighed again on each frame, while a clear one is decided at once.

from libc.math cimport logf
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy, memmove

from common.vector cimport TILE, accumulate, decibels, dot, sigmoid
from landmarks.cue_network cimport LAST
from landmarks.frame cimport HINDSIGHTS, Frame, frame_at
from landmarks.network cimport ONE

cdef extern from *:
    const float NOTABLE "0.1f"  # the least `nucleus` of a peak that has a hindsight

cdef enum:
    PEAK_CUES = 27
    CUES = PEAK_CUES + LAST  # the MLP's inputs: the peak's cues, then the network's last layer
    LONGEST_WAIT = 21  # frames after the peak
    MOST_WAITING = 12  # more peaks than fit in that time
    LONGEST_RECALL = 60  # frames
    LONGEST_RISE = 30  # frames from a vowel's onset to its landmark

cdef struct Candidate:
    int64_t peak
    bint waiting
    float confidence
    float cues[CUES]  # the first three are Howitt's: level, height and duration

cdef struct Candidates:
    const float* hidden  # a row of TILE weights for each cue, then the biases
    const float* output  # of the confidence, then of waiting: TILE weights and a bias
    const uint8_t* last
    Frame* frames
    bint survey  # for training: wait for every peak that may, and report each weighing
    int64_t believed  # the last peak that was decided to be more likely a vowel than not
    Py_ssize_t count
    Candidate queue[MOST_WAITING]


cdef inline void add_candidate(
    Candidates* c, int64_t peak, float level, float height, int64_t span
) noexcept nogil:
    if c.count == MOST_WAITING:
        return
    cdef Candidate* added = &c.queue[c.count]
    c.count += 1
    added.peak, added.waiting = peak, True
    added.cues[0] = max(level, <float>-60) / 20
    added.cues[1] = min(height, <float>30) / 10
    added.cues[2] = logf(<float>min(span, 30) / 8)


cdef inline void add_decided(Candidates* c, int64_t peak, float confidence) noexcept nogil:
    # One that the MLP doesn't weigh.
    add_candidate(c, peak, 0, 0, 1)
    c.queue[c.count - 1].waiting, c.queue[c.count - 1].confidence = False, confidence


cdef inline float log_odds(float p) noexcept nogil:
    return decibels((p + <float>1e-3) / (<float>1.001 - p)) / 10


cdef inline bint is_notable(Frame* frames, int64_t at) noexcept nogil:
    cdef float height = frame_at(frames, at).nucleus
    return height > max(NOTABLE, frame_at(frames, at - 1).nucleus, frame_at(frames, at + 1).nucleus)


cdef inline void read_cues(const Candidates* c, int64_t at, int64_t now, float* cues) noexcept nogil:
    cdef Frame* peak = frame_at(c.frames, at)
    cdef Frame* frame
    cdef float was_vowel = peak.vowel, rival = 0, rivals = 0, rise = -30, dip = 1, dip_before = 1
    cdef int64_t later
    cdef int n, newer = 0  # notable peaks since this one
    for later in range(at, now + 1):
        frame = frame_at(c.frames, later)
        rise, dip = max(rise, frame.band_now - peak.band), min(dip, frame.vowel)
        if later > at + 1 and is_notable(c.frames, later - 1):
            newer += 1
        if later > at and newer < HINDSIGHTS and peak.nucleus > NOTABLE:
            was_vowel = frame.hindsight[newer]
        if later > at + 1:
            rivals += frame.nucleus
            if frame.nucleus > rival:
                rival, dip_before = frame.nucleus, dip
    cues[3], cues[4] = peak.nucleus, log_odds(peak.nucleus)
    cues[5] = frame_at(c.frames, at - 1).nucleus
    cues[6] = frame_at(c.frames, at + 1).nucleus if at < now else 0
    cues[7] = frame_at(c.frames, at - 2).earlier
    cues[8] = min(frame_at(c.frames, at - 2).in_this_vowel, <float>2)
    cues[9], cues[10] = peak.vowel, log_odds(peak.vowel)
    cues[11], cues[12] = was_vowel, log_odds(was_vowel)
    cues[13], cues[14], cues[15], cues[16] = rival, rivals, dip, dip_before
    cues[17], cues[18] = min(rise, <float>30) / 10, peak.speech
    cues[19] = <float>(now - at) / 10
    cues[20], cues[21] = peak.talking, newer > 0
    cues[22], cues[23] = peak.quality[0] / 4, peak.quality[1] / 4  # high and low
    for n in range(LAST):
        cues[PEAK_CUES + n] = c.last[n] / <float>ONE


cdef inline void recall_last_vowel(const Candidates* c, Candidate* one) noexcept nogil:
    # Whether this vowel has its landmark already. If not, a lesser peak will do.
    cdef int64_t at, last = c.believed
    cdef Py_ssize_t i
    cdef float dip = 1
    for i in range(one - c.queue):
        if c.queue[i].confidence >= <float>0.5:
            last = c.queue[i].peak
    for at in range(max(last, one.peak - LONGEST_RECALL), one.peak):
        dip = min(dip, frame_at(c.frames, at).vowel)
    one.cues[24], one.cues[25] = dip, log_odds(dip)
    one.cues[26] = logf(<float>min(one.peak - last, LONGEST_RECALL) / 10)


cdef inline void weigh(const Candidates* c, Candidate* one, int64_t now) noexcept nogil:
    cdef float hidden[TILE]
    cdef Py_ssize_t j
    read_cues(c, one.peak, now, one.cues)
    recall_last_vowel(c, one)
    memcpy(hidden, c.hidden + CUES * TILE, sizeof(hidden))
    accumulate(hidden, one.cues, CUES, c.hidden, TILE)
    for j in range(TILE):
        hidden[j] = sigmoid(hidden[j])
    one.confidence = sigmoid(dot(hidden, c.output, TILE) + c.output[TILE])
    one.waiting = (
        now - one.peak < LONGEST_WAIT and one.cues[3] > <float>0.02
        and (c.survey or dot(hidden, c.output + TILE + 1, TILE) + c.output[2 * TILE + 1] > 0)
    )


cdef inline Py_ssize_t decide(Candidates* c, int64_t now, Candidate* decided) noexcept nogil:
    # Gives out the candidates that this frame decides, in the order of time, and counts them.
    cdef Py_ssize_t i, count = 0, weighed = 0
    for i in range(c.count):
        if c.queue[i].waiting:
            weigh(c, &c.queue[i], now)
            if c.survey:
                decided[weighed] = c.queue[i]
                weighed += 1
            elif not c.queue[i].waiting and c.queue[i].confidence >= <float>0.5:
                count = i + 1  # no doubt about an earlier peak holds back a clear vowel
    while count < c.count and not c.queue[count].waiting:
        count += 1
    for i in range(count):
        if c.queue[i].confidence >= <float>0.5:
            c.believed = c.queue[i].peak
    if not c.survey:
        memcpy(decided, c.queue, count * sizeof(Candidate))
    c.count -= count
    if count:
        memmove(c.queue, &c.queue[count], c.count * sizeof(Candidate))
    return weighed if c.survey else count


cdef inline int64_t find_onset(Frame* frames, int64_t peak, int64_t previous) noexcept nogil:
    # The first frame of the vowel at this peak. `previous` is the landmark before it.
    cdef int64_t onset = peak
    while onset > 0 and peak - onset < LONGEST_RISE and frame_at(frames, onset - 1).vowel > 0.5:
        onset -= 1
    # Two vowels with nothing between them: this one began shortly before its landmark.
    return max((previous + peak + 1) // 2, peak - 5) if onset <= previous else onset
