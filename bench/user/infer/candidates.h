// The functions of a file that might be its entry point.
#pragma once

#include "bench/user/infer/infer.h"

typedef struct {
    UserKernel kernel;
    bool secondary; // it is tried only if none of the others can be
    InferredCall inferred;
    bool tried, usable, is_chosen;
    Error error;    // unless it is
    char *messages; // if it does not compile
} Candidate;

typedef LIST(Candidate) Candidates;

// Adds those whose text suggests that they take the operation's operands, or else those that --entry names.
void candidates_list(Program *program, Op op, Type type, Candidates *candidates);

// Marks the secondary ones. `launch_is_pinned` says that options give a launch.
void candidates_rank(Candidates *candidates, bool launch_is_pinned);

// Compiles it and infers its call, unless that has been done.
void candidate_try(Candidate *candidate, const Filters *pinned, Language language);

void candidate_free(Candidate *candidate);

bool is_named_as_verifier(const UserKernel *kernel);

// Directly or through other functions.
bool kernel_calls(const UserKernel *caller, const UserKernel *callee);
