// The figures of a whole launch, which go below its listing.
#pragma once

#include "bench/explain/explanation.h"

void print_summary(const Explanation *explanation);
