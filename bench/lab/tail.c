#include "bench/lab/tail.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

bool tail_create(Tail *tail, Error *error) {
    const int descriptor = memfd_create("gemmlab", MFD_CLOEXEC);
    *tail = (Tail){descriptor < 0 ? 0 : descriptor};
    return (descriptor >= 0 && fcntl(descriptor, F_SETFL, O_APPEND) == 0) ||
           fail(error, EXIT_INTERNAL, "cannot start %s (%s)", "memfd_create", strerror(errno));
}

Tail tail_open(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return (Tail){descriptor < 0 ? 0 : descriptor};
}

char *tail_line(Tail *tail) {
    for (tail->line.count = 0; tail->descriptor;) {
        char block[1024];
        const ssize_t got = pread(tail->descriptor, block, sizeof block, tail->offset + (off_t)tail->line.count);
        if (got <= 0) break;
        for (ssize_t i = 0; i < got; i++) {
            APPEND(&tail->line, block[i]);
            if (block[i] != '\n') continue;
            tail->offset += (off_t)tail->line.count;
            tail->line.items[tail->line.count - 1] = '\0';
            tail->line.items[strcspn(tail->line.items, "\r")] = '\0';
            return tail->line.items;
        }
    }
    return NULL;
}

void tail_close(Tail *tail) {
    if (tail->descriptor) close(tail->descriptor);
    free(tail->line.items);
    *tail = (Tail){0};
}
