// The appendix: every table and chart of every machine, and the points that are missing or doubtful.
#pragma once

#include "report/model/ranking.h"
#include "report/output/document.h"

// Fills an empty document. The rankings are of the fleet's own machines, which come before a borrowed one.
// `refusals` are the messages for files that could not be read. If the fleet has too many doubtful points for a page,
// returns their list as text for points.txt, which the caller frees; otherwise NULL.
char *appendix_write(Document *document, const Fleet *fleet, const Rankings *rankings, const Lines *refusals);
