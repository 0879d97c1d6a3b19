// A lab's loop: start the machines, watch them until none is worth waiting for, and stop the rest.
#pragma once

#include "bench/lab/lab.h"

// Does the missing work.
bool lab_run(Lab *lab, Error *error);
