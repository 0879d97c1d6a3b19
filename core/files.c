#include "core/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/list.h"

bool make_folder(const char *path, Error *error) {
    if (!*path) return fail(error, EXIT_USAGE, "a folder's name is empty: write . for the current folder");
    char *partial = new_string("%s/", path);
    bool ok = true;
    for (char *slash = strchr(partial + 1, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        ok = access(partial, F_OK) == 0 || mkdir(partial, 0777) == 0 || errno == EEXIST;
        *slash = '/';
    }
    // With its trailing slash, `partial` is refused if it names a file.
    ok = (ok && access(partial, W_OK | X_OK) == 0) || fail_to_write(path, error);
    free(partial);
    return ok;
}

bool write_all(int descriptor, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) done += (size_t)written;
    }
    return true;
}

bool write_file(const char *path, int flags, mode_t mode, const char *text, Error *error) {
    const int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, mode);
    if (file < 0) return fail_to_write(path, error);
    const bool written = write_all(file, text, strlen(text)) || fail_to_write(path, error);
    const bool closed = close(file) == 0; // over NFS, a full disk may show only here
    return written && (closed || fail_to_write(path, error));
}

bool read_all(int descriptor, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t got = read(descriptor, (char *)bytes + done, size - done);
        if (got == 0 || (got < 0 && errno != EINTR)) return false;
        if (got > 0) done += (size_t)got;
    }
    return true;
}

bool read_file(const char *path, size_t limit, char **bytes, size_t *size) {
    TextBuffer buffer;
    FILE *out = text_open(&buffer), *file = fopen(path, "re");
    char block[1 << 16];
    for (size_t got; file && (size_t)ftell(out) <= limit && (got = fread(block, 1, sizeof block, file));)
        fwrite(block, 1, got, out);
    const bool ok = file && !ferror(file);
    const int cause = errno;
    if (file) fclose(file);
    *bytes = text_close(&buffer);
    *size = buffer.size;
    errno = cause;
    return ok;
}

bool lock_file(int descriptor) {
    enum { RETRIES = 100, PAUSE_US = 10000 };
    for (int retry = 0; flock(descriptor, LOCK_EX | LOCK_NB) != 0; retry++) {
        if (errno != EWOULDBLOCK || retry == RETRIES) return false;
        usleep(PAUSE_US);
    }
    return true;
}

bool fail_to_write(const char *path, Error *error) {
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)
        return fail(error, EXIT_INTERNAL, "cannot write %s (%s): free some space, or choose another disk", path,
                    strerror(errno));
    return fail(error, EXIT_INTERNAL, "cannot write %s (%s): choose a folder that you may write to", path,
                strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void remove_folder(const char *path) { nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }
