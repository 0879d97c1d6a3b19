#include "bench/user/inspect.h"

#include <string.h>

#include "bench/user/watch/seen_launch.h"

enum { DEFAULT_TILE = 16, LARGEST_CONSTANT = 1 << 28, MAX_CONSTANTS = 32 };

// Looking a name up may search the whole file, so only so many are tried as constants.
enum { MAX_NAMES_RESOLVED = 256 };

static void add_slot(UserKernel *kernel, String name) {
    if (kernel->slots < GEMMLAB_SLOTS) kernel->names[kernel->slots] = name;
    kernel->slots++;
}

static String full_name(const Item *item, const Token *name) {
    return stringf("%s%s", item->namespaces, token_string(name).text);
}

// Whether one of the roles in --args ends with `=@variable`.
static bool args_give(const char *args, String variable) {
    Strings roles = split_list(args);
    bool given = false;
    for (size_t i = 0; i < roles.count && !given; i++) {
        const char *sign = strchr(roles.items[i].text, '@');
        given = sign && strcmp(sign + 1, variable.text) == 0;
    }
    free(roles.items);
    return given;
}

// Whether the host would have given the variable its value, which is now for us to do.
static bool needs_value(const UserKernel *kernel, const Item *item, const Token *name) {
    const char *args = kernel->file->args;
    if (args) return args_give(args, full_name(item, name));
    if (!kernel->function->is_global || !token_in_set(name, &kernel->needs.names)) return false;
    if (name_index_find(&kernel->program->outline.uploaded, name, &(const IndexEntry *){NULL})) return true;
    return span_find(item->whole, "__constant__") && !span_find(item->whole, "=");
}

static bool has_fixed_rows(const UserKernel *kernel, Span parameter) {
    const Scope before = {&kernel->program->outline, NULL, kernel->function->whole.begin};
    for (const Token *token = parameter.begin; token < parameter.end && operation(kernel->op)->has_m; token++)
        if (token_is(token, "[") && token_is(token - 1, "] )"))
            return resolve_constant(before, token_inside(token, parameter.end), &(double){0});
    return false;
}

static void find_slots(UserKernel *kernel) {
    Spans parameters = span_split(kernel->function->parameters);
    for (size_t i = 0; i < parameters.count; i++) {
        const Token *name = parameter_name(parameters.items[i]);
        kernel->has_fixed_rows |= has_fixed_rows(kernel, parameters.items[i]);
        if (span_length(parameters.items[i]) != 1 || !token_is(parameters.items[i].begin, "void"))
            add_slot(kernel, name ? token_string(name) : stringf("#%zu", i + 1));
    }
    free(parameters.items);
    kernel->parameters = kernel->slots;

    for (size_t i = 0; i < kernel->needs.items.count && kernel->slots <= GEMMLAB_SLOTS; i++) {
        const Item *item = kernel->needs.items.items[i];
        if (item->name || span_find_outer(item->whole, "__constant__ __device__") == item->whole.end) continue;
        Names names = item_names(item);
        for (size_t n = 0; n < names.count; n++)
            if (!token_is(names.items[n] + 1, "(") && needs_value(kernel, item, names.items[n]))
                add_slot(kernel, full_name(item, names.items[n]));
        free(names.items);
    }
}

// From --define, or the file's own launch, or the default, or else a guess.
static Define template_value(const UserKernel *kernel, Span parameter, size_t index) {
    const Token *name = parameter_name(parameter), *sign = span_find_outer(parameter, "=");
    const Define *given = name ? defines_find(&kernel->program->defines, name) : NULL;
    if (given) return *given;
    Spans arguments = span_split(kernel->site.template_arguments);
    const Scope before = {&kernel->program->outline, NULL, kernel->function->whole.begin};
    double value = 0;
    if (!seen_launch_template_value(kernel, index, &value) &&
        !(index < arguments.count && resolve_constant(kernel->site.scope, arguments.items[index], &value)) &&
        !(sign < parameter.end && resolve_constant(before, (Span){sign + 1, parameter.end}, &value)))
        value = span_find(parameter, "bool") ? 0 : DEFAULT_TILE;
    free(arguments.items);
    return (Define){name ? token_string(name) : (String){""}, stringf("%.0f", value)};
}

static void find_template(UserKernel *kernel) {
    Spans parameters = span_split(kernel->function->template_parameters);
    for (size_t i = 0; i < parameters.count; i++) {
        if (!parameter_is_type(parameters.items[i]))
            APPEND(&kernel->template_values, template_value(kernel, parameters.items[i], i));
        else
            kernel->any_type = true;
    }
    free(parameters.items);
}

static void add_constant(UserKernel *kernel, double value) {
    if (value < 2 || value > LARGEST_CONSTANT || value != floor(value) || kernel->constants.count == MAX_CONSTANTS)
        return;
    for (size_t i = 0; i < kernel->constants.count; i++)
        if (kernel->constants.items[i] == (size_t)value) return;
    APPEND(&kernel->constants, (size_t)value);
}

static void add_named_constants(UserKernel *kernel, const Item *item, StringSet *seen) {
    const Scope scope = {&kernel->program->outline, item, item->body.end};
    for (const Token *token = item->whole.begin; token < item->whole.end && seen->count < MAX_NAMES_RESOLVED; token++) {
        if (token->kind != TOKEN_NAME || token_is(token - 1, ".") || token_in_set(token, seen)) continue;
        string_set_take(seen, token_text(token));
        double value = 0;
        if (resolve_constant(scope, (Span){token, token + 1}, &value)) add_constant(kernel, value);
    }
}

static void find_constants(UserKernel *kernel) {

    for (size_t i = 0; i < kernel->template_values.count; i++)
        add_constant(kernel, strtod(kernel->template_values.items[i].value.text, NULL));
    StringSet seen = {0};
    add_named_constants(kernel, kernel->function, &seen);
    for (size_t i = 0; i < kernel->needs.items.count; i++)
        if (kernel->needs.items.items[i]->name) add_named_constants(kernel, kernel->needs.items.items[i], &seen);
    string_set_free(&seen);
    kernel->named_constants = kernel->constants.count;

    const Spans *spans = &kernel->needs.spans;
    FOR_EACH (span, spans) {
        for (const Token *token = span->begin; token < span->end; token++) {
            double value = 0;
            if (token->kind == TOKEN_NUMBER && expression_value(token_string(token).text, NULL, &value))
                add_constant(kernel, value);
        }
    }
}

UserKernel kernel_inspect(Program *program, const Item *function, Op op, Type type) {
    const char *args = program->file->args, *variable = args ? strchr(args, '@') : NULL;
    const String also = stringf("%.*s", variable ? (int)strcspn(variable + 1, ", ") : 0, variable ? variable + 1 : "");
    UserKernel kernel = {program,
                         program->context,
                         program->file,
                         function,
                         dependencies_of(&program->outline, function, also.text),
                         .op = op,
                         .type = type,
                         .toolchain = program->toolchain};
    kernel.traits = traits_of(&program->outline, &kernel.needs);
    find_slots(&kernel);

    const Traits traits = kernel.traits;
    kernel.on_gpu = is_cuda(program->toolchain) && (function->is_global || traits.launches || traits.cublas);
    kernel.host_pointers = !function->is_global && (!kernel.on_gpu || program->file->host_pointers || traits.uploads);
    return kernel;
}

void kernel_find_constants(UserKernel *kernel) {
    if (kernel->function->is_global) kernel->site = site_find(&kernel->program->outline, kernel->function);
    find_template(kernel);
    find_constants(kernel);
    if (!kernel->type && kernel->any_type) kernel->type = TYPE_F32;
}
