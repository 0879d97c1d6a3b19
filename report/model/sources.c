#include "report/model/sources.h"

#include <dirent.h>
#include <fnmatch.h>
#include <string.h>

#include "core/results_read.h"
#include "core/results_write.h"

static void refuse(Sources *sources, const Error *error) {
    error_print(error);
    APPEND(&sources->refusals, new_string("%s", error->message));
}

static void read_file(Sources *sources, const char *path, Error *error) {
    const size_t first = sources->set.rows.count;
    if (results_read_file(path, &sources->set, error))
        APPEND(&sources->files, (ResultsFile){new_string("%s", path), first, sources->set.rows.count - first});
    else
        refuse(sources, error);
}

// Names that start with . or ~ are the lock and temporary files of spreadsheets and archivers.
static int is_results_file(const struct dirent *entry) {
    return entry->d_type != DT_DIR && fnmatch("[!.~]*.[ct]sv", entry->d_name, FNM_CASEFOLD) == 0;
}

// `gemmlab run --samples` may well have put its file beside the results.
static bool holds_samples(const char *path) {
    char *header = samples_header(), line[256];
    FILE *file = fopen(path, "re");
    const bool samples = file && fgets(line, sizeof line, file) && strcmp(line, header) == 0;
    if (file) fclose(file);
    free(header);
    return samples;
}

static bool list_folder(const char *path, Lines *files) {
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, is_results_file, versionsort);
    for (int i = 0; i < count; i++) {
        APPEND(files, new_string("%s%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/", entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return count >= 0;
}

Lines sources_in_folder(const char *folder) {
    Lines files = {0};
    list_folder(folder, &files);
    return files;
}

static void read_path(Sources *sources, const char *path, Error *error) {
    Lines files = {0};
    if (!list_folder(path, &files)) {
        read_file(sources, path, error);
    } else if (files.count == 0) {
        error_set(error, EXIT_USAGE, "%s holds no .csv file: name the folder that has the results", path);
        refuse(sources, error);
    }
    for (size_t i = 0; i < files.count; i++)
        if (holds_samples(files.items[i]))
            say(error->language, "%s holds raw samples, and is passed over.", files.items[i]);
        else
            read_file(sources, files.items[i], error);
    lines_free(&files);
}

bool sources_read(Sources *sources, const char *const *paths, size_t count, Error *error) {
    if (!count) return fail(error, EXIT_USAGE, "name the results files, or their folder, such as results/");
    for (size_t i = 0; i < count; i++) read_path(sources, paths[i], error);
    return sources->files.count || fail(error, EXIT_USAGE, "no results file could be read");
}

void sources_free(Sources *sources) {
    FOR_EACH (file, &sources->files) free(file->path);
    free(sources->files.items);
    lines_free(&sources->refusals);
    row_set_free(&sources->set);
}
