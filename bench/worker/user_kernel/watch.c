#include "bench/worker/user_kernel/watch.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bench/worker/device/sim_backend.h"
#include "bench/worker/user_kernel/simulation.h"
#include "core/command_line.h"
#include "core/dynamic.h"
#include "core/files.h"

bool watch_begin(const Request *request, Simulator *simulator, const void *code, Watched **watched, Error *error) {
    const int file = chdir(request->folder) == 0 ? open(WATCH_FILE, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
    *watched = file >= 0 && ftruncate(file, sizeof **watched) == 0
                   ? mmap(NULL, sizeof **watched, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                   : MAP_FAILED;
    if (file >= 0) close(file);
    if (*watched == MAP_FAILED) return fail_to_write(request->folder, error);
    sim_keep_log(simulator, &(*watched)->log, code);
    return true;
}

typedef struct {
    int (*main)(int count, char **arguments, char **environment);
    CommandLine arguments;
    bool has_returned;
} MainCall;

static void call_main(void *context) {
    MainCall *call = context;
    call->main((int)call->arguments.count - 1, call->arguments.items, environ);
    call->has_returned = true;
}

bool watch_main(Worker *worker, const Request *request, Error *error) {
    MainCall call = {0};
    Watched *watched = NULL;
    worker_signal(worker, SIGNAL_LAUNCHING);
    void *module = dlopen(request->invocation.module, RTLD_NOW);
    Simulator *simulator = module ? module_simulator(module) : NULL;
    if (!simulator || !load_function(module, "main", &call.main)) return fail(error, EXIT_FINDING, "%s", dlerror());
    sim_begin(simulator, simulation_settings_for_main());
    if (!watch_begin(request, simulator, dlsym(module, "main"), &watched, error)) return false;

    char *words = new_string("main %s", request->main_arguments);
    for (char *rest = words, *word; (word = shell_next_word(&rest));) command_add(&call.arguments, "%s", word);
    APPEND(&call.arguments, NULL);
    sim_run(simulator, call_main, &call);
    lines_free(&call.arguments);
    free(words);

    const SimReport *report = sim_report(simulator);
    watched->has_ended = call.has_returned || (report->exited && report->exit_status == 0);
    if (*report->unsupported.text)
        return fail(error, EXIT_FINDING, "the simulator does not support %s", report->unsupported.text);
    return watched->has_ended || fail(error, EXIT_FINDING, "it called exit(%d)", report->exit_status);
}
