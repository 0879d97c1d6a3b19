#include "bench/worker/user_kernel/examination.h"

#include <dlfcn.h>
#include <string.h>

#include "bench/worker/device/sim_backend.h"
#include "bench/worker/user_kernel/traced_operands.h"
#include "bench/worker/user_kernel/watch.h"

uint32_t output_fill(Type type, int which) {
    if (type == TYPE_I32) return which ? (uint32_t)-11 : 7;
    return which ? 0xc0a0c0a0 : 0x40404040;
}

static bool launch(void *context, Error *error) {
    const Examination *exam = context;
    return exam->loaded->code.launch(&exam->job, error);
}

static bool launch_simulated(Examination *exam, Action action, Error *error) {
    Watched *watched = NULL;
    sim_begin(exam->simulator, exam->settings);
    if (exam->request->level == LEVEL_TRACE) traced_operands_mark(exam->simulator, &exam->job, &exam->buffers);
    if (!*exam->request->folder) return simulate(exam->simulator, action, error);

    if (!watch_begin(exam->request, exam->simulator, dlsym(exam->loaded->module, "gemmlab_call"), &watched, error))
        return false;
    const uint64_t addresses[] = {(uintptr_t)exam->job.first, (uintptr_t)exam->job.second, (uintptr_t)exam->job.out};
    memcpy(watched->operands, addresses, sizeof addresses);
    const bool ok = simulate(exam->simulator, action, error);
    watched->has_ended = !sim_report(exam->simulator)->exited;
    return ok;
}

bool examination_launch(Examination *exam, const Inputs *inputs, uint32_t fill, Start start, Error *error) {
    Backend *backend = exam->worker->backend;
    if (!buffers_reset_output(&exam->buffers, inputs, fill, error)) return false;
    worker_signal(exam->worker, SIGNAL_LAUNCHING);
    const Action action = {launch, exam, .waits = true};
    LaunchTime time = {0};
    const bool ok =
        exam->simulator ? launch_simulated(exam, action, error) : backend->time(backend, action, start, &time, error);
    if (exam->seen->seconds == 0 || 1e-3 * time.ms < exam->seen->seconds) exam->seen->seconds = 1e-3 * time.ms;
    worker_signal(exam->worker, SIGNAL_CHECKING);
    exam->seen->result = exam->loaded->result;
    return ok;
}

// An output that starts as an input gets no fill. So an element that has kept its value is given the fill afterwards.
static void mark_unwritten(Examination *exam, const Inputs *inputs, uint32_t fill) {
    const size_t size = type_size(inputs->problem.type), elements = problem_elements(inputs->problem, OPERAND_OUT);
    const char *before = inputs->data[OPERAND_SECOND];
    char *got = exam->fixture->got;
    for (size_t at = 0; at < elements * size; at += size)
        if (memcmp(got + at, before + at, size) == 0) memcpy(got + at, (uint32_t[]){fill, fill}, size);
}

bool examination_run(Examination *exam, InputsKind kind, uint32_t fill, uint32_t guard, Error *error) {
    const Inputs *inputs = &exam->fixture->inputs[kind];
    Buffers *buffers = &exam->buffers;
    Findings findings = {0};
    buffers_attach(buffers, inputs, &exam->job);
    if (!buffers_poison(buffers, guard, error) || !buffers_upload(buffers, inputs, error) ||
        !buffers_seal(buffers, error) || !exam->loaded->code.prepare(&exam->job, error) ||
        !examination_launch(exam, inputs, fill, START_FIRST, error) || !buffers_inspect(buffers, &findings, error) ||
        !buffers_download(buffers, exam->fixture->got, error))
        return false;
    if (buffers->is_in_place && kind == INPUTS_EXACT) mark_unwritten(exam, inputs, fill);
    exam->seen->guards_hit |= findings.guards_hit;
    exam->seen->inputs_modified |= findings.inputs_modified;
    return true;
}

bool examination_is_unchanged(const Examination *exam, uint32_t fill, size_t index) {
    return output_is_unchanged(&exam->fixture->inputs[INPUTS_EXACT], exam->fixture->got, fill, index);
}
