// One machine's part of the appendix: findings, tables and charts for each operation, type and mode.
#pragma once

#include "report/model/fleet.h"
#include "report/output/document.h"

void chapter_write(Document *document, const Fleet *fleet, size_t machine_index, bool one_of_several);

// The table that sums the chapter up.
void chapter_write_overview(Document *document, const View *view, const Machine *machine);
