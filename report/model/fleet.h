// Rows sorted out into machines. Every ratio between a CPU and a GPU is taken inside one Machine.
#pragma once

#include "core/ceiling.h"
#include "report/model/point.h"

// A host with one of its GPUs, or with none.
typedef struct {
    String label;       // unique in its fleet
    const char *source; // the file, where files are kept apart; or NULL
    bool borrowed;      // the reference machine, standing in for a GPU that the user lacks
    bool shares_cpu;    // a second GPU of a host: the CPU rows are also another Machine's
    bool finished;      // one of its runs has every row that it planned
    LIST(const Row *) rows;
    const Row *about[DEVICE_COUNT]; // the newest row of each device, or NULL; [DEVICE_NONE] is the newest of all
    Ceilings ceilings[DEVICE_COUNT];
    Points all;            // in point_order, each key once: the newest run that measured a point stands for it
    Points shown;          // those of `all` that pass the filters
    Points earlier_faults; // wrong, crashed or timed out, and then measured again by a newer run
    size_t repeats;        // the rows that gave way to another run's
} Machine;

// Start it as {.view = view}. It points into the rows, which must outlast it.
typedef struct {
    View view;
    LIST(Machine) machines;
    Lines unfinished; // a sentence for each run that lacks rows
    StringSet strings;
} Fleet;

// Adds the machines in these rows. They are kept apart from those of other calls, even if they are the same.
void fleet_add(Fleet *fleet, const Row *rows, size_t count, const char *source);

// Names the machines. Call it once, after the last fleet_add.
void fleet_label(Fleet *fleet);

void fleet_free(Fleet *fleet);

bool machine_is_same(const Machine *a, const Machine *b);

// A host's CPU points are counted, ranked and judged once, under the first of its GPUs.
static inline bool machine_owns(const Machine *machine, Device device) {
    return device != DEVICE_CPU || !machine->shares_cpu;
}

// Whether any shown point of that device has a time.
bool machine_has_times(const Machine *machine, Device device);

// Whether the row says so, and the card has a tensor ceiling to bear it out.
bool machine_ran_on_tensor_cores(const Machine *machine, const RowPoint *point);

// The best that any run measured: GB/s of a transfer with that memory, or with MEMORY_NONE a time in ms. Or NAN.
double machine_probe(const Machine *machine, const char *probe, Memory memory);

// The name of its CPU or GPU, or "".
const char *machine_model(const Machine *machine, Device device);

// The point of `points` that has the key of `like`, or NULL.
const RowPoint *points_find(const Points *points, const RowPoint *like);
