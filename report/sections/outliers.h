// Machines that fall behind others with the same GPU, and what might explain it.
#pragma once

#include "report/model/ranking.h"

// A sentence for each machine that is over 10% behind, in its score or else in an operation. The caller frees them.
Lines outliers_of(const Rankings *rankings);
