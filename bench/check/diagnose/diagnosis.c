#include "bench/check/diagnose/diagnosis.h"

#include <string.h>

// Advice names CUDA's functions, which Numba spells otherwise.
static String in_numbas_words(const char *format) {
    static const char *const words[][2] = {
        {"__sync", "cuda.sync"}, {"atomicAdd", "cuda.atomic.add"}, {"<<<grid, block>>>", "kernel[grid, block]"}};
    String text = stringf("%s", format);
    for (size_t i = 0; i < COUNT(words); i++)
        for (const char *at; (at = strstr(text.text, words[i][0]));)
            text = stringf("%.*s%s%s", (int)(at - text.text), text.text, words[i][1], at + strlen(words[i][0]));
    return text;
}

void print_line(const Diagnosis *diag, const char *format, ...) {
    const char *translated = tr(diag->language, format);
    va_list arguments;
    va_start(arguments, format);
    vprintf(program_is_script(diag->entry->kernel.program) ? in_numbas_words(translated).text : translated, arguments);
    va_end(arguments);
    putchar('\n');
}

String cite(const Diagnosis *diag, SourceLine place) {
    const UserKernel *kernel = &diag->entry->kernel;
    if (!place.line) place = kernel_line_of(kernel, kernel->function->name);
    const SourceFile *file = source_find_named(&kernel->program->source, place.file);
    return stringf("%s:%u", file ? file->path : place.file, place.line);
}

String cite_beside(const Diagnosis *diag, SourceLine place, SourceLine cause) {
    return strcmp(place.file, cause.file) == 0 ? trf(diag->language, "line %u", place.line) : cite(diag, place);
}

void tell_cause(const Diagnosis *diag, SourceLine place, const char *format, ...) {
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, tr(diag->language, format), arguments);
    va_end(arguments);
    const String where = cite(diag, place);
    print_line(diag, "Cause: %s (%s).", text, where.text);
    if (!*diag->first_cause->text) *diag->first_cause = stringf("%s (%s)", text, where.text);
}
