#include "bench/user/modules.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/user/compile/compiler.h"
#include "bench/user/compile/module_text.h"

static const char *const spellings[TYPE_COUNT] = {
    [TYPE_F32] = "float", [TYPE_F64] = "double", [TYPE_I32] = "int", [TYPE_F16] = "__half"};

static String plain_value(const Define *define, const Call *call, Problem problem) {
    double value = 0;
    if (!define->tied) return define->value;
    return string_format("%.0f", call_value(call, define->value.text, problem, &value) ? trunc(value) : 0);
}

static String template_arguments(const Subject *subject, const Call *call, Problem problem) {
    Spans parameters = span_split(subject->function->template_parameters);
    const Define *value = subject->template_values.items;
    String arguments = {""};
    for (size_t i = 0; i < parameters.count; i++) {
        const String argument = parameter_is_type(parameters.items[i]) ? string_format("%s", spellings[subject->type])
                                                                       : plain_value(value++, call, problem);
        arguments = string_format("%s%s%s%s", arguments.text, i ? "," : "<", argument.text,
                                  i + 1 == parameters.count ? ">" : "");
    }
    free(parameters.items);
    return arguments;
}

// Those that are macros or constants, and not a template's parameters.
static Defines plain_defines(const Subject *subject, const Call *call, Problem problem) {
    const Defines *given = &subject->program->defines;
    Defines plain = {0};
    for (const Define *define = given->items; define < given->items + given->count; define++)
        if (!span_find(subject->function->template_parameters, define->name.text))
            APPEND(&plain, (Define){define->name, plain_value(define, call, problem)});
    return plain;
}

// Whether the first error is in our lines, and so not the user's to see.
static bool blames_glue(const char *messages) {
    const char *line = strstr(messages, ": error");
    while (line && line > messages && line[-1] != '\n') line--;
    return line && strncmp(line, GLUE_NAME, strlen(GLUE_NAME)) == 0;
}

static bool build(Subject *subject, const ModuleText *parts, int capability, bool unoptimised, char **path,
                  char **messages, Error *error) {
    const Program *program = subject->program;
    const Traits traits = subject->traits;
    const Recipe recipe = {program->cuda,
                           capability,
                           traits.cublas,
                           traits.openmp,
                           traits.openacc && subject->on_gpu,
                           unoptimised,
                           strstr(program->text, "intrin.h") ? program->rig->host.cpu : NULL};
    char *text = module_text(parts);
    const bool ok = compiler_build(program->rig->supervisor, text, recipe, path, messages, error);
    free(text);
    if (ok || !*messages || !blames_glue(*messages)) return ok;
    free(*messages);
    *messages = NULL;
    return fail(error, EXIT_USAGE, "`%s` cannot be called with pointers and numbers alone: add a function that can",
                subject_name(subject).text);
}

bool modules_find(Subject *subject, const Call *call, Problem problem, int capability, Request *request,
                  char **messages, Error *error) {
    Defines defines = plain_defines(subject, call, problem);
    const ModuleText parts = {&subject->program->outline,
                              subject->program->cuda,
                              &defines,
                              subject->function,
                              &subject->reach,
                              template_arguments(subject, call, problem),
                              subject->names + subject->parameters,
                              subject->slots - subject->parameters};
    const bool unoptimised =
        request->kind != REQUEST_MEASURE && subject->traits.openmp && !subject->program->cuda && !subject->on_gpu;
    char key[MESSAGE_SIZE];
    snprintf(key, sizeof key, "%d %d %d %s", unoptimised, subject->on_gpu, capability, parts.template_arguments.text);
    for (size_t i = 0; i < defines.count; i++) append_text(key, sizeof key, " %s", defines.items[i].value.text);

    Module module = {0};
    for (size_t i = 0; i < subject->modules.count; i++)
        if (strcmp(subject->modules.items[i].key, key) == 0) module = subject->modules.items[i];
    const bool ok = module.key || build(subject, &parts, capability, unoptimised, &module.path, messages, error);
    if (ok) snprintf(request->invocation.module, sizeof request->invocation.module, "%s", module.path);
    if (ok && !module.key) APPEND(&subject->modules, (Module){new_string("%s", key), module.path});
    if (!ok) free(module.path);
    free(defines.items);
    return ok;
}
