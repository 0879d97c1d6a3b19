// Sizes at which a variant suddenly slows down, and the size at which a speed-up is fair to quote.
#pragma once

#include "report/model/slice.h"

typedef struct {
    const RowPoint *slow;  // NULL if there is no cliff
    const RowPoint *usual; // the same track at the size that it is set against
    double fall;           // the ratio of their rates
    bool strided;          // a CPU variant walks a matrix whose rows are a power of two long
    bool proven;           // and `usual` is nearly as large, and no power of two
} Cliff;

// The track's first cliff, at any size.
Cliff cliff_of(const Slice *slice, const RowPoint *track);

// The largest size at which `track` and the baseline have times, and no stride slows the baseline; but 1000 rather than
// 1024. With NULL, any variant but the baseline stands in for the track.
const SizeGroup *slice_fair_size(const Slice *slice, const RowPoint *track);
