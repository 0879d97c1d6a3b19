#include "bench/sweep/rows.h"

#include <time.h>
#include <unistd.h>

#include "build_facts.h"
#include "core/cards.h"
#include "core/hash.h"

static const char *keep(RowMaker *maker, const char *text) { return string_set_add(&maker->strings, text); }

static void name_run(RowMaker *maker) {
    struct timespec now;
    struct tm utc;
    char started[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now.tv_sec, &utc));
    maker->common.started_utc = keep(maker, started);
    // The prefix keeps a spreadsheet from reading it as a number.
    const uint64_t bits = mix(mix((uint64_t)now.tv_sec, (uint64_t)now.tv_nsec), (uint64_t)getpid());
    maker->common.run_id =
        string_set_take(&maker->strings, new_string("run-%012llx", (unsigned long long)(bits >> 16)));
}

void row_maker_start(RowMaker *maker, const Registry *registry, const UserVariants *users, const Inventory *machine,
                     const char *sweep, uint32_t seed, const Row *earlier) {
    *maker = (RowMaker){registry, users, machine, row_empty()};
    Row *row = &maker->common;
    row->host = machine->host.name;
    row->cpu = machine->host.cpu;
    row->cores = machine->host.cores;
    row->environment = machine->host.environment;
    row->driver = machine->survey.driver;
    row->sweep = sweep;
    row->seed = seed;
    row->version = BUILD_VERSION;
    row->format = RESULTS_FORMAT;
    row->toolkit = BUILD_TOOLKIT;
    row->compiler = BUILD_COMPILER;
    row->build = BUILD_TYPE;
    if (!earlier) {
        name_run(maker);
        return;
    }
    row->host = keep(maker, earlier->host); // a container comes back to the same GPU under a new name
    row->run_id = keep(maker, earlier->run_id);
    row->started_utc = keep(maker, earlier->started_utc);
}

static double unless_zero(double value) { return value > 0 ? value : (double)NAN; }

// A CPU row names the run's first GPU, so that it still says which machine it is from.
static const Gpu *gpu_of(const Inventory *machine, const Point *point) {
    if (machine->gpus.count == 0) return NULL;
    return &machine->survey.gpus[point->device == DEVICE_GPU ? point->gpu : machine->gpus.items[0]];
}

Row row_of_point(RowMaker *maker, const Point *point) {
    Row row = maker->common;
    row.kind = point->kind;
    row.device = point->device;
    row.op = point->problem.op;
    row.type = point->problem.type;
    row.variant = point->kind == KIND_POINT ? maker->registry->items[point->index].family->name
                                            : registry_probes(point->device)[point->index].name;
    row.m = unless_zero((double)point->problem.shape.m);
    row.n = unless_zero((double)point->problem.shape.n);
    row.k = unless_zero((double)shape_k(point->problem.shape));
    row.block = keep(maker, block_text(point->block).text);
    row.threads = unless_zero(point->threads);
    row.cache = point->cache;
    row.memory = point->memory;
    const UserVariant *user = point->kind == KIND_POINT ? user_variant_at(maker->users, point->index) : NULL;
    if (user) row.params = user->params.text, row.library = user->version.text;

    const Gpu *gpu = gpu_of(maker->machine, point);
    if (!gpu) return row;
    row.gpu = gpu->name;
    row.gpu_uuid = gpu->uuid;
    row.gpu_memory_mib = (double)(gpu->memory_bytes >> 20);
    row.gpu_arch = string_set_take(&maker->strings, new_string("sm_%d", gpu->card.capability));
    return row;
}

static Ceilings *ceilings_of(RowMaker *maker, const Point *point) {
    return point->device == DEVICE_GPU ? &maker->gpus[point->gpu] : &maker->cpu;
}

// A ceiling is the best that the machine was seen to do, so its rate is that of the fastest sample.
static void add_probe_rate(Row *row, const Point *point, const Outcome *outcome) {
    const ProbeKind kind = registry_probes(point->device)[point->index].kind;
    const double rate = outcome->work / (row->min_ms * 1e6);
    if (kind == PROBE_ARITHMETIC) row->gflops = rate;
    if (kind == PROBE_BANDWIDTH || kind == PROBE_TRANSFER) row->gbps = rate;
}

// cuBLAS runs on a card without tensor cores too, with its ordinary arithmetic.
static Unit unit_of(const Code *code, Type type, const Gpu *gpu) {
    if (!code->uses_tensor_cores || !card_has_tensor_cores(gpu->name, gpu->card.capability, type)) return UNIT_FMA;
    return code->splits ? UNIT_SPLIT : UNIT_TENSOR;
}

