#include "bench/worker/user_kernel/examine.h"

#include "bench/host/quota.h"
#include "bench/worker/device/sim_backend.h"
#include "bench/worker/user_kernel/error_map.h"
#include "bench/worker/user_kernel/examination.h"
#include "bench/worker/user_kernel/product_search.h"
#include "bench/worker/user_kernel/simulation.h"
#include "bench/worker/user_kernel/traced_operands.h"
#include "core/clock.h"

enum { RACE_RUNS = 20, SMALL_PRECISION = 4, LARGEST_GUARD = 32 << 20 };

// A slow function at a size that the user chose gets fewer runs.
static const double RACE_SECONDS = 3;

static bool is_right(const Examination *exam) {
    return verify_first_bad_row(&exam->fixture->inputs[INPUTS_EXACT], exam->fixture->got) == NO_ROW;
}

// The simulator needs no guard zones: it says which operand an access was beside.
static void take_report(Examination *exam) {
    Observation *seen = exam->seen;
    seen->simulated = *sim_report(exam->simulator);
    for (Finding *finding = seen->simulated.findings;
         finding < seen->simulated.findings + seen->simulated.finding_count; finding++) {
        for (Operand operand = 0; operand < OPERAND_COUNT; operand++) {
            if (!finding->place.base || finding->place.base != (uintptr_t)exam->buffers.allocation[operand]) continue;
            finding->place.name = short_text("%s", operation(exam->loaded->problem.op)->operands[operand]);
            if (finding->kind == FINDING_OUT_OF_BOUNDS && finding->site.access != ACCESS_LOAD)
                seen->guards_hit |= SET(operand);
        }
    }
    exam->settings.checks_races = false;
    exam->settings.spoils_undefined = true;
}

static bool quick_run(Examination *exam, Error *error) {
    const bool ok = examination_run(exam, INPUTS_EXACT, 0, STRAY_POISON, error);
    if (exam->simulator) take_report(exam);
    if (!ok || exam->seen->simulated.sampled) return ok;

    const Fixture *fixture = exam->fixture;
    const Problem problem = exam->loaded->problem;
    const SampledElements *sampled = &fixture->sampled[INPUTS_EXACT];
    Observation *seen = exam->seen;
    seen->right_when_zeroed = is_right(exam);
    seen->starts_with_nan = isnan(value_at(problem.type, fixture->got, 0));
    seen->starts_right =
        value_at(problem.type, fixture->got, 0) == (double)reference_at(&fixture->inputs[INPUTS_EXACT], 0);
    for (size_t i = 0; i < sampled->count; i++) {
        seen->share_right += value_at(problem.type, fixture->got, sampled->index[i]) == sampled->value[i];
        seen->share_written += !examination_is_unchanged(exam, 0, sampled->index[i]);
    }
    seen->share_right /= (double)sampled->count;
    seen->share_written /= (double)sampled->count;
    for (size_t i = 0; i < problem_elements(problem, OPERAND_OUT) && !seen->wrote; i++)
        seen->wrote = !examination_is_unchanged(exam, 0, i);
    if (!seen->right_when_zeroed && seen->share_written > 0.5)
        seen->pattern = error_pattern_find(&fixture->inputs[INPUTS_EXACT], sampled, fixture->got);
    return true;
}

static bool holds_nan(const Examination *exam) {
    const Problem problem = exam->loaded->problem;
    for (size_t i = 0; i < problem_elements(problem, OPERAND_OUT); i++)
        if (isnan(value_at(problem.type, exam->fixture->got, i))) return true;
    return false;
}

// The simulator's runs are all alike, unless its order is changed. That matters only where it has found a race.
static bool repeat_in_reverse(Examination *exam, Error *error) {
    uint64_t first = 0, later = 0;
    if (!report_find(&exam->seen->simulated, FINDING_RACE)) return true;
    const SimSettings usual = exam->settings;
    exam->settings.reverse = true;
    exam->settings.spoils_undefined = false;
    const bool ok = buffers_output_fingerprint(&exam->buffers, &first, error);
    exam->seen->varies =
        ok && (!examination_launch(exam, &exam->fixture->inputs[INPUTS_EXACT], 0, START_WARM, &(Error){0}) ||
               (buffers_output_fingerprint(&exam->buffers, &later, error) && later != first));
    exam->settings = usual;
    return ok;
}

