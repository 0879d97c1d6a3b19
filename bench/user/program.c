#include "bench/user/program.h"

#include <string.h>
#include <strings.h>

#include "bench/user/call.h"
#include "bench/user/compile/rewrite.h"

enum { LINES_SHOWN = 24 };

static bool choose_device(Program *program, Error *error) {
    const SimulatorUse use = program->context->simulator_use;
    int *capability = &program->options.capability;
    if (use != SIMULATE_ALWAYS && !context_capability(program->context, capability, error)) return false;
    if (use == SIMULATE_ALWAYS || (use == SIMULATE_WITHOUT_GPU && !*capability))
        program->options.toolchain = program->toolchain = &toolchains[TOOLCHAIN_SIMULATED];
    return true;
}

// The compiler says which branches of #if are taken, and which headers are included, in what order.
static bool preprocess(Program *program, Error *error) {
    const Source *source = &program->source;
    program->options = (CompileOptions){
        program->toolchain, .openmp = source_contains(source, "pragma omp") || source_contains(source, "omp.h"),
        .native = source_contains(source, "intrin.h") ? program->context->host.cpu : NULL};
    if (is_cuda(program->toolchain) && !choose_device(program, error)) return false;
    Call typical = {0};
    call_set_block(&typical, (Block){16, 16});
    Defines plain = {0};
    FOR_EACH (define, &program->defines)
        APPEND(&plain,
               (Define){define->name, define_value(define, &typical, (Problem){OP_GEMM, TYPE_F32, {64, 64, 64}})});
    Lines texts = rewrite_for_preprocessor(source, &plain);
    char *output = NULL;
    const bool ok =
        compiler_front_end(program->context->supervisor, &texts, program->options, &output, &program->messages, error);
    Spans active = read_markers(source, ok ? output : "");
    program->outline = outline_make(source, &active, &program->defines);
    free(active.items);
    free(output);
    lines_free(&texts);
    free(plain.items);
    return ok;
}

bool program_open(Program *program, CheckContext *context, const KernelFile *file, size_t setting, Error *error) {
    const char *dot = strrchr(file->path, '.'), *ending = dot ? dot : "";
    const bool cuda = strcasecmp(ending, ".cu") == 0 || strcasecmp(ending, ".cuh") == 0;
    *program =
        (Program){context, file, &toolchains[cuda ? TOOLCHAIN_CUDA : TOOLCHAIN_C], kernel_file_setting(file, setting)};
    if (!source_read(&program->source, file->path, error)) return false;
    if (!cuda && strcmp(ending, ".c") != 0)
        return fail(error, EXIT_USAGE, "%s is neither CUDA (.cu) nor C (.c): if it is one of those, rename it",
                    file->path);
    FOR_EACH (define, &program->defines)
        if (!source_contains(&program->source, define->name.text))
            return fail(error, EXIT_USAGE, "%s never mentions %s: correct the --define", file->path, define->name.text);
    return preprocess(program, error);
}

void program_print_messages(const Program *program, FILE *stream) {
    const char *line = program->messages;
    for (int count = 0; line && *line && count < LINES_SHOWN; count++) {
        const int length = (int)strcspn(line, "\n");
        // nvcc's last line names our own copy of the file.
        if (!memmem(line, (size_t)length, "detected in the compilation of", strlen("detected in the compilation of")))
            fprintf(stream, "%.*s\n", length, line);
        line += length + (line[length] != '\0');
    }
}

void program_close(Program *program) {
    outline_free(&program->outline);
    free(program->defines.items);
    source_free(&program->source);
    free(program->messages);
}
