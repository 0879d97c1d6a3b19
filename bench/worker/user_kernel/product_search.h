// Whether a function multiplies its inputs at all, rightly or not.
#pragma once

#include "bench/worker/user_kernel/examination.h"

// Sets the observation's `multiplies`. The fixture must hold the output of a run on the exact inputs, into zeros.
bool look_for_product(Examination *exam, Error *error);
