#include "bench/lab/cause.h"

#include <string.h>

#include "bench/lab/tail.h"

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
static Phrase without_paths(const char *line) {
    const char *reason = line;
    for (const char *part = line, *colon; (colon = strstr(part, ": ")); part = colon + 2)
        if (memchr(part, '/', (size_t)(colon - part))) reason = colon + 2;
    const char *aside = strstr(reason, " (required by ");
    return phrase("%.*s", (int)(aside ? (size_t)(aside - reason) : strlen(reason)), reason);
}

// The log may be from an earlier run, in either language.
static bool is_omission(const char *line) {
    for (Language language = LANGUAGE_EN; language <= LANGUAGE_RU; language++) {
        const char *format = tr(language, "Leaving out %s: %s.");
        if (strncmp(line, format, strcspn(format, "%")) == 0) return true;
    }
    return false;
}

Phrase cause_of_failure(const char *log, Language language) {
    static const char own[] = "gemmlab: ";
    Phrase cause = {0};
    Tail tail = tail_open(log);
    for (const char *line; (line = tail_line(&tail));) {
        if (strncmp(line, own, strlen(own)) == 0) cause = phrase("%s", line + strlen(own));
        for (size_t i = 0; i < COUNT(signs) && !is_omission(line); i++)
            if (strstr(line, signs[i].sign)) cause = phrase(tr(language, signs[i].meaning), without_paths(line).text);
    }
    tail_close(&tail);
    return cause;
}

Phrase cause_of_omissions(const char *log) {
    Phrase cause = {0};
    Tail tail = tail_open(log);
    for (const char *line; (line = tail_line(&tail));)
        if (is_omission(line)) phrase_add(&cause, " ", line);
    tail_close(&tail);
    return cause;
}
