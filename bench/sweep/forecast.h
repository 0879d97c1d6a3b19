// Predicts how long a point will take, from those measured so far. A prediction decides what to skip and what to
// warn of; it never reaches a row as a time.
#pragma once

#include "bench/worker/protocol/protocol.h"
#include "bench/worker/protocol/registry.h"

typedef struct {
    Point point;
    double flops, seconds;
} Measured;

typedef LIST(Measured) History;

typedef struct {
    const Registry *registry;
    History *histories; // one for each variant
} Forecast;

typedef struct {
    double seconds; // of one launch
    bool reliable;  // it is scaled from a measurement that is much like this point
} Prediction;

Forecast forecast_new(const Registry *registry);
void forecast_learn(Forecast *forecast, const Point *point, double seconds);
Prediction forecast_launch(const Forecast *forecast, const Point *point);

// The same point at a size that is quick to run, whose time would ground a prediction for this one.
Point forecast_pilot(const Forecast *forecast, Point point);

// Seconds for the whole point, with its sampling and its checks.
double forecast_point(const Forecast *forecast, const Point *point, Method method, double max_time);

void forecast_free(Forecast *forecast);
