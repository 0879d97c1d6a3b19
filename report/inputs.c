#include "report/inputs.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "core/results_read.h"

static void refuse(Inputs *inputs, const Error *error) {
    error_print(error);
    APPEND(&inputs->refusals, new_string("%s", error->message));
}

static void read_file(Inputs *inputs, const char *path, Error *error) {
    const size_t first = inputs->set.rows.count;
    if (results_read_file(path, &inputs->set, error))
        APPEND(&inputs->sources, (Source){new_string("%s", path), first, inputs->set.rows.count - first});
    else
        refuse(inputs, error);
}

// Names that start with . or ~ are the lock files and leavings of spreadsheets and archivers.
static int is_results_file(const struct dirent *entry) {
    return entry->d_type != DT_DIR && fnmatch("[!.~]*.[ct]sv", entry->d_name, FNM_CASEFOLD) == 0;
}

static void read_path(Inputs *inputs, const char *path, Error *error) {
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, is_results_file, versionsort);
    if (count < 0) read_file(inputs, path, error);
    if (count == 0) {
        error_set(error, EXIT_USAGE, "%s holds no .csv file: name the folder that has the results", path);
        refuse(inputs, error);
    }
    for (int i = 0; i < count; i++) {
        char *file = new_string("%s%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/", entries[i]->d_name);
        read_file(inputs, file, error);
        free(file);
        free(entries[i]);
    }
    free(entries);
}

bool inputs_read(Inputs *inputs, const char *const *paths, size_t count, Error *error) {
    if (!count) return fail(error, EXIT_USAGE, "name the results files, or their folder, such as results/");
    for (size_t i = 0; i < count; i++) read_path(inputs, paths[i], error);
    return inputs->sources.count || fail(error, EXIT_USAGE, "no results file could be read");
}

void inputs_free(Inputs *inputs) {
    for (size_t i = 0; i < inputs->sources.count; i++) free(inputs->sources.items[i].path);
    free(inputs->sources.items);
    lines_free(&inputs->refusals);
    row_set_free(&inputs->set);
}
