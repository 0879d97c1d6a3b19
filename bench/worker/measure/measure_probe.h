// One of a machine's ceilings.
#pragma once

#include "bench/worker/measure/worker.h"

bool measure_probe(Worker *worker, const Point *point, Method method, Outcome *outcome, Error *error);
