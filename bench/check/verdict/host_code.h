// Faults in the program around a kernel, from the log of what that asked of the simulator.
#pragma once

#include "bench/check/verdict/cases.h"
#include "bench/check/verdict/host_fault.h"

// A kernel's are those of the file's `main`. A host function's are its own, at the case that it fails, if there is one.
// `adds_to_total` is for a sum that is right only in a zeroed output.
bool host_faults_find(EntryPoint *entry, const Case *failure, bool adds_to_total, HostFaults *faults, Error *error);
