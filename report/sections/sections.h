// What a study says, section by section.
#pragma once

#include "report/model/fleet.h"
#include "report/output/document.h"

// Fills an empty document. `refusals` are the messages for files that could not be read. If the fleet has too many
// doubtful points for a page, returns their list as text for points.txt, which the caller frees; otherwise NULL.
char *sections_write(Document *document, const Fleet *fleet, const Lines *refusals);
