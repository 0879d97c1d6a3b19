// Times with their intervals: when two of them tie, and how their ratio is worded.
#pragma once

#include "report/model/wording.h"

// A time in milliseconds and the interval that it lies in.
typedef struct {
    double ms, low, high;
} Timing;

typedef enum { TIME_FASTER, TIME_SAME, TIME_SLOWER } Comparison;

// How `a` stands against `b`: the same, if their intervals overlap.
Comparison timing_compare(Timing a, Timing b);

// The significant digits that the ratio of two times deserves.
int timing_ratio_digits(Timing a, Timing b);

// How much faster `own` is than `other`, as 12.3×, or "" if one is missing. The second says "tie" if it is one.
ShortText ratio_text(Language language, Timing own, Timing other);
ShortText speedup_text(Language language, Timing own, Timing other);

// The same between two names in a sentence: "12.3 times as fast as", "6% slower than" or "as fast as".
String speed_phrase(Language language, Timing own, Timing other);
