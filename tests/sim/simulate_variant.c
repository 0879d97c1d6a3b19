// Runs GPU variants in the simulator, with the checkers on, against the reference.
//
//   simulate_variant MODULE (OP VARIANT TYPE SIZE BLOCK)...
//
// It prints a line of JSON for each.
#include <string.h>

#include "bench/verify/fixture.h"
#include "bench/worker/device/sim_backend.h"
#include "bench/worker/measure/buffers.h"
#include "core/clock.h"
#include "core/dynamic.h"
#include "core/list.h"

typedef struct {
    const Code *code;
    Job job;
} Trial;

static bool launch(void *context, Error *error) {
    const Trial *trial = context;
    return (!trial->code->prepare || trial->code->prepare(&trial->job, error)) &&
           trial->code->launch(&trial->job, error);
}

static const Code *find_code(void *module, char **words) {
    ShortText symbol = short_text("%s_%s_%s", words[0], words[1], words[2]);
    for (char *dash; (dash = strchr(symbol.text, '-'));) *dash = '_';
    return dlsym(module, symbol.text);
}

static void print_report(const SimReport *report, double seconds) {
    static const char *const kinds[] = {"out-of-bounds",    "bad-address",       "misaligned",      "race",
                                        "barrier",          "endless",           "assertion",       "trap",
                                        "undefined-output", "undefined-address", "undefined-branch"};
    printf("\"accesses\": %llu, \"seconds\": %g, \"unchecked_blocks\": %llu, \"findings\": [",
           (unsigned long long)report->accesses, seconds,
           (unsigned long long)(report->blocks - report->blocks_checked));
    for (const Finding *finding = report->findings; finding < report->findings + report->finding_count; finding++)
        printf("%s[\"%s\", \"%s\", %u, %u]", finding > report->findings ? ", " : "", kinds[finding->kind],
               basename(finding->site.source.file), finding->site.source.line, finding->other.source.line);
    puts("]}");
}

static bool run(Simulator *simulator, Backend *backend, Trial *trial, Problem problem, Error *error) {
    Fixture fixture = {0};
    Buffers buffers =
        buffers_for(backend, problem, trial->code->scratch_bytes ? trial->code->scratch_bytes(&trial->job) : 0);
    buffers.guard_bytes = 0;
    if (!fixture_make(&fixture, backend->team, problem, 1) || !buffers_allocate(&buffers))
        return fail(error, EXIT_INTERNAL, "no memory");
    fixture_set_precision(&fixture, trial->code->precision);
    const Inputs *inputs = &fixture.inputs[INPUTS_EXACT];
    Findings findings = {0};
    buffers_attach(&buffers, inputs, &trial->job);
    sim_begin(simulator, (SimSettings){1 << 26, 1 << 30, 1 << 30, .checks_races = true, .spoils_undefined = true});
    const double begun = clock_seconds();
    const bool ok = buffers_poison(&buffers, POISON, error) && buffers_upload(&buffers, inputs, error) &&
                    simulate(simulator, (Action){launch, trial}, error) &&
                    buffers_download(&buffers, fixture.got, error);
    const double seconds = clock_seconds() - begun;
    char note[NOTE_SIZE] = "";
    if (ok) verify_output(inputs, &fixture.sampled[INPUTS_EXACT], fixture.got, &findings);
    if (ok) findings_explain(&findings, problem, note, sizeof note);
    printf("{\"wrong\": \"%s\", ", ok ? note : error->message);
    print_report(sim_report(simulator), seconds);
    buffers_release(&buffers);
    fixture_free(&fixture);
    return true;
}

static bool run_words(void *module, Backend *backend, char **words, Error *error) {
    Problem problem = {(Op)word_find(&op_words, words[0]), (Type)word_find(&type_words, words[2])};
    Trial trial = {find_code(module, words), backend->job};
    Size size;
    if (!trial.code || !size_parse(words[3], &size) || !block_parse(words[4], &trial.job.block) ||
        !operation_shape(problem.op, size, &problem.shape, error))
        return fail(error, EXIT_USAGE, "no such point: %s %s %s %s %s", words[0], words[1], words[2], words[3],
                    words[4]);
    trial.job.m = problem.shape.m, trial.job.n = problem.shape.n, trial.job.k = shape_k(problem.shape);
    if ((!trial.code->supports || trial.code->supports(&trial.job, error)) &&
        (!trial.code->path || trial.code->path(&trial.job)))
        return run(module_simulator(module), backend, &trial, problem, error);
    return puts("null") >= 0;
}

int main(int count, char **words) {
    void *module = count > 1 ? dlopen(words[1], RTLD_NOW) : NULL;
    if (!module) return fprintf(stderr, "%s\n", dlerror()), EXIT_USAGE;
    const ThreadTeam team = available_threads();
    Backend *backend = sim_backend_open(module_simulator(module), &team);
    Error error = {0};
    bool ok = true;
    for (int i = 2; ok && i + 5 <= count; i += 5) ok = run_words(module, backend, words + i, &error);
    backend->close(backend);
    return ok ? EXIT_OK : (int)error_print(&error);
}
