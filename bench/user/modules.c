#include "bench/user/modules.h"

#include <string.h>

#include "bench/user/compile/module_text.h"
#include "core/type_facts.h"

static String template_arguments(const UserKernel *kernel, const Call *call, Problem problem) {
    Spans parameters = span_split(kernel->function->template_parameters);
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

// Those that are macros or constants, and not a template's parameters.
static Defines plain_defines(const UserKernel *kernel, const Call *call, Problem problem) {
    const Defines *given = &kernel->program->defines;
    Defines plain = {0};
    FOR_EACH (define, given)
        if (!span_find(kernel->function->template_parameters, define->name.text))
            APPEND(&plain, (Define){define->name, define_value(define, call, problem)});
    return plain;
}

// Whether the first error is in our lines, and so not the user's to see.
static bool blames_glue(const char *messages) {
    const char *line = strstr(messages, ": error");
    while (line && line > messages && line[-1] != '\n') line--;
    return line && strncmp(line, GLUE_NAME, strlen(GLUE_NAME)) == 0;
}

static bool build(UserKernel *kernel, const ModuleText *parts, int capability, bool unoptimised, char **path,
                  char **messages, Error *error) {
    CompileOptions options = kernel->program->options;
    options.toolchain = kernel->toolchain;
    options.capability = capability;
    options.cublas = kernel->traits.cublas;
    options.openmp |= kernel->traits.openmp;

    options.unoptimised = unoptimised;
    Lines texts = module_texts(parts);
    const bool ok = compiler_build(kernel->context->supervisor, &texts, options, path, messages, error);
    lines_free(&texts);
    if (ok || !*messages || !blames_glue(*messages)) return ok;
    free(*messages);
    *messages = NULL;
    return fail(error, EXIT_USAGE, "`%s` cannot be called with pointers and numbers alone: add a function that can",
                kernel_name(kernel).text);
}

bool modules_find(UserKernel *kernel, const Call *call, Problem problem, int capability, Request *request,
                  char **messages, Error *error) {
    Defines defines = plain_defines(kernel, call, problem);
    ModuleText parts = {&kernel->program->outline, kernel->toolchain, &defines, kernel->function, &kernel->needs};
    parts.template_arguments = template_arguments(kernel, call, problem);
    parts.variables = kernel->names + kernel->parameters;
    parts.variable_count = kernel->slots - kernel->parameters;
    const bool unoptimised =
        request->kind != REQUEST_MEASURE && kernel->traits.openmp && kernel->toolchain == &toolchains[TOOLCHAIN_C];
    char key[MESSAGE_SIZE];
    snprintf(key, sizeof key, "%d %td %d %s", unoptimised, kernel->toolchain - toolchains, capability,
             parts.template_arguments.text);
    FOR_EACH (define, &defines) append_text(key, sizeof key, " %s", define->value.text);

    Module module = {0};
    for (size_t i = 0; i < kernel->modules.count; i++)
        if (strcmp(kernel->modules.items[i].key, key) == 0) module = kernel->modules.items[i];
    const bool ok = module.key || build(kernel, &parts, capability, unoptimised, &module.path, messages, error);
    if (ok) snprintf(request->invocation.module, sizeof request->invocation.module, "%s", module.path);
    if (ok && !module.key) APPEND(&kernel->modules, (Module){new_string("%s", key), module.path});
    if (!ok) free(module.path);
    free(defines.items);
    return ok;
}
