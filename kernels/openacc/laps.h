// Times an `acc` variant by its kernels, as every other GPU variant is timed.
//
// Round each kernel, libgomp queues an upload of the arguments, and calls back to the host to free them. The stream
// stands still until the host answers, which takes from 50 to over 100 µs, and never the same twice.
#pragma once

#include "core/variant.h"

// Runs the function, and marks the job's laps at each kernel that its regions launch.
bool run_in_laps(void (*regions)(const Job *job), const Job *job, Error *error);
