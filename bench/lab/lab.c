#include "bench/lab/lab.h"

#include <stdlib.h>
#include <string.h>

bool lab_interrupted(Lab *lab, int milliseconds) {
    const int caught = sigtimedwait(&lab->stops, NULL, &(struct timespec){.tv_nsec = 1000000L * milliseconds});
    if (caught > 0 && !lab->signal) lab->signal = caught;
    return lab->signal;
}

Node *lab_find(const Lab *lab, const char *name) {
    for (size_t i = 0; i < lab->nodes.count; i++)
        if (strcmp(lab->nodes.items[i].name, name) == 0) return &lab->nodes.items[i];
    return NULL;
}

void lab_close(Lab *lab) {
    for (size_t i = 0; i < lab->nodes.count; i++) node_free(&lab->nodes.items[i]);
    free(lab->nodes.items);
    free(lab->folder);
    free(lab->self);
}
