// Tries calls, and keeps the best. A wrong guess can crash or hang a right kernel, so the search gives up after a few
// such, and holds none of them against the kernel.
#pragma once

#include "bench/user/infer/roles.h"

typedef struct {
    UserKernel *kernel;
    int crash_count;
} Search;

// Higher is better: nearly the share of the outputs that were right, with a little for behaving well.
typedef double Score;
#define SCORE_FAILED (-1.0) // it was refused, or it crashed
#define SCORE_WROTE 0.05    // at least: it wrote to the output
#define SCORE_PARTLY 0.2    // at least: more is right than chance would explain
#define SCORE_MOSTLY 0.9    // at least: nearly all is right, or is wrong in a way that we recognise
#define SCORE_PASSED 2.0

typedef enum {
    TRIAL_SQUARE,    // a few blocks each way
    TRIAL_ONE_BLOCK, // for a kernel that goes wrong between blocks
    TRIAL_WIDE,      // these have sides that all differ
    TRIAL_TALL,
    TRIAL_RAGGED,
    TRIAL_LARGE,
    TRIAL_OWN, // the size that the file launches it with
} TrialSize;

Shape search_shape(const UserKernel *kernel, const Call *call, TrialSize trial);

bool search_score(Search *search, const Call *call, TrialSize trial, Score *score, Error *error);

// Leaves only the calls that score best, in their order. With `hasty`, the first that passes ends the search.
bool search_keep_best(Search *search, Calls *calls, TrialSize trial, bool hasty, Score *best, Error *error);
