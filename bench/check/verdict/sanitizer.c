#include "bench/check/verdict/sanitizer.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

// The tools slow a kernel by far more than a timeout allows for.
static const double PATIENCE_SECONDS = 30;

// A line of a report that ends like "at multiply(float *)+0x1f0 in lab/mine.cu:12".
static bool read_place(const char *line, size_t length, SourceLine *place) {
    char *copy = new_string("%.*s", (int)length, line), *note = strstr(copy, " [");
    if (note) *note = '\0';
    const char *in = strstr(copy, " in "), *colon = strrchr(copy, ':');
    const bool found = strstr(copy, " at ") && in && colon > in && isdigit((unsigned char)colon[1]);
    if (found) {
        snprintf(place->file, sizeof place->file, "%.*s", (int)(colon - in) - 4, in + 4);
        place->line = strtoul(colon + 1, NULL, 10);
    }
    free(copy);
    return found;
}

SanitizerReport sanitizer_read(const char *log, SanitizerTool tool) {
    const char *line = strstr(log, tool == SANITIZER_RACES ? "Race reported between" : "= Invalid __");
    SanitizerReport report = {.found = line};
    for (size_t count = 0, lines = 0; line && *line && lines < 2; lines++) {
        const size_t length = strcspn(line, "\n");
        count += read_place(line, length, &report.places[count]);
        line += length + (line[length] != '\0');
    }
    return report;
}

bool sanitizer_ask(UserKernel *kernel, const Call *call, Shape shape, SanitizerTool tool, SanitizerReport *report,
                   Error *error) {
    CheckContext *context = kernel->context;
    char *program = kernel->program->cuda ? toolkit_program("compute-sanitizer") : NULL,
         *self = realpath("/proc/self/exe", NULL);
    *report = (SanitizerReport){0};
    if (program && self) {
        const char *name = tool == SANITIZER_RACES ? "--tool=racecheck" : "--tool=memcheck";
        const char *const words[] = {
            program,        name, "--print-limit=1", "--show-backtrace=no", "--target-processes=application-only", self,
            WORKER_COMMAND, NULL};
        const CheckContext before = *context;
        const int output = context->supervisor->output;
        context_replace_worker(context);
        context->supervisor->program = words;
        context->supervisor->output = context->log;
        context->timeout = PATIENCE_SECONDS;
        // The tool may not work on this machine, which is no reason to stop.
        kernel_examine(kernel, call, shape, LEVEL_UNGUARDED, &(RunResult){0}, &(Error){.language = error->language});
        context_replace_worker(context);
        context->supervisor->program = NULL;
        context->supervisor->output = output;
        *context = before;
        char *log = context_log(context);
        *report = sanitizer_read(log, tool);
        free(log);
    }
    free(program);
    free(self);
    return !context_interrupted(context) || fail(error, EXIT_INTERNAL, "interrupted");
}
