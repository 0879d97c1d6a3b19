#include "bench/lab/tool.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>

#include "bench/lab/tail.h"
#include "core/process.h"
#include "report/model/wording.h"

enum { PATIENCE_MS = 90000, SLICE_MS = 10 };

static bool await(pid_t child, const char *name, Watcher watcher, Tail *complaints, Error *error) {
    int status = -1;
    for (int waited = 0; waitpid(child, &status, WNOHANG) == 0; waited += SLICE_MS) {
        if (waited >= PATIENCE_MS || (watcher.gives_up && watcher.gives_up(watcher.context))) {
            kill(-child, SIGKILL);
            process_wait(child);
            return fail(error, EXIT_INTERNAL, "%s gave no answer in %d s", name, waited / 1000);
        }
        poll(NULL, 0, SLICE_MS);
    }
    if (status == 0) return true;
    String said = {0};
    for (const char *line; (line = tail_line(complaints));) string_join(&said, "; ", line);
    if (*said.text) return fail(error, EXIT_INTERNAL, "%s", said.text);
    return fail(error, EXIT_INTERNAL, "%s ended with %s", name, process_status_text(status).text);
}

bool tool_run(const CommandLine *command, const char *const *settings, Watcher watcher, Lines *output, Error *error) {
    Tail answer = {0}, complaints = {0};
    pid_t child = 0;
    const bool ok = tail_create(&answer, error) && tail_create(&complaints, error) &&
                    process_start(&(Command){command_words(command), settings, .output = answer.descriptor,
                                             .errors = complaints.descriptor, .detached = true},
                                  &child, error) &&
                    await(child, command->items[0], watcher, &complaints, error);
    for (const char *line; ok && (line = tail_line(&answer));) APPEND(output, new_string("%s", line));
    tail_close(&answer);
    tail_close(&complaints);
    return ok;
}
