#include "bench/lab/cause.h"

#include <string.h>

#include "bench/lab/tail.h"
#include "core/prefix.h"

// What the system says of a program that it cannot start.
static const struct {
    const char *sign, *meaning;
} signs[] = {
    {"version `G", TR("it is too old for this build (%s): build gemmlab on the oldest machine")},
    {"kernel too old", TR("it is too old for this build (%s): build gemmlab on the oldest machine")},
    {"error while loading shared libraries", TR("it lacks a library (%s): install that there")},
    {"slurm_script: ", TR("it cannot start gemmlab (%s): name one that it can with --program")},
    {"Exec format error", TR("it has another kind of CPU (%s): build gemmlab there, and name it with --program")},
};

// The loader's message begins with paths, which are long and explain nothing.
static String without_paths(const char *line) {
    const char *reason = line;
    for (const char *part = line, *colon; (colon = strstr(part, ": ")); part = colon + 2)
        if (memchr(part, '/', (size_t)(colon - part))) reason = colon + 2;
    const char *aside = strstr(reason, " (required by ");
    return stringf("%.*s", (int)(aside ? (size_t)(aside - reason) : strlen(reason)), reason);
}

// What a line says was left out, and why; or NULL. The log may be from an earlier run, in either language.
static const char *omission(const char *line) {
    for (Language language = LANGUAGE_EN; language <= LANGUAGE_RU; language++) {
        const char *format = tr(language, "Leaving out %s: %s.");
        const size_t length = strcspn(format, "%");
        if (strncmp(line, format, length) == 0) return line + length;
    }
    return NULL;
}

// A machine need not have a GPU, NVML or OpenACC's offloading, nor run what the build lacks.
static bool is_excused(const char *omitted) {
    static const char *const excuses[] = {
        TR("there is no NVIDIA driver: install one if this machine has an NVIDIA GPU"),
        TR("NVML was not found; it comes with the NVIDIA driver's utilities"),
        TR("this build has no CUDA"),
        TR("this build leaves OpenBLAS out: configure it with -Dopenblas=auto"),
        "no CUDA-capable device is detected", // CUDA's own words; its other errors are of a GPU that should work
    };
    for (Language language = LANGUAGE_EN; language <= LANGUAGE_RU; language++)
        for (size_t i = 0; i < COUNT(excuses); i++)
            if (strstr(omitted, tr(language, excuses[i]))) return true;
    return starts_with(omitted, "acc");
}

String cause_of_failure(const char *log, Language language) {
    static const char own[] = "gemmlab: ";
    String cause = {0};
    Tail tail = tail_open(log);
    for (const char *line; (line = tail_line(&tail));) {
        if (starts_with(line, own)) cause = stringf("%s", after_prefix(line, own));
        for (size_t i = 0; i < COUNT(signs) && !omission(line); i++)
            if (strstr(line, signs[i].sign)) cause = stringf(tr(language, signs[i].meaning), without_paths(line).text);
    }
    tail_close(&tail);
    return cause;
}

Omissions cause_of_omissions(const char *log) {
    String needed = {0}, excused = {0};
    Tail tail = tail_open(log);
    for (const char *line; (line = tail_line(&tail));) {
        const char *omitted = omission(line);
        if (omitted) string_join(is_excused(omitted) ? &excused : &needed, " ", line);
    }
    tail_close(&tail);
    Omissions omissions = {needed, *needed.text != '\0'};
    string_join(&omissions.text, " ", excused.text);
    return omissions;
}
