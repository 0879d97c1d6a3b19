// Asks compute-sanitizer, where it is installed, about one launch.
#pragma once

#include "bench/user/run.h"

typedef enum { SANITIZER_MEMORY, SANITIZER_RACES } SanitizerTool;

typedef struct {
    char file[256];
    size_t line;
} SourceLine;

typedef struct {
    bool found;
    SourceLine places[2]; // of the access, or of the two that race; a line of 0 means unknown
} SanitizerReport;

// Fails only if it is interrupted.
bool sanitizer_ask(UserKernel *kernel, const Call *call, Shape shape, SanitizerTool tool, SanitizerReport *report,
                   Error *error);

// The report in what the tool printed.
SanitizerReport sanitizer_read(const char *log, SanitizerTool tool);
