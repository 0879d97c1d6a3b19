#include "bench/user/modules.h"

#include <string.h>

#include "bench/user/compile/failure.h"
#include "bench/user/compile/module_text.h"
#include "bench/user/obstacle.h"
#include "core/prefix.h"
#include "core/type_facts.h"

static String template_arguments(const UserKernel *kernel, const Call *call, Problem problem) {
    Spans parameters = parameters_split(kernel->function->template_parameters);
    const Define *value = kernel->template_values.items;
    String arguments = {""};
    for (size_t i = 0; i < parameters.count; i++) {
        const String argument = parameter_is_type(parameters.items[i])
                                    ? stringf("%s", type_facts(kernel->type)->cuda_type)
                                    : define_value(value++, call, problem);
        arguments =
            stringf("%s%s%s%s", arguments.text, i ? "," : "<", argument.text, i + 1 == parameters.count ? ">" : "");
    }
    free(parameters.items);
    return arguments;
}

static bool is_global_slot(const UserKernel *kernel, const Define *define) {
    FOR_EACH (slot, &kernel->places)
        if (slot->kind == SLOT_GLOBAL && token_is(slot->name, define->name.text)) return true;
    return false;
}

// Those that are macros or constants, and not a template's parameters or variables that are set before each call.
static Defines plain_defines(const UserKernel *kernel, const Call *call, Problem problem) {
    const Defines *given = &kernel->program->defines;
    Defines plain = {0};
    FOR_EACH (define, given)
        if (!span_find(kernel->function->template_parameters, define->name.text) && !is_global_slot(kernel, define))
            APPEND(&plain, (Define){define->name, define_value(define, call, problem)});
    return plain;
}

// These two apply to a module that is checked and not timed. They make races and bad indices show.
static bool is_unoptimised(const UserKernel *kernel) { return kernel->traits.openmp && kernel->toolchain->offloading; }

static bool checks_indices(const UserKernel *kernel) {
    return kernel->toolchain == &toolchains[TOOLCHAIN_CPP] && string_set_has(&kernel->needs.names, "vector");
}

// Whether the first error is in our glue, in which case the messages would not help the user.
static bool blames_glue(const char *messages) {
    const char *line = strstr(messages, ": error");
    while (line && line > messages && line[-1] != '\n') line--;
    return line && starts_with(line, GLUE_NAME);
}

// Only C allows a call of an undeclared function, so only there is the compiler asked.
static bool is_declared(const UserKernel *kernel, const ModuleText *parts, CompileOptions options, const char *name) {
    if (kernel->toolchain->dialect != DIALECT_C) return true;
    Lines texts = module_texts(parts);
    char *text = texts.items[0], *messages = NULL;
    texts.items[0] = new_string("%s\nvoid *gemmlab_declared = (void *)&%s;\n", text, name);
    const bool ok = compiler_front_end(kernel->context->supervisor, &texts, options, NULL, &messages, &(Error){0});
    free(messages);
    free(text);
    lines_free(&texts);
    return ok;
}

// Code that calls what another file defines is not at fault, if it declares that.
static bool refuse_unlinked(const UserKernel *kernel, const ModuleText *parts, CompileOptions options, char **messages,
                            Error *error) {
    const String name = failure_undefined_name(*messages);
    if (is_declared(kernel, parts, options, name.text)) free(*messages), *messages = NULL;
    return fail(error, EXIT_USAGE, "`%s` is not defined in %s: give its source file or library with --with", name.text,
                kernel->file->path);
}

static bool build(UserKernel *kernel, const ModuleText *parts, int capability, bool examined, char **path,
                  char **messages, Error *error) {
    CompileOptions options = kernel->program->options;
    options.toolchain = kernel->toolchain;
    options.capability = capability;
    options.cublas = kernel->traits.cublas;
    options.openmp |= kernel->traits.openmp;
    options.unoptimised = examined && is_unoptimised(kernel);
    options.checks_indices = examined && checks_indices(kernel);
    Lines texts = module_texts(parts);
    bool ok = compiler_build(kernel->context->supervisor, &texts, options, path, messages, error);
    options.includes_extras = !ok && *messages && failure_lacks_device_code(*messages);
    if (options.includes_extras) {
        free(*messages), free(*path);
        *messages = *path = NULL;
        ok = options.extras->sources.count > 0 &&
             compiler_build(kernel->context->supervisor, &texts, options, path, messages, error);
    }
    lines_free(&texts);
    if (!ok && options.includes_extras && (*messages || !options.extras->sources.count)) {
        free(*messages);
        *messages = NULL;
        return fail(error, EXIT_USAGE,
                    "`%s` calls a __device__ function of another file: give that file with --with, or #include it",
                    kernel_name(kernel).text);
    }
    if (ok || !*messages) return ok;
    if (*failure_undefined_name(*messages).text) return refuse_unlinked(kernel, parts, options, messages, error);
    if (!blames_glue(*messages) || kernel->invented_values) return false;
    free(*messages);
    *messages = NULL;
    return obstacle_refuse_unknown(kernel, error);
}

bool modules_find(UserKernel *kernel, const Call *call, Problem problem, int capability, Request *request,
                  char **messages, Error *error) {
    Defines defines = plain_defines(kernel, call, problem);
    ModuleText parts = {&kernel->program->outline, kernel->toolchain, &defines, kernel->function, &kernel->needs};
    parts.template_arguments = template_arguments(kernel, call, problem);
    parts.slots = &kernel->places;
    const bool examined = request->kind != REQUEST_MEASURE && (is_unoptimised(kernel) || checks_indices(kernel));
    char key[MESSAGE_SIZE];
    snprintf(key, sizeof key, "%d %td %d %s", examined, kernel->toolchain - toolchains, capability,
             parts.template_arguments.text);
    FOR_EACH (define, &defines) append_text(key, sizeof key, " %s", define->value.text);

    Module module = {0};
    for (size_t i = 0; i < kernel->modules.count; i++)
        if (strcmp(kernel->modules.items[i].key, key) == 0) module = kernel->modules.items[i];
    const bool ok = module.key || build(kernel, &parts, capability, examined, &module.path, messages, error);
    if (ok) snprintf(request->invocation.module, sizeof request->invocation.module, "%s", module.path);
    if (ok && !module.key) APPEND(&kernel->modules, (Module){new_string("%s", key), module.path});
    if (!ok) free(module.path);
    free(defines.items);
    return ok;
}

bool modules_compile_uninstantiated(UserKernel *kernel, Error *error) {
    Defines defines = plain_defines(kernel, &(Call){0}, (Problem){OP_GEMM, TYPE_F32, {64, 64, 64}});
    Lines texts =
        module_texts(&(ModuleText){&kernel->program->outline, kernel->toolchain, &defines, NULL, &kernel->needs});
    char *messages = NULL;
    const bool ok =
        compiler_front_end(kernel->context->supervisor, &texts, kernel->program->options, NULL, &messages, error);
    free(messages);
    lines_free(&texts);
    free(defines.items);
    return ok;
}
