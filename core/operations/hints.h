// Words that students use in the names of a kernel's inputs, for the `hints` of operations that have inputs alike.
#pragma once

#define HINTS_LEFT "a da ha ma lhs left first 1"
#define HINTS_RIGHT "b db hb mb rhs right second 2"
#define HINTS_MATRIX "a da m t mat matrix transform"
#define HINTS_VECTOR "x dx b v vec vector w weight weights p point points vertices"
