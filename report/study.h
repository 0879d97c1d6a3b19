// A study: the charts and documents made from a set of rows.
#pragma once

#include "report/model/fleet.h"
#include "report/model/sources.h"
#include "report/output/document.h"

// Writes the study of any files into `folder`, and prints the paths on stdout.
bool study_write(const Sources *sources, const View *view, const char *folder, Error *error);

// Fails if a study could not be written into `folder`, which it creates.
bool study_check_folder(const char *folder, Error *error);

// As study_write, for the rows of one run. If it has no GPU times and `borrow_gpu` is set, the reference machine's are
// shown beside its own.
bool study_write_run(const RowSet *run, const Authorship *authorship, const char *folder, bool borrow_gpu,
                     Error *error);

// Fills two empty documents from a fleet that has passed view_check. Returns what appendix_write does.
char *study_compose(const Fleet *fleet, const Lines *refusals, Document *study, Document *appendix);
