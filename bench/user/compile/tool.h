// Runs a compiler, Python or another tool, and collects what it prints on stdout and stderr.
#pragma once

#include "bench/worker/supervisor.h"
#include "core/process.h"

typedef struct {
    char *output;   // never NULL; the caller frees it
    bool timed_out; // it printed nothing for too long, and was killed
    bool succeeded; // its exit status was 0
} ToolResult;

// Takes the command's arguments, settings and folder, and keeps the first `limit` bytes of its output. No process that
// it started is left running. This fails only if the tool cannot be started, or on Ctrl-C.
bool tool_supervise(Supervisor *supervisor, Command command, double timeout_seconds, size_t limit, ToolResult *result,
                    Error *error);

// For a tool that answers at once. The output is "" if it cannot be started. The caller frees it.
char *tool_query(const char *const *arguments);
