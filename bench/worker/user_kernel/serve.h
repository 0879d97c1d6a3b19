// A worker's answers about a user kernel.
#pragma once

#include "bench/worker/measure/worker.h"

// Answers any request whose invocation names a module. The point's device is open, unless it only asks to describe.
bool serve_user_kernel(Worker *worker, const Request *request, Reply *reply);