// The kernel has just had its quick run.
static bool repeat(Examination *exam, Error *error) {
    const bool had_nan = holds_nan(exam);
    uint64_t first = 0, later = 0;
    if (!buffers_output_fingerprint(&exam->buffers, &first, error)) return false;
    const double begun = clock_seconds();
    for (int count = 1; count < RACE_RUNS && !exam->seen->varies && clock_seconds() - begun < RACE_SECONDS; count++) {
        // A cold cache and a warm one put the threads in different orders.
        if (!examination_launch(exam, &exam->fixture->inputs[INPUTS_EXACT], 0, count % 2 ? START_COLD : START_WARM,
                                error) ||
            !buffers_output_fingerprint(&exam->buffers, &later, error))
            return false;
        exam->seen->varies = later != first;
    }
    if (exam->seen->right_when_zeroed) return true;
    if (!examination_run(exam, INPUTS_EXACT, 0, 0, error) || !buffers_output_fingerprint(&exam->buffers, &later, error))
        return false;
    exam->seen->reads_outside = exam->seen->varies ? had_nan && !holds_nan(exam) : later != first;
    return true;
}

// An output that is an input too starts the same under both fills, and a wrong value may equal it by chance.
static bool confirm_unchanged(Examination *exam, uint32_t fill, bool *unchanged, Error *error) {
    Inputs filled = exam->fixture->inputs[INPUTS_EXACT];
    const size_t elements = problem_elements(filled.problem, OPERAND_OUT), size = type_size(filled.problem.type);
    if (!filled.data[OPERAND_OUT]) return true;
    filled.data[OPERAND_OUT] = NULL;
    char *got = allocate(elements, size);
    const bool ok =
        examination_launch(exam, &filled, fill, START_FIRST, error) && buffers_download(&exam->buffers, got, error);
    for (size_t i = 0; ok && i < elements; i++)
        unchanged[i] = unchanged[i] && memcmp(got + i * size, (uint32_t[]){fill, fill}, size) == 0;
    free(got);
    return ok;
}

// Adding a sum that is 0 leaves an element as it was. On real numbers, no sum is.
static bool confirm_nothing_added(Examination *exam, bool *unchanged, Error *error) {
    const Problem problem = exam->loaded->problem;
    const bool may_add = exam->seen->reads_output || operation_is_reduction(problem.op);
    if (!may_add || exam->seen->right_when_zeroed || operation(problem.op)->accumulates) return true;
    if (!examination_run(exam, INPUTS_REAL, 0, STRAY_POISON, error)) return false;
    for (size_t i = 0; i < problem_elements(problem, OPERAND_OUT); i++)
        unchanged[i] &= examination_is_unchanged(exam, 0, i);
    return true;
}

// A wrong value may equal the input that it replaces, but hardly on other inputs too. `output` gets such values back.
static bool confirm_left_in_place(Examination *exam, bool *unchanged, char *output, Error *error) {
    const Inputs *inputs = exam->fixture->inputs;
    const size_t size = type_size(inputs->problem.type), elements = problem_elements(inputs->problem, OPERAND_OUT);
    if (!exam->buffers.is_in_place) return true;
    if (!examination_run(exam, INPUTS_REAL, 0, STRAY_POISON, error)) return false;
    const char *got = exam->fixture->got, *exact = inputs[INPUTS_EXACT].data[OPERAND_SECOND],
               *real = inputs[INPUTS_REAL].data[OPERAND_SECOND];
    for (size_t i = 0; i < elements; i++) {
        if (!unchanged[i] || memcmp(got + i * size, real + i * size, size) == 0) continue;
        unchanged[i] = false;
        memcpy(output + i * size, exact + i * size, size);
    }
    return true;
}

