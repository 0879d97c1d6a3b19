// What the rows say, put into sentences.
#pragma once

#include "report/model/slice.h"

// The caller frees the lines.
Lines findings_of(const Slice *slice);
