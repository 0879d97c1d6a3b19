// A point that pulled the GPU's clock down is followed by a rest. The device here only writes down what it is asked.
#include <string.h>
#include <unistd.h>

#include "bench/worker/device/gpu_clock.h"
#include "bench/worker/measure/sampler.h"
#include "tests/unit.h"

static ClockReading after(ClockReading from, uint64_t microseconds, uint64_t mhz) {
    return (ClockReading){from.cycles + microseconds * mhz, from.nanoseconds + 1000 * microseconds};
}

static bool sagged(uint64_t loaded_mhz, uint64_t idle_mhz) {
    const ClockReading begun = {77, 1798000000000000000}, ended = after(begun, 30000, loaded_mhz);
    return clock_sagged(begun, ended, after(ended, 500, idle_mhz));
}

TEST(only_a_clock_that_was_slower_under_load_has_sagged) {
    assert_true(sagged(1665, 1980));  // an H100 in `split` at 4096
    assert_true(sagged(1800, 1980));  // at 2048
    assert_false(sagged(1974, 1980)); // in `cublas`
    assert_false(sagged(1400, 1400)); // a card that is slow either way
    assert_false(sagged(1980, 345));  // one that idles at once
}

TEST(a_missing_reading_is_no_sag) {
    const ClockReading none = {0}, begun = {77, 5000}, ended = after(begun, 30000, 1665),
                       later = after(ended, 500, 1980);
    assert_true(clock_sagged(begun, ended, later));
    assert_false(clock_sagged(none, ended, later));
    assert_false(clock_sagged(begun, none, later));
    assert_false(clock_sagged(begun, ended, none));
}

static Worker worker;
static char calls[16]; // a letter for each call, without repeats

static bool note(char call) {
    const size_t length = strlen(calls);
    if (length + 1 < sizeof calls && (length == 0 || calls[length - 1] != call)) calls[length] = call;
    return true;
}

static bool time_launch(Backend *backend, Action action, Start start, LaunchTime *timing, Error *error) {
    (void)backend, (void)action, (void)start, (void)error;
    timing->ms = 1;
    return note('t');
}

static bool begin_load(Backend *backend, Error *error) {
    (void)backend, (void)error;
    return note('(');
}

static bool end_load(Backend *backend, Error *error) {
    (void)backend, (void)error;
    return note(')');
}

static void rest(Backend *backend) {
    (void)backend;
    assert_int_equal(worker.last_signal, SIGNAL_CHECKING);
    note('r');
}

TEST(the_samples_are_one_load_and_the_rest_is_not_held_to_the_timeout) {
    int channel[2];
    assert_int_equal(pipe(channel), 0);
    Backend backend = {.time = time_launch, .begin_load = begin_load, .end_load = end_load, .rest = rest};
    worker = (Worker){.channel = channel[1], .last_signal = SIGNAL_REPLY, .backend = &backend};
    Outcome outcome = {0};
    Error error = {0};
    assert_true(sample(&(Sampling){.worker = &worker, .budget = 0.005}, 1, &outcome, &error));
    assert_int_equal(worker.last_signal, SIGNAL_LAUNCHING);
    worker_rest(&worker);
    assert_string_equal(calls, "t(t)r");
    close(channel[0]);
    close(channel[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_clock_that_was_slower_under_load_has_sagged),
        cmocka_unit_test(a_missing_reading_is_no_sag),
        cmocka_unit_test(the_samples_are_one_load_and_the_rest_is_not_held_to_the_timeout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
