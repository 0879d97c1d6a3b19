// Going on with a results file that a run left unfinished.
#pragma once

#include "bench/sweep/inventory.h"
#include "bench/sweep/journal.h"
#include "core/row_set.h"

// Reads the journal's whole rows. Fails unless they are one run's, in a file that rows can be added to.
bool resume_read(const Journal *journal, RowSet *rows, Error *error);

// Fails if the rows were measured on other hardware. Those that were measured without a GPU may be joined by a GPU's.
bool resume_check_machine(const RowSet *rows, const Inventory *machine, Error *error);
