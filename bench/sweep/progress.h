// The progress line on stderr. A terminal has it rewritten in place; a log gets a new line now and then.
#pragma once

#include "core/shape.h"

typedef struct {
    Language language;
    bool terminal, showing;
    double last_shown;
} Progress;

Progress progress_new(Language language);

// Whether it is time for another update. Working out the time left is not free.
bool progress_due(const Progress *progress);

void progress_show(Progress *progress, size_t done, size_t total, double seconds_left, const char *point);

// Makes way for other output.
void progress_clear(Progress *progress);

// Such as "40 s" or "12 min".
ShortText duration_text(Language language, double seconds);
