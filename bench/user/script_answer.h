// What describe_script/ is asked about a script, and what it answers.
#pragma once

#include "bench/user/host_record.h"
#include "bench/user/kernel_file.h"
#include "bench/user/scan/source.h"
#include "bench/user/script_findings.h"

// How a file's host code is run.
typedef struct {
    bool is_skipped;
    const char *arguments; // or NULL
} MainOptions;

typedef struct {
    const KernelFile *file;
    const Defines *defines;
    Type type;      // for kernels that have no signature; or TYPE_NONE
    int capability; // of the GPU, or 0
    MainOptions main;

    // What is found:
    Source *source; // it has the script's text, and gets the CUDA file's in its place
    HostRun *run;
    ScriptFindings *findings;
    char **messages; // Numba's, if that is why the file is refused
} Script;

// Fails with the reason if the answer is a refusal. It changes the answer's text.
bool script_answer_read(const Script *script, const char *python, char *answer, Error *error);
