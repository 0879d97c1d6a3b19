#include "bench/user/compile/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/list.h"

enum { QUERY_LIMIT = 1 << 16 };

// Returns false on a timeout or a signal.
static bool read_to_end(Supervisor *supervisor, int pipe, double timeout_seconds, size_t limit, FILE *out) {
    char bytes[4096];
    while (supervisor_await(supervisor, pipe, timeout_seconds)) {
        const ssize_t count = read(pipe, bytes, sizeof bytes);
        if (count <= 0) return true;
        limit -= fwrite(bytes, 1, (size_t)count < limit ? (size_t)count : limit, out);
    }
    return false;
}

bool tool_supervise(Supervisor *supervisor, Command command, double timeout_seconds, size_t limit, ToolResult *result,
                    Error *error) {
    int ends[2] = {-1, -1};
    pid_t tool = 0;
    TextBuffer buffer;
    FILE *out = text_open(&buffer);
    bool started =
        pipe2(ends, O_CLOEXEC) == 0 || fail(error, EXIT_INTERNAL, "cannot start %s (%s)", "pipe", strerror(errno));
    command.output = command.errors = ends[1];
    command.detached = true;
    started = started && process_start(&command, &tool, error);
    close(ends[1]);
    const bool finished = started && read_to_end(supervisor, ends[0], timeout_seconds, limit, out);
    close(ends[0]);
    *result = (ToolResult){text_close(&buffer), .timed_out = started && !finished};
    if (!started) return false;

    // Until the tool is reaped, no other process can be given its group's number.
    if (finished) waitid(P_PID, (id_t)tool, &(siginfo_t){0}, WEXITED | WNOWAIT);
    kill(-tool, SIGKILL);
    result->succeeded = process_wait(tool) == 0;
    return !supervisor->interrupted_by || fail(error, EXIT_INTERNAL, "interrupted");
}

char *tool_query(const char *const *arguments) {
    char *output = allocate(QUERY_LIMIT + 1, 1);
    const int file = memfd_create("output", MFD_CLOEXEC);
    pid_t tool = 0;
    if (file < 0) return output;
    if (process_start(&(Command){arguments, .output = file, .errors = file}, &tool, &(Error){0})) {
        process_wait(tool);
        if (pread(file, output, QUERY_LIMIT, 0) < 0) *output = '\0';
    }
    close(file);
    return output;
}
