// All that comes before a lab's first job.
#pragma once

#include "bench/lab/lab.h"

// Finds the machines, and what each has done already. It changes nothing. Close the lab whether or not this succeeds.
bool lab_open(Lab *lab, const LabSettings *settings, Error *error);
