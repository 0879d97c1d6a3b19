#include "bench/sweep/counters.h"

#include <string.h>
#include <unistd.h>

#include "bench/sweep/inventory.h"
#include "bench/user/compile/cache.h"
#include "core/csv.h"
#include "core/files.h"
#include "core/prefix.h"
#include "core/process.h"

#define DURATION "gpu__time_duration.sum"
#define OCCUPANCY "sm__warps_active.avg.pct_of_peak_sustained_active"
#define DRAM_BYTES "dram__bytes.sum"
#define L1_HITS "l1tex__t_sector_hit_rate.pct"
#define L2_HITS "lts__t_sector_hit_rate.pct"
#define STALL_PREFIX "smsp__average_warps_issue_stalled_"
#define STALL_SUFFIX "_per_issue_active.ratio"

// ncu runs a kernel many times over, and copies its memory before each.
static const double DEADLINE_SECONDS = 600;

// Thousands have commas between them, and a figure that was not collected is "n/a".
static double read_figure(const char *cell) {
    ShortText digits = {""};
    for (size_t length = 0; *cell && length + 1 < sizeof digits.text; cell++)
        if (*cell != ',') digits.text[length++] = *cell;
    char *end = NULL;
    const double value = strtod(digits.text, &end);
    return end > digits.text ? value : (double)NAN;
}

// A warp that is `selected` is not stalled.
static ShortText stall_of(const char *metric) {
    const char *end = strstr(metric, STALL_SUFFIX);
    const char *name = after_prefix(metric, STALL_PREFIX);
    if (!name || !end) return (ShortText){""};
    const ShortText stall = short_text("%.*s", (int)(end - name), name);
    return strcmp(stall.text, "selected") == 0 ? (ShortText){""} : stall;
}

static void read_kernel(const Csv *header, const Csv *record, Counters *counters, size_t count) {
    Counters own = {0, NAN, NAN, NAN, NAN};
    size_t number = 0;
    double most_stalled = 0;
    for (size_t i = 0; i < header->cells.count; i++) {
        const char *name = csv_cell(header, i), *range = strstr(csv_cell(record, i), COUNTED_RANGE);
        const double value = read_figure(csv_cell(record, i));
        if (range) number = strtoul(range + strlen(COUNTED_RANGE), NULL, 10);
        if (strcmp(name, DURATION) == 0) own.nanoseconds = value;
        if (strcmp(name, OCCUPANCY) == 0) own.occupancy_pct = value;
        if (strcmp(name, DRAM_BYTES) == 0) own.dram_bytes = value;
        if (strcmp(name, L1_HITS) == 0) own.l1_hit_pct = value;
        if (strcmp(name, L2_HITS) == 0) own.l2_hit_pct = value;
        if (*stall_of(name).text && value > most_stalled) most_stalled = value, own.top_stall = stall_of(name);
    }
    if (number == 0 || number > count) return;
    Counters *point = &counters[number - 1];
    const double dram_bytes = point->dram_bytes + own.dram_bytes;
    if (own.nanoseconds > point->nanoseconds) *point = own;
    point->dram_bytes = dram_bytes;
}

bool counters_read(const char *log, Counters *counters, size_t count, Error *error) {
    const char *table = strstr(log, "\"ID\","), *complaint = strstr(log, "==ERROR== ");
    if (strstr(log, "ERR_NVGPUCTRPERM"))
        return fail(error, EXIT_MISSING,
                    "only root may read the GPU's counters; ask the administrator to load the nvidia module with "
                    "NVreg_RestrictProfilingToAdminUsers=0");
    if (!table) {
        const char *said = complaint ? complaint : log;
        return fail(error, EXIT_MISSING,
                    "ncu counted nothing (%.*s); ask the administrator for one that suits the driver",
                    (int)strcspn(said, "\n"), said);
    }
    Csv header = {0}, record = {0};
    bool ok = csv_open(&header, "ncu", table, strlen(table), error) && csv_advance(&header) &&
              csv_split(&header, ',', false, error) && csv_open(&record, "ncu", table, strlen(table), error);
    while (ok && csv_advance(&record))
        if ((ok = csv_split(&record, ',', false, error))) read_kernel(&header, &record, counters, count);
    csv_close(&header);
    csv_close(&record);
    return ok;
}

// The card's clocks are left as they are.
static bool run_under_ncu(Supervisor *supervisor, const Request *requests, size_t count, const char *log,
                          Error *error) {
    static const char metrics[] =
        DURATION "," OCCUPANCY "," DRAM_BYTES "," L1_HITS "," L2_HITS ",regex:" STALL_PREFIX ".*" STALL_SUFFIX;
    const char *const ncu[] = {"ncu",
                               "--csv",
                               "--page=raw",
                               "--print-units=base",
                               "--clock-control=none",
                               "--nvtx",
                               "--nvtx-include=gemmlab/",
                               "--metrics",
                               metrics,
                               "--log-file",
                               log,
                               NULL};
    Reply reply;
    RequestStatus status = REQUEST_OK;
    supervisor_dismiss(supervisor);
    supervisor->launcher = ncu;
    for (size_t i = 0; i < count && status == REQUEST_OK; i++) {
        Request request = requests[i];
        request.method = (Method){request.method.seed, .once = true, .counted = i + 1};
        status = supervisor_ask(supervisor, (WorkerKind)(WORKER_FIRST_GPU + request.point.gpu), &request,
                                DEADLINE_SECONDS, &reply);
    }
    supervisor_dismiss(supervisor);
    supervisor->launcher = NULL;
    return status == REQUEST_OK || (*error = reply.error, false);
}

bool counters_measure(Supervisor *supervisor, const Request *requests, size_t count, Counters *counters, Error *error) {
    const char *no_nvtx = inventory_lacks_nvtx(error->language);
    if (no_nvtx) return fail(error, EXIT_MISSING, "%s", no_nvtx);
    if (!program_exists("ncu"))
        return fail(
            error, EXIT_MISSING,
            "ncu is not on PATH; add the CUDA toolkit's bin folder, or ask the administrator for Nsight Compute");
    char *path = NULL, *log = NULL;
    if (!cache_path(short_text("counters-%d.csv", (int)getpid()).text, &path, error)) return false;
    // If a point fails, those before it have their figures still, and the log may say why.
    const bool finished = run_under_ncu(supervisor, requests, count, path, error);
    read_file(path, SIZE_MAX, &log, &(size_t){0});
    const bool ok = counters_read(log ? log : "", counters, count, error) && finished;
    unlink(path);
    free(log);
    free(path);
    return ok;
}

void counters_fill(const Counters *counters, Row *row) {
    if (!(counters->nanoseconds > 0)) return;
    row->achieved_occupancy_pct = counters->occupancy_pct;
    row->dram_bytes = counters->dram_bytes;
    row->l1_hit_pct = counters->l1_hit_pct;
    row->l2_hit_pct = counters->l2_hit_pct;
    row->top_stall = counters->top_stall.text;
}
