// Real CPUs' layouts, read from made-up /sys trees.
#include <fcntl.h>
#include <libgen.h>

#include "bench/host/hybrid_cpu.h"
#include "core/files.h"
#include "core/list.h"
#include "tests/unit.h"

#define FREQUENCY "cpufreq/cpuinfo_max_freq"

// The first `split` CPUs have the measure `first`, and the others `rest`. The process may use the first `allowed`.
static const struct {
    const char *name, *e_cores, *measure;
    int count, split, first, rest, allowed;
    bool is_hybrid;
} layouts[] = {
    {"Core i7-12700K", "16-19\n", FREQUENCY, 20, 16, 5000000, 3800000, 20, true},
    {"Core i7-12700K, held to its P-cores", "16-19\n", FREQUENCY, 20, 16, 5000000, 3800000, 16, false},
    {"Core i5-1235U, with some CPUs offline", "4,6-11\n", "none", 12, 0, 0, 0, 5, true},
    {"Core i3-N305, all E-cores", "0-7\n", FREQUENCY, 8, 8, 3800000, 0, 8, false},
    {"Core i9-10900K, with two favoured cores", NULL, FREQUENCY, 20, 4, 5300000, 5100000, 20, false},
    {"Ryzen 9 7950X3D", NULL, FREQUENCY, 32, 16, 5250000, 5750000, 32, false},
    {"Ryzen AI 9 HX 370", NULL, FREQUENCY, 24, 8, 5100000, 3300000, 24, true},
    {"RK3588", NULL, "cpu_capacity", 8, 4, 414, 1024, 8, true},
    {"a virtual machine", NULL, "none", 4, 0, 0, 0, 4, false},
};

// Frees `path` and `text`.
static void put(char *path, char *text) {
    char *folder = new_string("%s", path);
    Error error = {0};
    assert_true(make_folder(dirname(folder), &error) && write_file(path, O_EXCL, 0600, text, &error));
    free(folder);
    free(path);
    free(text);
}

TEST(cores_of_two_kinds_are_told_from_favoured_cores) {
    for (size_t i = 0; i < COUNT(layouts); i++) {
        char root[] = "hybrid-XXXXXX";
        assert_non_null(mkdtemp(root));
        cpu_set_t allowed;
        CPU_ZERO(&allowed);
        if (layouts[i].e_cores)
            put(new_string("%s/sys/devices/cpu_atom/cpus", root), new_string("%s", layouts[i].e_cores));
        for (int cpu = 0; cpu < layouts[i].count; cpu++) {
            put(new_string("%s/sys/devices/system/cpu/cpu%d/%s", root, cpu, layouts[i].measure),
                new_string("%d\n", cpu < layouts[i].split ? layouts[i].first : layouts[i].rest));
            if (cpu < layouts[i].allowed) CPU_SET(cpu, &allowed);
        }
        const bool is_hybrid = cpus_are_hybrid(root, &allowed);
        remove_folder(root);
        if (is_hybrid != layouts[i].is_hybrid) fail_msg("%s\n", layouts[i].name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(cores_of_two_kinds_are_told_from_favoured_cores)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