static bool try_fills(Examination *exam, Error *error) {
    const Problem problem = exam->loaded->problem;
    const size_t elements = problem_elements(problem, OPERAND_OUT), size = type_size(problem.type);
    const uint32_t fills[] = {output_fill(problem.type, 0), output_fill(problem.type, 1)};
    const char *got = exam->fixture->got;
    Observation *seen = exam->seen;
    if (!examination_run(exam, INPUTS_EXACT, fills[0], STRAY_POISON, error)) return false;
    const bool first_right = is_right(exam);
    char *first = memcpy(allocate(elements, size), got, elements * size);
    bool *unchanged = allocate(elements, sizeof *unchanged);
    for (size_t i = 0; i < elements; i++) unchanged[i] = examination_is_unchanged(exam, fills[0], i);

    bool ok = examination_run(exam, INPUTS_EXACT, fills[1], STRAY_POISON, error) &&
              confirm_unchanged(exam, fills[1], unchanged, error);
    seen->right = ok && first_right && is_right(exam) && seen->right_when_zeroed;
    for (size_t i = 0; ok && i < elements; i++) {
        unchanged[i] = unchanged[i] && examination_is_unchanged(exam, fills[1], i);
        seen->reads_output |= !unchanged[i] && !seen->varies && memcmp(first + i * size, got + i * size, size) != 0;
    }
    ok = ok && (first_right || confirm_left_in_place(exam, unchanged, first, error)) &&
         confirm_nothing_added(exam, unchanged, error);
    // Adding to the output is told apart, and must not hide another fault.
    const bool maps_zeroed = seen->reads_output && !seen->right_when_zeroed;
    ok = ok && (!maps_zeroed || examination_run(exam, INPUTS_EXACT, 0, STRAY_POISON, error));
    if (ok && (!seen->right || elements <= (size_t)SHOWN_SIDE * SHOWN_SIDE))
        error_map_make(&exam->fixture->inputs[INPUTS_EXACT], first_right || maps_zeroed ? got : first, unchanged,
                       seen->reads_output, &seen->error_map);
    free(unchanged);
    free(first);
    return ok;
}

// Small integers are exact in a narrower type too, or even in an int.
static bool try_reals(Examination *exam, Error *error) {
    const Fixture *fixture = exam->fixture;
    if (!exam->seen->right_when_zeroed || type_precision(exam->loaded->problem.type) == 0) return true;
    if (!examination_run(exam, INPUTS_REAL, 0, STRAY_POISON, error)) return false;
    Findings findings = {0};
    verify_output(&fixture->inputs[INPUTS_REAL], &fixture->sampled[INPUTS_REAL], fixture->got, &findings);
    exam->seen->fails_on_reals = findings.differs;
    exam->seen->imprecise = findings.imprecise;
    exam->seen->error = findings.error;
    return true;
}

static bool judge_sample(Examination *exam, CheckLevel level, Error *error) {
    const Problem problem = exam->loaded->problem;
    const size_t bytes = problem_operand_bytes(problem, OPERAND_OUT);
    const uint32_t fill = output_fill(problem.type, 0);
    void *zeroed = memcpy(allocate(bytes, 1), exam->fixture->got, bytes);
    const bool fills = level == LEVEL_THOROUGH,
               ok = !fills || examination_run(exam, INPUTS_EXACT, fill, STRAY_POISON, error);
    if (ok)
        simulation_judge_sample(&exam->fixture->inputs[INPUTS_EXACT], zeroed, fills ? exam->fixture->got : NULL, fill,
                                exam->seen);
    free(zeroed);
    return ok;
}

static bool trace(Examination *exam, Error *error) {
    if (!examination_run(exam, INPUTS_EXACT, 0, STRAY_POISON, error)) return false;
    exam->seen->traced_element = simulation_element_to_trace(&exam->fixture->inputs[INPUTS_EXACT], exam->fixture->got);
    exam->seen->trace = traced_operands_read(exam->simulator, &exam->buffers, exam->seen->traced_element);
    exam->seen->unloaded = sim_trace_unloaded(exam->simulator, OPERAND_FIRST);
    if (!operation(exam->loaded->problem.op)->product) return true;
    exam->seen->loaded_whole =
        traced_operands_loaded_whole(exam->simulator, &exam->buffers, exam->seen->traced_element);
    return true;
}

