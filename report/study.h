// A study: the charts and documents made from a set of rows.
#pragma once

#include "report/model/sources.h"
#include "report/model/view.h"

// Writes the study of any files into `folder`, and prints the paths on stdout.
bool study_write(const Sources *sources, const View *view, const char *folder, Error *error);

// Fails if a study could not be written into `folder`, which it creates.
bool study_check_folder(const char *folder, Error *error);

// As study_write, for the rows of one run. If it has no GPU times and `borrow_gpu` is set, the reference machine's are
// shown beside its own.
bool study_write_run(const RowSet *run, const char *folder, bool borrow_gpu, Error *error);
