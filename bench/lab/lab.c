#include "bench/lab/lab.h"

#include <string.h>

bool lab_interrupted(Lab *lab, int milliseconds) {
    const int caught = sigtimedwait(&lab->stops, NULL, &(struct timespec){.tv_nsec = 1000000L * milliseconds});
    if (caught > 0 && !lab->signal) lab->signal = caught;
    return lab->signal;
}

Node *lab_find(const Lab *lab, const char *name) {
    FOR_EACH (node, &lab->nodes)
        if (strcmp(node->name, name) == 0) return node;
    return NULL;
}

void lab_close(Lab *lab) {
    FOR_EACH (node, &lab->nodes) node_free(node);
    free(lab->nodes.items);
    free(lab->folder);
    free(lab->self);
}
