// Turns a document into files, with the help of gnuplot and pandoc where they are installed.
#pragma once

#include "report/output/document.h"

// Writes report.html, report.md, report.docx and charts/ into `folder`, and prints their paths on stdout.
// `appendix` is the text of points.txt, or NULL.
bool publish(Document *document, const char *appendix, const char *folder, Error *error);
