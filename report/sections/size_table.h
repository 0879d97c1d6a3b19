// The table that assignments ask for: a row for each size, and each variant's time and speed-up over the baseline.
#pragma once

#include "report/model/slice.h"
#include "report/output/document.h"

// Adds it, as several tables if one would be wider than a page. `title` starts their captions.
void size_tables_write(Document *document, const Slice *slice, const GroupList *sizes, const PointList *tracks,
                       const char *title);
