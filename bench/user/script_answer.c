#include "bench/user/script_answer.h"

#include <string.h>

#include "core/command_line.h"

// Any address will do for an array, since nothing is read from it.
static const uint64_t ARRAY_SPACING = (uint64_t)1 << 40;

static const char *next_field(char **fields) { return *fields ? strsep(fields, "\t") : ""; }

static unsigned long long next_number(char **fields) { return strtoull(next_field(fields), NULL, 10); }

// An argument is a number, or an array's rows, elements, bytes and whether it is unset, with an x between them.
static void read_launch(HostRun *run, char *fields) {
    HostCall launch = {SIM_LAUNCH};
    snprintf(launch.kernel, sizeof launch.kernel, "%s", next_field(&fields));
    launch.frames[0] = (uint32_t)next_number(&fields);
    for (size_t axis = 0; axis < COUNT(launch.grid); axis++) launch.grid[axis] = (unsigned)next_number(&fields);
    for (size_t axis = 0; axis < COUNT(launch.block); axis++) launch.block[axis] = (unsigned)next_number(&fields);
    launch.bytes = next_number(&fields);
    for (; fields && launch.argument_count < MAX_ARGUMENTS; launch.argument_count++) {
        char *rest = NULL;
        uint64_t value = strtoull(next_field(&fields), &rest, 10);
        if (*rest == 'x') {
            HostCall array = {SIM_ALLOCATE, (run->calls.count + 1) * ARRAY_SPACING, .rows = value};
            array.elements = strtoull(rest + 1, &rest, 10);
            array.bytes = strtoull(rest + (*rest == 'x'), &rest, 10);
            array.is_unset = strcmp(rest, "x1") == 0;
            value = array.to;
            APPEND(&run->calls, array);
        }
        launch.arguments[launch.argument_count] = value;
    }
    APPEND(&run->calls, launch);
    run->is_built = true;
}

static void read_trouble(const Script *script, char *fields, Language language) {
    const unsigned long long line = next_number(&fields);
    const char *what = next_field(&fields);
    if (*script->run->trouble.text) return;
    script->run->trouble = trf(language, "line %llu: %s", line, *what ? what : tr(language, TR("it takes too long")));
    script->run->is_built = true;
}

// A launch in a loop gives its finding many times.
static void read_finding(ScriptFindings *findings, char *fields) {
    static const char *const kinds[SCRIPT_FINDING_COUNT] = {
        "fractional-grid", "fractional-block", "no-configuration", "not-an-array", "other-signature",
        "integer-output",  "converted",        "wide-sum",         "not-called",   "discarded-copy"};
    const int kind = word_find(&(Words){kinds, SCRIPT_FINDING_COUNT}, next_field(&fields));
    if (kind < 0) return;
    ScriptFinding found = {(ScriptFindingKind)kind};
    found.line = (unsigned)next_number(&fields);
    String *const texts[] = {&found.kernel, &found.name, &found.given, &found.wanted};
    for (size_t i = 0; i < COUNT(texts); i++) *texts[i] = stringf("%s", next_field(&fields));
    FOR_EACH (other, findings)
        if (other->kind == found.kind && other->line == found.line &&
            strcmp(other->kernel.text, found.kernel.text) == 0)
            return;
    APPEND(findings, found);
}

static bool refuse(const Script *script, const char *python, const char *kind, char *fields, Error *error) {
    const char *path = script->file->path, *first = next_field(&fields), *second = next_field(&fields);
    const char *third = next_field(&fields), *fourth = next_field(&fields);
    if (strcmp(kind, "missing") == 0)
        return fail(error, EXIT_MISSING,
                    "%s needs a Numba that suits the CUDA toolkit (%.200s): run `%s -m pip install %s`", path, first,
                    python, second);
    const bool has_float_index = strcmp(kind, "index") == 0;
    if (has_float_index || strcmp(kind, "error") == 0) {
        *script->messages = new_string("%s:%s: error: %s\n", path, first, second);
        return fail(error, EXIT_USAGE,
                    has_float_index ? TR("it does not compile, since an index is a float: divide with //, or use int()")
                                    : TR("it does not compile"));
    }
    if (strcmp(kind, "guess") == 0)
        return fail(
            error, EXIT_USAGE,
            "`%s` does not compile for the types that we took it to have, which are %s (%s:%s: %.300s): give it "
            "a signature, or launch it in the script",
            third, fourth, path, first, second);
    if (strcmp(kind, "parameter") == 0)
        return fail(
            error, EXIT_USAGE,
            "`%s` of `%s` is of type %s: use numbers, and arrays of float16, float32, float64 or int32 with one "
            "or two dimensions",
            second, first, third);
    if (strcmp(kind, "undefined") == 0)
        return fail(error, EXIT_USAGE, "%s sets no %s outside its functions: correct the --define", path, first);
    if (strcmp(kind, "value") == 0)
        return fail(error, EXIT_USAGE, "--define '%s' has no value in Python: give a number, as in TILE=16", first);
    if (strcmp(kind, "empty") == 0)
        return fail(error, EXIT_USAGE, "%s has no kernel%s%s%s: gemmlab takes functions with Numba's @cuda.jit", path,
                    *script->run->trouble.text ? " (" : "", script->run->trouble.text,
                    *script->run->trouble.text ? ")" : "");
    return fail(error, EXIT_MISSING, "%s cannot read %s (%.300s): use Python 3.9 or later with numba-cuda", python,
                path, *first ? first : kind);
}

// Other lines are Python's own, such as warnings.
bool script_answer_read(const Script *script, const char *python, char *answer, Error *error) {
    const char *last = "";
    char *details = NULL;
    for (char *fields; (fields = strsep(&answer, "\n"));) {
        const char *kind = next_field(&fields);
        if (strcmp(kind, "cuda") == 0 && answer)
            return source_translate(script->source, new_string("%s", answer)), true;
        if (strcmp(kind, "launch") == 0)
            read_launch(script->run, fields);
        else if (strcmp(kind, "trouble") == 0)
            read_trouble(script, fields, error->language);
        else if (strcmp(kind, "finding") == 0)
            read_finding(script->findings, fields);
        else if (strcmp(kind, "unfit") == 0)
            say(error->language, "these kernels cannot be called as they are, and --entry says why: %s",
                next_field(&fields));
        else if (*kind)
            last = kind, details = fields;
    }
    return refuse(script, python, last, details, error);
}