static bool examine(Examination *exam, CheckLevel level, Error *error) {
    if (level == LEVEL_TRACE) return trace(exam, error);
    if (!quick_run(exam, error)) return false;
    if (level == LEVEL_PRODUCT) return exam->settings.spoils_undefined = false, look_for_product(exam, error);
    // Some of the blocks say nothing of a sum.
    if (exam->seen->simulated.sampled && operation_is_reduction(exam->loaded->problem.op))
        return exam->seen->simulated.too_large = true;
    if (exam->seen->simulated.sampled) return judge_sample(exam, level, error);
    return level == LEVEL_QUICK || ((exam->simulator ? repeat_in_reverse : repeat)(exam, error) &&
                                    try_fills(exam, error) && try_reals(exam, error));
}

// Wide enough that a wrong guess at the sizes, or a missing bounds check, lands in it. A fault costs a new worker.
static size_t guard_bytes(Problem problem, const Request *request) {

    const Shape shape = problem.shape;
    const double longest =
        fmax(fmax((double)shape.m, (double)shape.n), fmax((double)shape.k, (double)request->largest_side));
    const double elements = (longest + 128) * (shape.m ? longest + 128 : 64);
    return (size_t)fmin(LARGEST_GUARD, elements * (double)type_size(problem.type)) / 256 * 256;
}

// A reduction whose answer is 0 would look the same as one that does nothing. So would adding 0 in place.
static void make_inputs_small(Fixture *fixture) {
    Inputs *inputs = &fixture->inputs[INPUTS_EXACT];
    const Type type = inputs->problem.type;
    inputs_set_precision(inputs, SMALL_PRECISION);
    const size_t added =
        operation(inputs->problem.op)->is_elementwise ? problem_elements(inputs->problem, OPERAND_FIRST) : 0;
    for (size_t i = 0; i < added; i++)
        if (value_at(type, inputs->data[OPERAND_FIRST], i) == 0) put_value(type, inputs->data[OPERAND_FIRST], i, 1);
    sample_elements(inputs, &fixture->sampled[INPUTS_EXACT]);
    if (!operation_is_reduction(inputs->problem.op) || reference_at(inputs, 0) != 0) return;
    put_value(type, inputs->data[OPERAND_FIRST], 0, -value_at(type, inputs->data[OPERAND_FIRST], 0));
    sample_elements(inputs, &fixture->sampled[INPUTS_EXACT]);
}

static bool make_ready(Examination *exam, Error *error) {
    const Problem problem = exam->loaded->problem;
    const size_t on_host = fixture_bytes(problem) + 4 * buffers_total_bytes(&exam->buffers);
    if (!fixture_holds(exam->fixture, problem, 1)) {
        fixture_free(exam->fixture);
        if (on_host < memory_available("") && fixture_make(exam->fixture, &exam->worker->team, problem, 1)) {
            make_inputs_small(exam->fixture);
        }
    }
    return (exam->fixture->got && buffers_allocate(&exam->buffers)) ||
           fail(error, EXIT_USAGE, "size %s does not fit in memory: give a smaller --size",
                problem_size_text(problem).text);
}

bool observe_kernel(Worker *worker, LoadedKernel *loaded, const Request *request, Observation *observation,
                    Error *error) {
    Examination exam = {worker,
                        loaded,
                        &worker->examined,
                        worker_job(worker, &request->point, loaded),
                        .seen = observation,
                        loaded->simulator,
                        simulation_settings(request),
                        request};
    exam.buffers = buffers_for_invocation(worker->backend, loaded->problem, loaded->invocation);
    exam.buffers.guard_bytes =
        exam.simulator && !request->invocation.host_pointers ? 0 : guard_bytes(loaded->problem, request);
    const bool ready = make_ready(&exam, error), ok = ready && examine(&exam, request->level, error);
    if (ready && !ok && exam.simulator) take_report(&exam);
    buffers_release(&exam.buffers);
    observation->stack_bytes = stack_bytes_used();
    // A refused launch is an observation, and leaves the worker usable. So does a fault in the simulator.
    return ok || observation->simulated.fault || observation->simulated.too_large ||
           (*observation->result.refusal && !*observation->result.failure);
}
