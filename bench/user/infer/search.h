// Tries calls, and keeps the best. A wrong guess can crash or hang a right kernel, so after a few such the search gives
// up or moves to the simulator. Such crashes do not count towards the verdict.
#pragma once

#include "bench/user/infer/roles.h"

typedef enum {
    GRADE_FAILED,    // it was refused, or it crashed
    GRADE_NO_OUTPUT, // it left the output as it was
    GRADE_WRONG,     // no more is right than chance would explain
    GRADE_PARTLY,
    GRADE_MOSTLY, // nearly all is right, or is wrong in a pattern that we recognise
    GRADE_PASSED,
} Grade;

// How well a call did. Fields are compared in order, and higher is better. The shares are rounded, since a wrong
// element equals the right one by chance now and then, and that must not break a tie.
typedef struct {
    Grade grade;
    int twentieths_right;
    bool starts_right;
    int rules_kept; // of two: it stays within its buffers, and leaves its inputs alone
    int quarters_written;
    bool is_lucky; // it passed at one size and not at another, which ranks it below any other pass
} Score;

typedef struct {
    UserKernel *kernel;
    int crash_count;
    Request last; // that was run
    Score last_score;
} Search;

int score_compare(Score a, Score b);

static inline Score score_max(Score a, Score b) { return score_compare(a, b) >= 0 ? a : b; }

typedef enum {
    TRIAL_SQUARE,    // a few blocks each way
    TRIAL_HALF,      // a smaller square
    TRIAL_ONE_BLOCK, // for a kernel that goes wrong between blocks
    TRIAL_WIDE,      // these have sides that all differ
    TRIAL_TALL,
    TRIAL_RAGGED,
    TRIAL_LARGE,
    TRIAL_OWN, // the size that the file launches it with
} TrialSize;

Shape search_shape(const UserKernel *kernel, const Call *call, TrialSize trial);

bool search_score(Search *search, const Call *call, TrialSize trial, Score *score, Error *error);

// Leaves only the calls that score best, in their order. With `first_pass_wins`, the first that passes ends the search.
bool search_keep_best(Search *search, Calls *calls, TrialSize trial, bool first_pass_wins, Score *best, Error *error);
