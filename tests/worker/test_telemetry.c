// What NVML says of a GPU reaches the row. The library here is fake_nvml.c.
#include <stdlib.h>

#include "bench/sweep/rows.h"
#include "bench/worker/device/nvml.h"
#include "tests/unit.h"

static Row row_with(Telemetry telemetry, RowMaker *maker) {
    const Point point = {KIND_POINT, DEVICE_GPU, .problem = {OP_GEMM, TYPE_F32, {8, 8, 8}}};
    const Outcome outcome = {.time = {.median = 1, .min = 1, .low = 1, .high = 1, .count = 21}, .telemetry = telemetry};
    return row_of_outcome(maker, &point, &outcome);
}

TEST(the_worst_reading_is_kept_and_flagged) {
    Registry registry = {0};
    Error error = {0};
    assert_true(registry_load(&registry, &error));
    const Inventory machine = {0};
    RowMaker maker;
    row_maker_start(&maker, &registry, &(UserVariants){0}, &machine, "run", 1, NULL);

    Nvml *nvml = nvml_open("GPU-known");
    assert_non_null(nvml);
    Telemetry telemetry = {0};
    assert_string_equal(row_with(telemetry, &maker).flags, "");
    nvml_observe(nvml, &telemetry);
    assert_string_equal(row_with(telemetry, &maker).flags, "shared-gpu"); // being idle is not being throttled
    nvml_observe(nvml, &telemetry);
    nvml_observe(nvml, &telemetry);
    const Row row = row_with(telemetry, &maker);
    assert_string_equal(row.flags, "throttled shared-gpu");
    assert_string_equal(row.throttle, "power heat");
    assert_string_equal(row.pcie, "gen3 x8");
    assert_true(row.clock_mhz == 1400 && row.other_processes == 2);

    double joules = 0;
    assert_false(nvml_energy(nvml, &joules));
    nvml_close(nvml);
    row_maker_free(&maker);
    free(registry.items);
}

TEST(a_desktop_and_cores_of_two_kinds_are_flagged) {
    Registry registry = {0};
    assert_true(registry_load(&registry, &(Error){0}));
    const Inventory machine = {.host = {.is_hybrid = true}};
    RowMaker maker;
    row_maker_start(&maker, &registry, &(UserVariants){0}, &machine, "run", 1, NULL);

    Nvml *nvml = nvml_open("GPU-known");
    static const char *const desktops[] = {"browser", "display"};
    for (size_t i = 0; i < COUNT(desktops); i++) {
        Telemetry telemetry = {0};
        setenv("FAKE_DESKTOP", desktops[i], 1);
        nvml_observe(nvml, &telemetry);
        assert_string_equal(row_with(telemetry, &maker).flags, "shared-gpu desktop");
    }
    unsetenv("FAKE_DESKTOP");

    Point point = {KIND_POINT, DEVICE_CPU, .problem = {OP_GEMM, TYPE_F32, {8, 8, 8}}, .threads = 1};
    const Outcome outcome = {.time = {.median = 1, .min = 1, .low = 1, .high = 1, .count = 21}};
    assert_string_equal(row_of_outcome(&maker, &point, &outcome).flags, "");
    point.threads = 2;
    assert_string_equal(row_of_outcome(&maker, &point, &outcome).flags, "hybrid-cpu");
    nvml_close(nvml);
    row_maker_free(&maker);
    free(registry.items);
}

TEST(an_unknown_gpu_has_no_telemetry) { assert_null(nvml_open("GPU-other")); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_worst_reading_is_kept_and_flagged),
        cmocka_unit_test(a_desktop_and_cores_of_two_kinds_are_flagged),
        cmocka_unit_test(an_unknown_gpu_has_no_telemetry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
