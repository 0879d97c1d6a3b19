// The sections of a study, in their order. Each writes nothing if the rows give it nothing to say.
#pragma once

#include "report/sections/study/draft.h"

// setup.c
void write_task(const Draft *draft);
void write_machine(const Draft *draft);

// lesson.c
void write_lesson(Draft *draft);

// sizes.c
void write_sizes(Draft *draft);

// user_kernels.c
void write_user_kernels(Draft *draft);

// ladder.c
void write_ladder(Draft *draft);

// settings.c
void write_defines(Draft *draft);
void write_blocks(Draft *draft);
void write_threads(Draft *draft);

// transfers.c
bool teaches_transfers(const Draft *draft); // they are the operation's lesson, and so come first
void draw_transfers(const Draft *draft);
void write_transfers(Draft *draft);
void write_stages(Draft *draft);

// others.c
void write_other_slices(Draft *draft);
void write_reference(const Draft *draft, const Machine *reference);

// failures.c
void write_failures(Draft *draft, const Fleet *fleet);

// comparison.c: the summary's sentences and chart, and then the rest of a study of several machines.
void write_comparison_summary(Draft *draft, const Rankings *rankings);
void write_comparison(Draft *draft, const Rankings *rankings);
