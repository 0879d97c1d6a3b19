#include "report/sections/method.h"

#include "core/reason.h"

// What some point must be or have for a passage to apply.
typedef enum {
    ANY,
    ON_GPU,
    ON_CPU,
    COLD,
    WARM,
    FLOATING,
    INTEGER,
    ARITHMETIC,
    TRAFFIC,
    INEXACT,
    LAUNCHED_ONCE,
    REPEATED
} Topic;

static const struct {
    Topic topic;
    MethodLength length; // the shortest account that has it
    const char *text;
} passages[] = {
    {ANY, METHOD_IN_BRIEF,
     TR("A point is one variant at one size, with one block or number of threads. It gets a time only if its result, "
        "on random inputs, passes a check of every element.")},
    {FLOATING, METHOD_IN_FULL, TR("Floating-point inputs are uniform in [−1, 1], from a recorded seed.")},
    {INTEGER, METHOD_IN_FULL, TR("Integer inputs cover the whole range of the type.")},
    {ANY, METHOD_IN_FULL,
     TR("The output is poisoned beforehand, and the buffers have guard zones that reveal stray writes. The first and "
        "the last timed launch are checked. Checksums cover every element, and sampled elements are compared with a "
        "`long double` reference, which gives the relative error ‖result − reference‖₂ / ‖reference‖₂. A further "
        "launch on small integers must be exact.")},
    {INEXACT, METHOD_IN_FULL,
     TR("A variant that keeps fewer bits than its type has is labelled with their number and checked to that "
        "precision. It is never named the fastest where a more exact one ran.")},
    {ON_GPU, METHOD_IN_BRIEF,
     TR("A kernel's time is taken with CUDA events. The time with transfers is taken by the host's clock, and covers "
        "allocation, upload, launch and download.")},
    {ON_GPU, METHOD_IN_FULL,
     TR("The events are queued behind a gate kernel, so the host's launch latency is not in a kernel's time.")},
    {COLD, METHOD_IN_BRIEF, TR("The GPU's L2 cache is cleared before each launch.")},
    {WARM, METHOD_IN_BRIEF, TR("Points marked “warm cache” find their data in L2 from the launch before.")},
    {ON_CPU, METHOD_IN_BRIEF, TR("CPU times come from a monotonic clock, with pinned threads and warm caches.")},
    {ANY, METHOD_IN_BRIEF,
     TR("Each time is the median of repeated launches, and two times whose confidence intervals (95%) overlap are a "
        "tie.")},
    {LAUNCHED_ONCE, METHOD_IN_BRIEF, TR("A launch that takes over a second is timed once.")},
    {ANY, METHOD_IN_FULL,
     TR("Sampling goes on until the median's interval, taken from order statistics, is within 1%, or until the point's "
        "time budget ends. A time without an interval is taken to be good to ±5%. A speed-up divides two times from "
        "one machine, and has two digits if their intervals are wide.")},
    {ARITHMETIC, METHOD_IN_BRIEF, TR("Throughput is the number of multiplications and additions divided by the time.")},
    {ANY, METHOD_IN_FULL,
     TR("Bytes count each input read once and the output written once. Ceilings are measured on the same machine, and "
        "the ceiling of a point is the lower of the arithmetic ceiling and what the memory's bandwidth allows.")},
    {TRAFFIC, METHOD_IN_BRIEF,
     TR("For an operation without multiplications, throughput is the bytes read and written divided by the time.")},
    {REPEATED, METHOD_IN_FULL,
     TR("Where a machine measured a point in several runs, the newest counts; a skipped point never displaces a "
        "measurement.")},
};

static Set topics_of(const RowPoint *point) {
    const Row *row = point->row;
    Set topics = SET(row->device == DEVICE_GPU ? ON_GPU : ON_CPU) | SET(type_precision(row->type) ? FLOATING : INTEGER);
    if (row->cache) topics |= SET(row->cache == CACHE_COLD ? COLD : WARM);
    topics |= SET(problem_rate_kind(point->problem) == RATE_BYTES ? TRAFFIC : ARITHMETIC);
    if (point_bits_dropped(point)) topics |= SET(INEXACT);
    if (flags_parse(row->flags) & SET(FLAG_SINGLE)) topics |= SET(LAUNCHED_ONCE);
    return topics;
}

Lines method_of(const Fleet *fleet, MethodLength length) {
    Set topics = SET(ANY);
    FOR_EACH (machine, &fleet->machines) {
        if (machine->repeats) topics |= SET(REPEATED);
        FOR_EACH (point, &machine->shown) topics |= topics_of(point);
    }
    Lines lines = {0};
    for (size_t i = 0; i < COUNT(passages); i++)
        if (passages[i].length <= length && (topics & SET(passages[i].topic)))
            APPEND(&lines, prose_text(fleet->view.language, passages[i].text));
    return lines;
}
