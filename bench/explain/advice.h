// A bottleneck in words: what was seen, and the usual cure.
#pragma once

#include "bench/explain/bottlenecks.h"

// One sentence, with its place and without its full stop.
String bottleneck_statement(const Explanation *explanation, const Bottleneck *bottleneck);

// The statement, a picture and the cure of each, or that nothing stands out.
void print_bottlenecks(const Explanation *explanation);
