// What describe_script/ is asked about a script, and what it answers.
#pragma once

#include "bench/user/host_record.h"
#include "bench/user/kernel_file.h"
#include "bench/user/scan/source.h"

// How a file's host code is run.
typedef struct {
    bool is_skipped;
    const char *arguments; // or NULL
} MainOptions;

// A sum that starts as a Python number, which makes it f64 in a kernel whose arrays are f32.
typedef struct {
    String kernel, variable;
    unsigned line;
} WideSum;

typedef LIST(WideSum) WideSums;

typedef struct {
    const KernelFile *file;
    const Defines *defines;
    Type type;      // for kernels that have no signature; or TYPE_NONE
    int capability; // of the GPU, or 0
    MainOptions main;

    // What is found:
    Source *source; // it has the script's text, and gets the CUDA file's in its place
    HostRun *run;
    WideSums *wide_sums;
    char **messages; // Numba's, if that is why the file is refused
} Script;

// Fails with the reason if the answer is a refusal. It changes the answer's text.
bool script_answer_read(const Script *script, const char *python, char *answer, Error *error);
