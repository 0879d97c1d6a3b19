// Audits the launches of a kernel that come after the one that is judged.
#pragma once

#include "bench/check/verdict/audit.h"
#include "bench/check/verdict/cases.h"

// The launch that is judged is the largest. A later one on the same arguments is the one whose output is kept.
bool audit_last_launch(EntryPoint *entry, HostFaults *faults, Error *error);

// Follows the output through each launch of the kernel that takes it as an input.
bool audit_passes(UserKernel *kernel, Audit audit, Error *error);
