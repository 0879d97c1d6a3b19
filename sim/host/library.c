// The work of a library's kernel, which is done on the host, in doubles.
#include <string.h>

#include "sim/checkers/findings.h"
#include "sim/host/state.h"
#include "sim/machine/formats.h"

// Adding up this many terms takes about as long as simulating one step of a kernel.
enum { TERMS_PER_STEP = 64 };

typedef struct {
    SimDevice *device;
    const char *call;
    SimMatrix matrix;
    Region *region;
    PtxType type;
} View;

// A bad address is a finding, and gives a view with no region.
static View view_of(SimDevice *device, const char *call, SimMatrix matrix, AccessKind access) {
    const View view = {device, call, matrix,
                       regions_nearest(&device->memory.regions, (uintptr_t)matrix.address, REGION_GAP / 2),
                       ptx_type_named(matrix.type)};
    if (view.region) return view;
    finding_add(&device->report, (Finding){FINDING_BAD_ADDRESS,
                                           {.access = access},
                                           .place = place_of(NULL, (uintptr_t)matrix.address, 0),
                                           .text = short_text("%s", call)});
    if (!device->report.fault) device->report.fault = SIM_BAD_ADDRESS;
    return view;
}

static bool locate(const View *view, int64_t row, int64_t column, AccessKind access, size_t *offset) {
    const unsigned bytes = ptx_types[view->type].bytes;
    const uint64_t address = (uintptr_t)view->matrix.address +
                             (uint64_t)(row * view->matrix.row_step + column * view->matrix.column_step) * bytes;
    if (!view->region) return false;
    *offset = address - view->region->base;
    if (region_holds(view->region, address, bytes)) return true;
    finding_add(&view->device->report, (Finding){FINDING_OUT_OF_BOUNDS,
                                                 {.access = access},
                                                 .place = place_of(view->region, address, bytes),
                                                 .text = short_text("%s", view->call)});
    return false;
}

static double read_element(const View *view, int64_t row, int64_t column) {
    const unsigned bytes = ptx_types[view->type].bytes;
    size_t offset = 0;
    uint64_t bits = 0;
    if (!locate(view, row, column, ACCESS_LOAD, &offset)) return NAN;
    memcpy(&bits, view->region->data + offset, bytes);
    if (region_state(view->region, offset, bytes, &(Tag){0}) == BYTE_WRITTEN || view->device->tracer)
        return float_value(bits, view->type);
    finding_add(&view->device->report,
                (Finding){FINDING_UNDEFINED_OUTPUT, .place = place_of(view->region, view->region->base + offset, bytes),
                          .text = short_text("%s", view->call)});
    return view->device->settings.spoils_undefined ? NAN : float_value(bits, view->type);
}

static void write_element(const View *view, int64_t row, int64_t column, double value) {
    const uint64_t bits = float_bits(value, view->type, false);
    size_t offset = 0;
    if (!locate(view, row, column, ACCESS_STORE, &offset)) return;
    memcpy(view->region->data + offset, &bits, ptx_types[view->type].bytes);
    region_mark(view->region, offset, ptx_types[view->type].bytes, 0);
}

// It may be on the host or on the device.
static double read_scalar(Simulator *simulator, SimMatrix scalar) {
    uint64_t bits = 0;
    if (!scalar.type) return 1;
    sim_copy(simulator, &bits, scalar.address, ptx_types[ptx_type_named(scalar.type)].bytes);
    return float_value(bits, ptx_type_named(scalar.type));
}

// Each row of A, or each column of B, as a row of k numbers.
static double *read_factor(SimDevice *device, const SimProduct *product, SimMatrix matrix, bool by_columns) {
    const int64_t count = by_columns ? product->n : product->m, k = product->k;
    const PtxType narrow = ptx_type_named(product->rounded_to ? product->rounded_to : "f64");
    double *values = allocate((size_t)(count * k) + 1, sizeof(double));
    if (!matrix.type) return *values = 1, values;
    const View view = view_of(device, product->call, matrix, ACCESS_LOAD);
    for (int64_t i = 0; i < count; i++)
        for (int64_t p = 0; p < k; p++)
            values[i * k + p] = float_value(
                float_bits(by_columns ? read_element(&view, p, i) : read_element(&view, i, p), narrow, false), narrow);
    return values;
}

void sim_multiply(Simulator *simulator, const SimProduct *product) {
    SimDevice *device = &simulator->device;
    const int64_t m = product->m, n = product->n, k = product->k;
    sim_note(simulator, SIM_LIBRARY, product->c.address, product->a.address, 0, NULL);
    lock_managed_memory(simulator, false);
    device->report.library_calls += device->settings.profiles;
    if (device->report.fault || m == 0 || n == 0 || device->settings.profiles) return;
    const double terms = (double)m * (double)n * (double)k, elements = (double)(m * k + k * n + m * n);
    device->report.too_large |=
        device->report.sampled || terms / TERMS_PER_STEP + elements > (double)device->settings.steps;
    if (device->report.too_large && simulator->log) return;
    if (device->report.too_large) simulator_abandon(simulator);
    device->report.library_calls++;
    const double alpha = read_scalar(simulator, product->alpha), beta = read_scalar(simulator, product->beta);
    double *a = read_factor(device, product, product->a, false), *b = read_factor(device, product, product->b, true);
    const View c = view_of(device, product->call, product->c, ACCESS_STORE);
    for (int64_t row = 0; row < m; row++) {
        for (int64_t column = 0; column < n; column++) {
            double sum = 0;
            for (int64_t p = 0; p < k; p++) sum += a[row * k + p] * b[column * k + p];
            write_element(&c, row, column, alpha * sum + (beta == 0 ? 0 : beta * read_element(&c, row, column)));
        }
    }
    free(a);
    free(b);
}
