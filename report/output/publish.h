// Turns a document into files, with the help of gnuplot and pandoc where they are installed.
#pragma once

#include "report/output/document.h"

// Writes the study as report.html, report.md and report.docx, then appendix.html and charts/, into `folder`, and prints
// their paths on stdout. `points` is the text of points.txt, or NULL.
bool publish(Document *study, Document *appendix, const char *points, const char *folder, Error *error);
