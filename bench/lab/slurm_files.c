#include "bench/lab/slurm_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/host/host.h"
#include "bench/lab/tail.h"
#include "core/files.h"

#define RECORD_SUFFIX ".jobs"

// It opens the log itself, since sbatch would take a % in --output for a pattern.
static const char script_text[] = "#!/bin/sh\n"
                                  "# A job of `gemmlab lab`: job.sh MACHINE LOG COMMAND...\n"
                                  "export " HOST_VARIABLE "=\"$1\"\n"
                                  "exec >/dev/null 2>>\"$2\"\n"
                                  "shift 2\n"
                                  "exec \"$@\"\n";

char *slurm_script_path(const Lab *lab) { return new_string("%s/logs/job.sh", lab->folder); }

static char *record_path(const Lab *lab, const char *job_name) {
    return new_string("%s/logs/%s" RECORD_SUFFIX, lab->folder, job_name);
}

// The folder's inode, by which a copy of the folder knows that the jobs are not its own.
static char *record_text(const Lab *lab) {
    struct stat folder = {0};
    stat(lab->folder, &folder);
    return new_string("%llu", (unsigned long long)folder.st_ino);
}

bool slurm_write_files(const Lab *lab, const char *job_name, Error *error) {
    char *script = slurm_script_path(lab), *record = record_path(lab, job_name), *text = record_text(lab);
    char *line = new_string("%s\n", text);
    const bool ok =
        write_file(script, O_TRUNC, 0666, script_text, error) && write_file(record, O_TRUNC, 0666, line, error);
    free(script);
    free(record);
    free(text);
    free(line);
    return ok;
}

void slurm_remove_record(const Lab *lab, const char *job_name) {
    char *record = record_path(lab, job_name);
    unlink(record);
    free(record);
}

static int is_record(const struct dirent *entry) {
    int end = 0;
    sscanf(entry->d_name, "gemmlab-%*12[0-9a-f]" RECORD_SUFFIX "%n", &end);
    return end > 0 && !entry->d_name[end];
}

static bool was_recorded_here(const Lab *lab, const char *job_name) {
    char *path = record_path(lab, job_name), *expected = record_text(lab);
    Tail record = tail_open(path);
    const char *line = tail_line(&record);
    const bool here = line && strcmp(line, expected) == 0;
    tail_close(&record);
    free(expected);
    free(path);
    return here;
}

Lines slurm_recorded_names(const Lab *lab) {
    Lines names = {0};
    char *logs = new_string("%s/logs", lab->folder);
    struct dirent **records = NULL;
    const int count = scandir(logs, &records, is_record, alphasort);
    for (int i = 0; i < count; i++) {
        char *name = records[i]->d_name;
        name[strlen(name) - strlen(RECORD_SUFFIX)] = '\0';
        if (was_recorded_here(lab, name)) APPEND(&names, new_string("%s", name));
        free(records[i]);
    }
    free(records);
    free(logs);
    return names;
}
