#include "bench/sweep/journal.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#include "core/files.h"
#include "core/list.h"

static bool make_parent(const char *path, Error *error) {
    char *copy = new_string("%s", path);
    const bool ok = make_folder(dirname(copy), error);
    free(copy);
    return ok;
}

// Leaves the cause of a failure in errno.
static bool open_file(Journal *journal, const char *path, int flags) {
    const int descriptor = open(path, O_RDWR | O_APPEND | O_CLOEXEC | flags, 0666);
    if (descriptor < 0) return false;
    // A file system that cannot lock is no reason to refuse.
    if (!lock_file(descriptor) && errno == EWOULDBLOCK) {
        close(descriptor);
        errno = EWOULDBLOCK;
        return false;
    }
    *journal = (Journal){new_string("%s", path), descriptor, .created = flags & O_CREAT};
    return true;
}

bool journal_create(Journal *journal, const char *path, Error *error) {
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (!*path || path[strlen(path) - 1] == '/' || (exists && !S_ISREG(status.st_mode)))
        return fail(error, EXIT_USAGE, "'%s' is not a file's name: give one such as results/mine.csv", path);
    if (!exists && !make_parent(path, error)) return false;
    if (open_file(journal, path, O_CREAT | O_EXCL)) return true;
    if (errno != EEXIST) return fail_to_write(path, error);
    return fail(error, EXIT_USAGE, "%s exists, and is never overwritten: choose another name, or --resume its sweep",
                path);
}

bool journal_create_named(Journal *journal, const char *host, Error *error) {
    if (!make_folder("results", error)) return false;
    char name[128] = "", stamp[32];
    for (const char *c = host; *c; c++) append_text(name, sizeof name, "%c", isalnum((unsigned char)*c) ? *c : '-');
    const time_t now = time(NULL);
    struct tm utc;
    strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%SZ", gmtime_r(&now, &utc));

    for (int number = 1;; number++) {
        char *path = number == 1 ? new_string("results/%s-%s.csv", name, stamp)
                                 : new_string("results/%s-%s-%d.csv", name, stamp, number);
        const bool opened = open_file(journal, path, O_CREAT | O_EXCL), taken = !opened && errno == EEXIST;
        if (!opened && !taken) fail_to_write(path, error);
        free(path);
        if (!taken) return opened;
    }
}

static off_t end_of_last_line(int descriptor) {
    char block[4096];
    for (off_t end = lseek(descriptor, 0, SEEK_END); end > 0; end -= (off_t)sizeof block) {
        const off_t start = end > (off_t)sizeof block ? end - (off_t)sizeof block : 0;
        const ssize_t length = pread(descriptor, block, end - start, start);
        if (length < 0) return end; // what cannot be read must not be cut off as a torn line
        const char *newline = memrchr(block, '\n', length);
        if (newline) return start + (newline - block) + 1;
    }
    return 0;
}

bool journal_reopen(Journal *journal, const char *path, Error *error) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return journal_create(journal, path, error);
    if (!open_file(journal, path, 0)) {
        if (errno != EWOULDBLOCK) return fail_to_write(path, error);
        return fail(error, EXIT_USAGE, "another run is writing %s: wait for it to end", path);
    }
    journal->size = end_of_last_line(journal->descriptor);
    return true;
}

bool journal_starts_like(const Journal *journal, const char *header) {
    char *start = allocate(strlen(header), 1);
    const ssize_t length = pread(journal->descriptor, start, strlen(header), 0);
    const bool alike = length >= 0 && memcmp(start, header, length) == 0;
    free(start);
    return alike;
}

bool journal_read(const Journal *journal, char **text, Error *error) {
    *text = allocate(journal->size + 1, 1);
    return (lseek(journal->descriptor, 0, SEEK_SET) == 0 && read_all(journal->descriptor, *text, journal->size)) ||
           fail(error, EXIT_INTERNAL, "cannot read %s back (%s)", journal->path, strerror(errno));
}

bool journal_check_room(const Journal *journal, size_t bytes, Error *error) {
    struct statvfs disk;
    if (fstatvfs(journal->descriptor, &disk) != 0 || disk.f_blocks == 0) return true; // it does not say
    const size_t room = (geteuid() == 0 ? disk.f_bfree : disk.f_bavail) * disk.f_frsize;
    return bytes <= room ||
           fail(error, EXIT_INTERNAL, "%s needs about %zu KiB, and its disk has %zu KiB: free some space, or use --out",
                journal->path, bytes / 1024, room / 1024);
}

bool journal_append(Journal *journal, const char *lines, Error *error) {
    const int file = journal->descriptor;
    const bool whole = lseek(file, 0, SEEK_END) == journal->size || ftruncate(file, journal->size) == 0;
    if (whole && write_all(file, lines, strlen(lines)) && (fdatasync(file) == 0 || errno == EINVAL)) {
        journal->size += (off_t)strlen(lines);
        return true;
    }
    const int cause = errno;
    if (ftruncate(file, journal->size) == 0) errno = cause; // otherwise --resume drops the torn line
    return fail_to_write(journal->path, error);
}

void journal_close(Journal *journal) {
    if (journal->created && journal->size == 0) unlink(journal->path);
    if (journal->descriptor) close(journal->descriptor);
    free(journal->path);
    *journal = (Journal){0};
}
