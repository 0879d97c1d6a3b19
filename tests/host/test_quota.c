// Limits from cgroups, read from made-up /proc and /sys trees.
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/host/quota.h"
#include "core/files.h"
#include "core/list.h"
#include "tests/unit.h"

static void put(const char *root, const char *name, const char *text) {
    char *path = new_string("%s/%s", root, name), *folder = new_string("%s", path);
    Error error = {0};
    assert_true(make_folder(dirname(folder), &error));
    FILE *file = fopen(path, "w");
    fputs(text, file);
    fclose(file);
    free(path);
    free(folder);
}

static int make_root(void **state) {
    *state = mkdtemp(new_string("quota-XXXXXX"));
    put(*state, "proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    8000 kB\n");
    return 0;
}

static int remove_root(void **state) {
    remove_folder(*state);
    free(*state);
    return 0;
}

TEST(without_cgroups_the_system_decides) {
    assert_int_equal(cpu_quota(*state), INT_MAX);
    assert_int_equal(memory_available(*state), 8000 * 1024);
}

TEST(version_2_takes_the_tightest_ancestor) {
    put(*state, "proc/self/cgroup", "0::/job/step\n");
    put(*state, "sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
    put(*state, "sys/fs/cgroup/job/step/memory.max", "max\n");
    put(*state, "sys/fs/cgroup/job/cpu.max", "350000 100000\n");
    put(*state, "sys/fs/cgroup/job/memory.max", "5000\n");
    put(*state, "sys/fs/cgroup/job/memory.current", "3000\n");
    put(*state, "sys/fs/cgroup/job/memory.stat", "anon 2300\ninactive_file 500\nactive_file 200\n");
    assert_int_equal(cpu_quota(*state), 3);
    assert_int_equal(memory_available(*state), 2700);
}

TEST(version_1_in_a_container_whose_group_is_the_root) {
    put(*state, "proc/self/cgroup", "4:memory:/docker/abc\n2:cpu,cpuacct:/docker/abc\n");
    put(*state, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    put(*state, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put(*state, "sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n");
    put(*state, "sys/fs/cgroup/memory/memory.usage_in_bytes", "1096\n");
    put(*state, "sys/fs/cgroup/memory/memory.stat", "total_inactive_file 10\ntotal_active_file 0\n");
    assert_int_equal(cpu_quota(*state), 1);
    assert_int_equal(memory_available(*state), 3010);
    put(*state, "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(cpu_quota(*state), INT_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(without_cgroups_the_system_decides, make_root, remove_root),
        cmocka_unit_test_setup_teardown(version_2_takes_the_tightest_ancestor, make_root, remove_root),
        cmocka_unit_test_setup_teardown(version_1_in_a_container_whose_group_is_the_root, make_root, remove_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
