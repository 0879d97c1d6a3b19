#include "bench/sweep/forecast.h"

// A launch shorter than this is mostly overhead, and says little of a much larger one.
static const double SIGNIFICANT_SECONDS = 1e-3, PILOT_SECONDS = 0.05;

// Sweeps go up in size, so the latest measurements are the nearest.
enum { RECENT = 64 };

Forecast forecast_new(const Registry *registry) {
    return (Forecast){registry, allocate(registry->count, sizeof(History))};
}

void forecast_learn(Forecast *forecast, const Point *point, double seconds) {
    APPEND(&forecast->histories[point->index], (Measured){*point, problem_work(point->problem), seconds});
}

// With nothing to go by, assume a slow machine running a simple kernel.
static double guess(const Point *point) {
    const bool gpu = point->device == DEVICE_GPU;
    return fmax(problem_work(point->problem) / (gpu ? 100e9 : 1e9 * point->threads),
                problem_bytes(point->problem) / (gpu ? 50e9 : 5e9));
}

// A GPU's f64 runs at anything from a half to a 64th of the rate of its f32, so neither predicts the other.
static const double SLOW_F64 = 32;

static bool rates_are_unrelated(const Point *a, const Point *b) {
    return a->device == DEVICE_GPU && (a->problem.type == TYPE_F64) != (b->problem.type == TYPE_F64);
}

// In doublings of the work. A measurement of an unrelated rate is farther than any other.
static double distance(const Measured *measured, const Point *point, double flops) {
    const Point *other = &measured->point;
    return fabs(log2(flops / measured->flops)) + (other->problem.type != point->problem.type) +
           2 * (!block_equal(other->block, point->block) || other->threads != point->threads) +
           64 * rates_are_unrelated(other, point);
}

Prediction forecast_launch(const Forecast *forecast, const Point *point) {
    const History *history = &forecast->histories[point->index];
    const double flops = problem_work(point->problem);
    const Measured *nearest = NULL;
    for (size_t i = history->count > RECENT ? history->count - RECENT : 0; i < history->count; i++) {
        const Measured *measured = &history->items[i];
        if (measured->point.gpu == point->gpu &&
            (!nearest || distance(measured, point, flops) <= distance(nearest, point, flops)))
            nearest = measured;
    }
    if (!nearest) return (Prediction){guess(point), false};

    const double growth = flops / nearest->flops;
    const double fewer_threads = point->threads ? (double)nearest->point.threads / point->threads : 1;
    const double seconds = nearest->seconds * growth * fewer_threads;
    if (rates_are_unrelated(&nearest->point, point))
        return (Prediction){fmin(seconds, guess(point)) * (point->problem.type == TYPE_F64 ? SLOW_F64 : 1), false};
    const bool reliable = block_equal(nearest->point.block, point->block) && nearest->point.threads == point->threads &&
                          (growth <= 16 || nearest->seconds >= SIGNIFICANT_SECONDS);
    return (Prediction){reliable ? seconds : fmin(seconds, guess(point)), reliable};
}

Point forecast_pilot(const Forecast *forecast, Point point) {
    Shape *shape = &point.problem.shape;
    do {
        size_t *longest = shape->m >= shape->n ? &shape->m : &shape->n;
        if (shape->k > *longest) longest = &shape->k;
        if (*longest == 1) break;
        *longest = (*longest + 1) / 2;
    } while (forecast_launch(forecast, &point).seconds > PILOT_SECONDS);
    return point;
}

double forecast_point(const Forecast *forecast, const Point *point, Method method, double max_time) {
    if (point->kind == KIND_CEILING) return method.budget;
    const double launch = forecast_launch(forecast, point).seconds;
    if (launch > max_time) return 0;
    const double checking = 0.005 + problem_bytes(point->problem) / 1e9;
    if (1e3 * launch > SINGLE_MS || method.once) return checking + launch;
    const double sampling = fmin(INTERVAL_MIN_SAMPLES * launch, MAX_OVERRUN * method.budget);
    const double usual = point->device == DEVICE_GPU
                             ? fmin(30 * launch + MIN_BUDGET_SHARE * method.budget, method.budget)
                             : method.budget;
    return checking + 3 * launch + fmax(sampling, usual) + (method.energy && point->device == DEVICE_GPU ? 1.4 : 0);
}

void forecast_free(Forecast *forecast) {
    for (size_t i = 0; forecast->histories && i < forecast->registry->count; i++) free(forecast->histories[i].items);
    free(forecast->histories);
}
