#include "bench/sweep/progress.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/clock.h"

Progress progress_new(Language language) {
    const char *term = getenv("TERM");
    return (Progress){language, isatty(STDERR_FILENO) && term && strcmp(term, "dumb") != 0};
}

bool progress_due(const Progress *progress) {
    return clock_seconds() - progress->last_shown > (progress->terminal ? 0.2 : 5);
}

void progress_show(Progress *progress, size_t done, size_t total, double seconds_left, const char *point) {
    progress_clear(progress);
    if (progress->terminal) fputs("\033[?7l", stderr); // a line that wrapped could not be rewritten
    fprintf(stderr, tr(progress->language, "[%zu/%zu] about %s left: %s"), done + 1, total,
            duration_text(progress->language, seconds_left).text, point);
    fputs(progress->terminal ? "\033[?7h" : "\n", stderr);
    progress->showing = progress->terminal;
    progress->last_shown = clock_seconds();
}

void progress_clear(Progress *progress) {
    if (progress->showing) fputs("\r\033[K", stderr);
    progress->showing = false;
}

ShortText duration_text(Language language, double seconds) {
    if (seconds < 100) return short_text(tr(language, "%.0f s"), ceil(seconds));
    return seconds < 6000 ? short_text(tr(language, "%.0f min"), seconds / 60)
                          : short_text(tr(language, "%.0f h"), seconds / 3600);
}
