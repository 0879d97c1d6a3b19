// The study: a few pages that tell one machine's story, or compare several.
#pragma once

#include "report/model/ranking.h"
#include "report/output/document.h"

// Fills an empty document. The arguments are those of appendix_write.
void outline_write(Document *document, const Fleet *fleet, const Rankings *rankings, const Lines *refusals);
