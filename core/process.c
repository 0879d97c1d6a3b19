#include "core/process.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/files.h"
#include "core/list.h"

static void apply_setting(const char *setting) {
    if (strchr(setting, '='))
        putenv(new_string("%s", setting));
    else
        unsetenv(setting);
}

// Makes `from` the descriptor `to`, which stays open across exec even if the two are the same.
static bool redirect(int from, int to) { return from == 0 || (dup2(from, to) >= 0 && fcntl(to, F_SETFD, 0) == 0); }

// Runs between fork and exec, and returns only on failure. The callers have one thread, so it may allocate.
static void become(const Command *command, pid_t parent) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) return;
    if (command->detached && setsid() < 0) return;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (const char *const *setting = command->settings; setting && *setting; setting++) apply_setting(*setting);

    const int input = command->input ? command->input : open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (!redirect(input, STDIN_FILENO) || !redirect(command->output, STDOUT_FILENO) ||
        !redirect(command->errors, STDERR_FILENO) || !redirect(command->channel, CHILD_CHANNEL))
        return;
    if (command->folder && chdir(command->folder) != 0) return;
    execvp(command->arguments[0], (char *const *)command->arguments);
}

bool process_start(const Command *command, pid_t *child, Error *error) {
    // A successful exec closes this pipe. A failed one sends errno through it.
    int report[2];
    int cause = pipe2(report, O_CLOEXEC) == 0 ? 0 : errno;
    if (cause == 0) {
        const pid_t parent = getpid();
        *child = fork();
        if (*child == 0) {
            become(command, parent);
            cause = errno;
            write_all(report[1], &cause, sizeof cause);
            _exit(EXIT_INTERNAL);
        }
        if (*child < 0) cause = errno;
        close(report[1]);
        if (*child > 0 && read_all(report[0], &cause, sizeof cause)) process_wait(*child);
        close(report[0]);
    }
    return cause == 0 || fail(error, EXIT_INTERNAL, "cannot start %s (%s)", command->arguments[0], strerror(cause));
}

int process_wait(pid_t child) {
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return status;
}

sigset_t signals_not_ignored(const int *signals) {
    sigset_t set;
    sigemptyset(&set);
    for (struct sigaction action; *signals; signals++)
        if (sigaction(*signals, NULL, &action) == 0 && action.sa_handler != SIG_IGN) sigaddset(&set, *signals);
    return set;
}

ShortText process_status_text(int status) {
    return WIFSIGNALED(status) ? short_text("signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)))
                               : short_text("exit status %d", WEXITSTATUS(status));
}

char *program_find(const char *name) {
    if (strchr(name, '/')) return access(name, X_OK) == 0 ? new_string("%s", name) : NULL;
    const char *path = getenv("PATH");
    char *folders = new_string("%s", path ? path : "/bin:/usr/bin"), *found = NULL;
    for (char *rest = folders; rest && !found;) {
        const char *folder = strsep(&rest, ":");
        char *candidate = new_string("%s/%s", *folder ? folder : ".", name);
        if (access(candidate, X_OK) == 0)
            found = candidate;
        else
            free(candidate);
    }
    free(folders);
    return found;
}

bool program_exists(const char *name) {
    char *path = program_find(name);
    const bool found = path;
    free(path);
    return found;
}