// Returns the flags that it finds.
static Set add_point_results(RowMaker *maker, Row *row, const Point *point, const Outcome *outcome) {
    const Gpu *gpu = point->device == DEVICE_GPU ? gpu_of(maker->machine, point) : NULL;
    const Code *code = maker->registry->items[point->index].code[point->problem.type];
    row->gflops = unless_zero(problem_flops(point->problem) / (row->median_ms * 1e6));
    row->gbps = problem_bytes(point->problem) / (row->median_ms * 1e6);
    row->error = outcome->error;
    row->unit = gpu ? unit_of(code, row->type, gpu) : UNIT_FMA;
    row->precision_bits = unless_zero(code->precision ? code->precision : type_precision(row->type));
    row->energy_j = unless_zero(outcome->energy_j);
    if (gpu && outcome->end_to_end.total_ms > 0) {
        row->alloc_ms = outcome->end_to_end.alloc_ms;
        row->upload_ms = outcome->end_to_end.upload_ms;
        row->download_ms = outcome->end_to_end.download_ms;
        row->total_ms = outcome->end_to_end.total_ms;
    }
    if (outcome->resources.registers) {
        row->registers = outcome->resources.registers;
        row->shared_bytes = (double)outcome->resources.shared_bytes;
        row->occupancy_pct = outcome->resources.occupancy_pct;
    }
    // More threads than `cores` can reach more of the machine than its ceilings were measured on.
    const size_t cache = gpu ? gpu->cache_bytes : maker->machine->host.cache_bytes;
    const bool comparable = point->threads <= maker->machine->host.cores;
    return comparable && ceilings_exceeded(ceilings_of(maker, point), row, cache) ? SET(FLAG_ABOVE_CEILING) : 0;
}

// Returns the flags that it finds.
static Set add_telemetry(RowMaker *maker, Row *row, const Telemetry *telemetry) {
    if (!telemetry->known) return 0;
    row->clock_mhz = telemetry->clock_mhz;
    row->throttle = keep(maker, telemetry->throttle);
    row->other_processes = telemetry->other_processes;
    row->pcie = keep(maker, telemetry->pcie);
    return (*telemetry->throttle ? SET(FLAG_THROTTLED) : 0) | (telemetry->other_processes ? SET(FLAG_SHARED_GPU) : 0) |
           (telemetry->has_desktop ? SET(FLAG_DESKTOP) : 0);
}

Row row_of_outcome(RowMaker *maker, const Point *point, const Outcome *outcome) {
    Row row = row_of_point(maker, point);
    row.status = reason_status(outcome->reason);
    row.reason = reason_code(outcome->reason);
    row.note = keep(maker, outcome->note);
    if (!*row.library) row.library = keep(maker, outcome->library.text);
    if (row.status != STATUS_OK) return row;

    row.median_ms = outcome->time.median;
    row.min_ms = outcome->time.min;
    row.ci_low_ms = outcome->time.low;
    row.ci_high_ms = outcome->time.high;
    row.samples = (double)outcome->time.count;
    Set flags = outcome->single ? SET(FLAG_SINGLE) : summary_is_steady(outcome->time) ? 0 : SET(FLAG_NOISY);
    if (outcome->profiled) flags |= SET(FLAG_PROFILED);
    if (point->threads > 1 && maker->machine->host.is_hybrid) flags |= SET(FLAG_HYBRID_CPU);
    flags |= add_telemetry(maker, &row, &outcome->telemetry);
    if (point->kind == KIND_POINT)
        flags |= add_point_results(maker, &row, point, outcome);
    else
        add_probe_rate(&row, point, outcome);
    row.flags = keep(maker, flags_join(flags).text);
    return row;
}

void row_maker_learn(RowMaker *maker, const Point *point, const Row *row) {
    ceilings_add(ceilings_of(maker, point), row);
}

String row_label(const Row *row) {
    const ShortText size = problem_size_text(row_problem(row));
    const bool ceiling = row->kind == KIND_CEILING;
    const char *const words[] = {
        ceiling ? word_name(&kind_words, row->kind) : word_name(&op_words, row->op),
        ceiling ? word_name(&device_words, row->device) : "",
        word_name(&type_words, row->type),
        size.text,
        row->variant,
        row->params,
        row->block,
        row->cache == CACHE_COLD ? "" : word_name(&cache_words, row->cache),
        row->memory == MEMORY_PAGEABLE && !ceiling ? "" : word_name(&memory_words, row->memory),
    };
    String label = {""};
    for (size_t i = 0; i < COUNT(words); i++) string_join(&label, " ", words[i]);
    if (!isnan(row->threads)) append_text(label.text, sizeof label.text, " threads=%.0f", row->threads);
    return label;
}

void row_maker_free(RowMaker *maker) { string_set_free(&maker->strings); }
