#include "bench/user/program.h"

#include <string.h>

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
        program->toolchain,
        .openmp = source_contains(source, "pragma omp") || source_contains(source, "omp.h") ||
                  extras_contain(&program->extras, "pragma omp"),
        .native = source_contains(source, "intrin.h") ? program->context->host.cpu : NULL,
        .cublas = !is_cuda(program->toolchain) && source_contains(source, "cublas"), .extras = &program->extras};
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

static bool open_script(Program *program, Type type, MainOptions main, Error *error) {
    program->toolchain = &toolchains[TOOLCHAIN_CUDA];
    if (!choose_device(program, error)) return false;
    const Script script = {program->file,
                           &program->defines,
                           type,
                           program->options.capability,
                           main,
                           &program->source,
                           &program->main_run,
                           &program->script_findings,
                           &program->messages};
    return script_translate(&script, program->context->supervisor, error) && preprocess(program, error);
}

bool program_open(Program *program, CheckContext *context, const KernelFile *file, size_t setting, Type type,
                  MainOptions main, Error *error) {
    *program = (Program){context, file, toolchain_for(file->path), kernel_file_setting(file, setting)};
    program->source.folders = &program->extras.folders;
    if (!extras_read(&program->extras, file->extras.items, file->extras.count, error) ||
        !source_read(&program->source, file->path, error))
        return false;
    if (is_script(file->path)) return open_script(program, type, main, error);
    if (!program->toolchain)
        return fail(error, EXIT_USAGE,
                    "%s is not CUDA (.cu), C (.c), C++ (.cpp) or Python (.py): if it is one of those, rename it",
                    file->path);
    // Some courses keep kernels in .cpp files, and compile them with `nvcc -x cu`.
    if (program->toolchain->dialect == DIALECT_CPP &&
        span_find(tokens_span(&program->source.items[0].tokens), "__global__"))
        program->toolchain = &toolchains[TOOLCHAIN_CUDA];
    FOR_EACH (extra, &program->extras.sources)
        if (is_cuda(toolchain_for(extra->items[0].path)) && !is_cuda(program->toolchain))
            return fail(error, EXIT_USAGE, "%s is CUDA, and %s is not: check the first, with the second after --with",
                        extra->items[0].path, file->path);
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
    extras_free(&program->extras);
    free(program->messages);
    host_run_free(&program->main_run);
    free(program->script_findings.items);
}
