// A variant that lets a test see, and stop, each machine half-way through its sweep. Its files are $GATES/MACHINE.*:
//
//   .launches  gets a line for each launch: its size, and the process of the run
//   .closed    while this exists, a launch of size 10 waits
//   .wrong     while this exists, the answer is wrong
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/variant.h"

typedef struct {
    char text[4096];
} Path;

static Path gate_file(const char *suffix) {
    const char *in_slurm = getenv("SLURMD_NODENAME");
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%s.%s", getenv("GATES"), in_slurm ? in_slurm : getenv("MACHINE"), suffix);
    return path;
}

static bool exists(const char *suffix) { return access(gate_file(suffix).text, F_OK) == 0; }

static bool launch(const Job *job, Error *error) {
    (void)error;
    FILE *launches = fopen(gate_file("launches").text, "a");
    if (!launches) return false;
    fprintf(launches, "%zu %d\n", job->n, (int)getppid());
    fclose(launches);
    while (job->n == 10 && exists("closed")) usleep(20000);

    const float *a = job->first, *b = job->second;
    float *c = job->out;
    for (size_t i = 0; i < job->m * job->n; i++) {
        c[i] = 0;
        for (size_t p = 0; p < job->k; p++) c[i] += a[i / job->n * job->k + p] * b[p * job->n + i % job->n];
    }
    if (exists("wrong")) c[0] += 1;
    return true;
}

static const Code code = {.launch = launch};
static const Family family = {"gated", DEVICE_CPU, KNOB_NONE, NULL, "planted"};
const Variant gemmlab_variants[] = {{&family, OP_GEMM, SET(TYPE_F32), {[TYPE_F32] = &code}}, {0}};
