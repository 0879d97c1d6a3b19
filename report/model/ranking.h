// Machines in order of speed, always on the very same points.
#pragma once

#include "core/score.h"
#include "report/model/fleet.h"

typedef LIST(const Machine *) MachineList;

typedef struct {
    const Machine *machine;
    Timing time;  // the geometric mean over the ranking's points
    double rate;  // likewise
    size_t place; // from 1; machines that tie share a place
} Standing;

typedef struct {
    Device device;
    Op op;                    // OP_NONE for the score
    LIST(Standing) standings; // the fastest first
    size_t shared, unshared;  // the points used, and those that only some machines have
    RateKind rate_kind;
    MachineList absent; // they have times on this device, but not for these points
} Ranking;

// For each device, the score at [OP_NONE] and then a ranking for each operation.
typedef struct {
    const Fleet *fleet;
    Mode mode; // the one that the most machines have; GPU points in other modes are left out
    bool other_modes;
    Ranking of[DEVICE_COUNT][OP_COUNT];
} Rankings;

Rankings rankings_of(const Fleet *fleet);
void rankings_free(Rankings *rankings);

// NULL if the machine is not ranked.
const Standing *ranking_find(const Ranking *ranking, const Machine *machine);

// The machine's point in a score for this operation, or NULL.
const RowPoint *score_point(const Machine *machine, Device device, Op op, Mode mode);

// The tensor cores' figure, in GFLOP/s; or NAN, also if the point ran without them.
double tensor_figure(const Machine *machine, Mode mode);

// Gathers times to take their geometric mean. Start it as {0}.
typedef struct {
    double ms, low, high, work; // sums of logarithms
    size_t count;
} Mean;

void mean_add(Mean *mean, const RowPoint *point, Timing time);
Timing mean_time(Mean mean);
