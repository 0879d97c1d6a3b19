#include "bench/cli/check_options.h"

#include <string.h>
#include <sys/stat.h>

bool device_choice_read(const char *text, DeviceChoice *choice, Error *error) {
    uint64_t gpu = 0;
    choice->use = !text ? SIMULATE_WITHOUT_GPU : strcmp(text, "sim") == 0 ? SIMULATE_ALWAYS : SIMULATE_BESIDE_GPU;
    if (choice->use == SIMULATE_BESIDE_GPU && !parse_whole(text, MAX_GPUS - 1, &gpu))
        return fail(error, EXIT_USAGE, "--device takes a GPU's number or `sim`, not '%s'", text);
    choice->gpu = (int)gpu;
    return true;
}

bool main_options_check(bool has_argv, bool has_no_main, Error *error) {
    return !has_argv || !has_no_main || fail(error, EXIT_USAGE, "--argv has no use with --no-main: drop one of them");
}

bool table_create(Journal *table, const char *path, Error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        return fail(error, EXIT_USAGE, "%s exists, and is never overwritten: choose another name, or remove it", path);
    return journal_create(table, path, error);
}
