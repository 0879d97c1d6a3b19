// A worker process: it makes inputs, runs variants, verifies and times, one request at a time. It is a process of its
// own because a kernel's illegal address spoils CUDA for the whole process, and a hung kernel can only be killed.
#pragma once

#include "bench/worker/protocol/protocol.h"

// Serves requests on descriptor CHILD_CHANNEL until the parent closes it.
_Noreturn void worker_main(void);
