#include "bench/lab/agent.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/host/host.h"
#include "bench/lab/load.h"
#include "bench/lab/tail.h"
#include "core/command_line.h"
#include "core/process.h"

static bool read_order(const char *folder, CommandLine *order, Error *error) {
    char *path = new_string("%s/" AGENT_ORDER, folder), *word = NULL;
    size_t size = 0;
    FILE *file = fopen(path, "re");
    while (file && getdelim(&word, &size, '\0', file) > 0) command_add(order, "%s", word);
    if (file) fclose(file);
    free(word);
    free(path);
    return order->count > ORDER_SWEEP || fail(error, EXIT_USAGE, "this command is for `gemmlab lab --ssh` to run");
}

// Waits, and says whether the lab is still listening. ssh sends no signal when a connection ends, but it closes stdout.
static bool still_wanted(int milliseconds) {
    return fflush(stdout) == 0 && poll(&(struct pollfd){.fd = STDOUT_FILENO}, 1, milliseconds) <= 0;
}

static bool await_idle(const CommandLine *order) {
    const double limit = strtod(order->items[ORDER_MAX_LOAD], NULL);
    const bool gpus = strcmp(order->items[ORDER_GPUS], "0") != 0;
    do {
        const double cpu = cpu_load(), gpu = gpus ? gpu_load() : 0;
        if (cpu <= limit && gpu <= limit) return true;
        printf(AGENT_BUSY "%s %.0f%%\n", gpu > cpu ? "GPU" : "CPU", gpu > cpu ? gpu : cpu);
    } while (still_wanted(1000));
    return false;
}

static void relay(Tail *rows, Tail *log) {
    for (const char *line; (line = tail_line(log));) puts(line);
    for (bool header = rows->offset == 0; tail_line(rows); header = false)
        if (!header) printf(AGENT_ROW "%s" AGENT_ROW_END "\n", rows->line.items);
}

static void follow(pid_t run, Tail *rows, Tail *log) {
    puts(AGENT_STARTED);
    int status = -1;
    for (unsigned round = 0; waitpid(run, &status, WNOHANG) == 0; round++) {
        relay(rows, log);
        if (round % 10 == 0) putchar('\n'); // an ssh that has outlived its lab finds that out only by writing
        if (still_wanted(100)) continue;
        kill(run, SIGKILL);
        return;
    }
    relay(rows, log);
    printf(AGENT_EXITED "%s\n", process_status_text(status).text);
}

static bool run_sweep(const char *folder, const CommandLine *order, Error *error) {
    char *path = new_string("%s/" AGENT_ROWS, folder),
         *host = new_string(HOST_VARIABLE "=%s", order->items[ORDER_HOST]);
    CommandLine command = {0};
    command_add_all(&command, (const char *const[]){"/proc/self/exe", "run", "--resume", path, NULL});
    command_add_all(&command, command_words(order) + ORDER_SWEEP);
    Tail rows = tail_open(path), log = {0}, tables = {0};
    while (tail_line(&rows)) continue; // the lab has these already
    pid_t run = 0;
    const bool ok = tail_create(&log, error) && tail_create(&tables, error) &&
                    process_start(&(Command){command_words(&command), (const char *const[]){host, NULL},
                                             .output = tables.descriptor, .errors = log.descriptor},
                                  &run, error);
    if (ok) follow(run, &rows, &log);
    tail_close(&rows);
    tail_close(&log);
    tail_close(&tables);
    lines_free(&command);
    free(path);
    free(host);
    return ok;
}

ExitStatus agent_main(const char *folder) {
    Error error = {.language = language_of_locale()};
    CommandLine order = {0};
    putchar('\n'); // a login script may have left a line unfinished
    const bool ok = read_order(folder, &order, &error) && (!await_idle(&order) || run_sweep(folder, &order, &error));
    lines_free(&order);
    fflush(stdout);
    return ok ? EXIT_OK : error_print(&error);
}
