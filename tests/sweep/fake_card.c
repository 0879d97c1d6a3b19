// Linked into a copy of the program, this answers for every worker, at once. Its times are those of the H100 in
// tests/report/released, slowed down as FAKE_CARD says: "CAPABILITY SLOWDOWN F64_SLOWDOWN NAME". The variants
// themselves say what they refuse. The seconds that each point would have taken in all are printed on stderr.
#include <cuda_runtime_api.h>
#include <string.h>

#include "bench/worker/supervisor.h"
#include "build_facts.h"
#include "core/results_read.h"

#define SYMBOL_(name) #name
#define SYMBOL(name) SYMBOL_(name)

// The linker's --wrap sends every call of these functions here.
__typeof__(supervisor_ask) fake_ask __asm__("__wrap_supervisor_ask");
__typeof__(cudaGetDevice) fake_device __asm__("__wrap_cudaGetDevice");
__typeof__(cudaGetDeviceProperties) fake_properties __asm__("__wrap_" SYMBOL(cudaGetDeviceProperties));
__typeof__(cudaFuncGetAttributes) fake_attributes __asm__("__wrap_cudaFuncGetAttributes");
__typeof__(cudaDeviceGetAttribute) fake_attribute __asm__("__wrap_cudaDeviceGetAttribute");

typedef struct {
    Gpu gpu;
    double slowdown, f64_slowdown;
} FakeCard;

static FakeCard fake_card(void) {
    char *rest = getenv("FAKE_CARD");
    FakeCard card = {{.uuid = "GPU-fake", .card = {0, 16, 1024}, .memory_bytes = (size_t)4 << 30}};
    if (!rest) abort();
    card.gpu.card.capability = (int)strtol(rest, &rest, 10);
    card.slowdown = strtod(rest, &rest);
    card.f64_slowdown = strtod(rest, &rest);
    snprintf(card.gpu.name, sizeof card.gpu.name, "%s", rest + 1);
    return card;
}

cudaError_t fake_device(int *device) { return *device = 0, cudaSuccess; }

cudaError_t fake_properties(struct cudaDeviceProp *properties, int device) {
    (void)device;
    snprintf(properties->name, sizeof properties->name, "%s", fake_card().gpu.name);
    return cudaSuccess;
}

cudaError_t fake_attributes(struct cudaFuncAttributes *attributes, const void *kernel) {
    (void)kernel;
    *attributes = (struct cudaFuncAttributes){.ptxVersion = fake_card().gpu.card.capability};
    return cudaSuccess;
}

cudaError_t fake_attribute(int *value, enum cudaDeviceAttr attribute, int device) {
    (void)device;
    *value = 64 << 10; // as on Turing, which has the least
    return attribute == cudaDevAttrMaxSharedMemoryPerBlockOptin ? cudaSuccess : cudaErrorInvalidValue;
}

// Scaled from the most similar row: one of the same variant, operation, type and setting, and then the nearest in size.
static double reference_seconds(const Point *point, const char *variant) {
    static RowSet reference;
    if (!reference.rows.count &&
        !results_read_file(BUILD_SOURCE "/tests/report/released/h100-0.1.csv", &reference, &(Error){0}))
        abort();
    double least_distance = INFINITY, seconds = 0;
    FOR_EACH (row, &reference.rows) {
        if (row->kind != point->kind || row->device != point->device || row->status != STATUS_OK) continue;
        const double growth = row->op ? problem_work(point->problem) / problem_work(row_problem(row)) : 1;
        const double distance = 1000 * (row->op != point->problem.op) + 300 * (strcmp(row->variant, variant) != 0) +
                                100 * (row->type != point->problem.type) + fabs(log2(growth)) +
                                0.1 * (strcmp(row->block, block_text(point->block).text) != 0) +
                                0.1 * (point->threads && row->threads != point->threads);
        if (distance < least_distance) least_distance = distance, seconds = 1e-3 * row->median_ms * growth;
    }
    return seconds;
}

// Checking and transfers, two verified launches, and the samples, which overrun by up to two launches.
static double whole_seconds(const Request *request, double launch) {
    const double budget = request->method.budget;
    const double checking = 0.005 + (request->point.problem.op ? problem_bytes(request->point.problem) / 1e9 : 0);
    if (1e3 * launch > SINGLE_MS) return checking + 2 * launch;
    return checking + 2 * launch +
           fmax(budget + launch, fmin(INTERVAL_MIN_SAMPLES * launch, MAX_OVERRUN * budget + 2 * launch));
}

static void answer(const Registry *registry, const Request *request, Reply *reply) {
    const Point *point = &request->point;
    const Problem problem = point->problem;
    const FakeCard card = fake_card();
    const bool on_gpu = point->device == DEVICE_GPU;
    const Code *code = on_gpu && problem.op ? registry->items[point->index].code[problem.type] : NULL;
    const Job job = {problem.shape.m, problem.shape.n, problem.shape.k, .block = point->block, .card = card.gpu.card};
    if (code && code->supports && !code->supports(&job, &reply->error)) {
        reply->outcome.reason = REASON_UNSUPPORTED;
        snprintf(reply->outcome.note, NOTE_SIZE, "%.*s", NOTE_SIZE - 1, reply->error.message);
    }
    if (request->kind != REQUEST_MEASURE || reply->outcome.reason) return;

    const bool is_f64_arithmetic = problem.type == TYPE_F64 && (problem.op == OP_GEMM || !problem.op);
    const char *variant =
        problem.op ? registry->items[point->index].family->name : registry_probes(point->device)[point->index].name;
    const double launch = reference_seconds(point, variant) * (!on_gpu             ? 1
                                                               : is_f64_arithmetic ? card.f64_slowdown
                                                                                   : card.slowdown);
    reply->outcome.time = (Summary){1e3 * launch, 1e3 * launch, 1e3 * launch, 1e3 * launch, INTERVAL_MIN_SAMPLES};
    reply->outcome.work = 1e15 * launch; // so that no point is above a ceiling
    fprintf(stderr, "seconds: %g\n", whole_seconds(request, launch));
}

RequestStatus fake_ask(Supervisor *supervisor, WorkerKind kind, const Request *request, double timeout, Reply *reply) {
    (void)supervisor, (void)kind, (void)timeout;
    memset(reply, 0, sizeof *reply);
    reply->error.language = request->language;
    static Registry registry;
    if (!registry.count) registry_load(&registry, &reply->error);
    if (!registry.items) abort();
    const Variant *variant = request->point.kind == KIND_POINT ? &registry.items[request->point.index] : NULL;
    if (variant && !variant->code[__builtin_ctz(variant->types)]) { // as with OpenACC, whose module is not beside us
        error_set(&reply->error, EXIT_MISSING, "it has no code");
        return REQUEST_FAILED;
    }
    if (request->kind == REQUEST_PROFILE) return REQUEST_FAILED;
    if (request->kind == REQUEST_SURVEY)
        reply->survey = (Survey){.count = 1, .gpus = {fake_card().gpu}, .has_nvml = true};
    else
        answer(&registry, request, reply);
    return REQUEST_OK;
}
