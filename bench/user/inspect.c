#include "bench/user/inspect.h"

#include <string.h>

#include "bench/user/host_calls.h"

enum { LARGEST_CONSTANT = 1 << 28, MAX_CONSTANTS = 32 };

// Looking a name up may search the whole file, so only so many are tried as constants.
enum { MAX_NAMES_RESOLVED = 256 };

static String variable_after(const char *at_sign) {
    return stringf("%.*s", (int)strcspn(at_sign + 1, ", "), at_sign + 1);
}

// The variables that --args gives values to, as in `x=@weights`.
static StringSet variables_in(const char *args) {
    StringSet names = {0};
    for (const char *sign = args; sign && (sign = strchr(sign, '@')); sign++)
        string_set_add(&names, variable_after(sign).text);
    return names;
}

// With --args, only the device variables that it names get values. A --define changes one where it is declared.
static void find_slots(UserKernel *kernel) {
    const Program *program = kernel->program;
    StringSet in_args = variables_in(kernel->file->args), named = variables_in(kernel->file->args);
    FOR_EACH (define, &program->defines) string_set_add(&named, define->name.text);
    Slots found = slots_of(&program->outline, kernel->function, &kernel->needs, &named, GEMMLAB_SLOTS);
    if (operation_is_reduction(kernel->op) && returns_number(kernel->function) &&
        !returns_elements(&program->outline, kernel->function))
        APPEND(&found, (Slot){SLOT_RESULT, .is_number = true, .is_optional = true});
    FOR_EACH (slot, &found) {
        const String name = slot_name(slot);
        if (slot->kind == SLOT_DEVICE && !string_set_has(&in_args, name.text) &&
            (kernel->file->args || string_set_has(&named, name.text)))
            continue;
        if (kernel->slots < GEMMLAB_SLOTS) kernel->names[kernel->slots] = name;
        kernel->slots++;
        kernel->parameters += slot->kind == SLOT_PARAMETER;
        APPEND(&kernel->places, *slot);
    }
    free(found.items);
    string_set_free(&in_args);
    string_set_free(&named);
}

// From --define, or the file's own launch, or the default. Otherwise the value is left empty.
static Define template_value(const UserKernel *kernel, Span parameter, size_t index) {
    const Token *name = parameter_name(parameter), *sign = span_find_outer(parameter, "=");
    const Define *given = name ? defines_find(&kernel->program->defines, name) : NULL;
    if (given) return *given;
    Spans arguments = parameters_split(kernel->site.template_arguments);
    const Scope before = {&kernel->program->outline, NULL, kernel->function->whole.begin};
    double value = 0;
    if (!host_calls_template_value(kernel, index, &value) &&
        !(index < arguments.count && resolve_constant(kernel->site.scope, arguments.items[index], &value)) &&
        !(sign < parameter.end && resolve_constant(before, (Span){sign + 1, parameter.end}, &value)))
        value = NAN;
    free(arguments.items);
    return (Define){name ? token_string(name) : (String){""}, isnan(value) ? (String){""} : stringf("%.0f", value)};
}

static void find_template(UserKernel *kernel) {
    Spans parameters = parameters_split(kernel->function->template_parameters);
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

static bool is_factor(const UserKernel *kernel, const Token *name) {
    FOR_EACH (span, &kernel->needs.spans)
        for (const Token *token = span->begin; token < span->end; token++)
            if (token_equal(token, name) && (token_is(token - 1, "* [") || token_is(token + 1, "*"))) return true;
    return false;
}

static void add_named_constants(UserKernel *kernel, const Item *item, StringSet *seen) {
    const Scope scope = {&kernel->program->outline, item, item->body.end};
    for (const Token *token = item->whole.begin; token < item->whole.end && seen->count < MAX_NAMES_RESOLVED; token++) {
        if (token->kind != TOKEN_NAME || token_is(token - 1, ".") || token_in_set(token, seen)) continue;
        string_set_take(seen, token_text(token));
        double value = 0;
        if (!resolve_constant(scope, (Span){token, token + 1}, &value)) continue;
        add_constant(kernel, value);
        for (size_t i = 0; i < kernel->constants.count; i++)
            if ((double)kernel->constants.items[i] == value && is_factor(kernel, token)) kernel->factors |= SET(i);
    }
}

static void find_constants(UserKernel *kernel) {
    kernel->constants.count = kernel->factors = 0;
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

// Those that the sources of --with use, and those that --args gives values to. The caller frees them.
static char *further_names(const Program *program) {
    TextBuffer buffer;
    FILE *out = text_open(&buffer);
    extras_write_names(out, &program->extras);
    for (const char *sign = program->file->args; sign && (sign = strchr(sign, '@')); sign++)
        fprintf(out, " %s", variable_after(sign).text);
    return text_close(&buffer);
}

UserKernel kernel_inspect(Program *program, const Item *function, Op op, Type type) {
    char *also = further_names(program);
    UserKernel kernel = {program,
                         program->context,
                         program->file,
                         function,
                         dependencies_of(&program->outline, function, also),
                         .op = op,
                         .type = type,
                         .toolchain = program->toolchain};
    free(also);
    kernel.traits = traits_of(&program->outline, &kernel.needs);
    // What the further sources do, it may do through them.
    kernel.traits.openmp |= extras_contain(&program->extras, "pragma omp");
    kernel.traits.launches |= extras_contain(&program->extras, "<<<");
    kernel.traits.cublas |= extras_contain(&program->extras, "cublasCreate");
    kernel.traits.uploads |= extras_contain(&program->extras, "cudaMemcpyHostToDevice");
    find_slots(&kernel);

    const Traits traits = kernel.traits;
    kernel.on_gpu = is_cuda(program->toolchain) && (function->is_global || traits.launches || traits.cublas);
    kernel.host_pointers = !function->is_global && (!kernel.on_gpu || program->file->host_pointers || traits.uploads);
    return kernel;
}

// A tile's two sides usually come first. The steps along k, and each thread's share, come after them.
bool kernel_invent_values(UserKernel *kernel, size_t attempt) {
    static const struct {
        int side, step;
    } several[] = {{16, 16}, {32, 4}, {64, 8}, {128, 8}}, few[] = {{16, 16}, {32, 32}, {8, 8}};
    const bool has_steps = __builtin_popcount(kernel->invented_values) > 2;
    if (attempt >= (has_steps ? COUNT(several) : kernel->invented_values ? COUNT(few) : 1)) return false;
    const int side = (has_steps ? several : few)[attempt].side, step = (has_steps ? several : few)[attempt].step;
    size_t place = 0;
    for (size_t i = 0; i < kernel->template_values.count && i < GEMMLAB_SLOTS; i++) {
        Define *value = &kernel->template_values.items[i];
        const Token *name = span_find(kernel->function->template_parameters, value->name.text);
        if (!(kernel->invented_values & SET(i))) continue;
        value->value = stringf("%d", name && token_is(name - 1, "bool") ? 0 : place++ < 2 ? side : step);
    }
    kernel->invention = attempt;
    find_constants(kernel);
    return true;
}

void kernel_find_constants(UserKernel *kernel) {
    if (kernel->function->is_global) kernel->site = site_find(&kernel->program->outline, kernel->function);
    find_template(kernel);
    for (size_t i = 0; i < kernel->template_values.count && i < GEMMLAB_SLOTS; i++)
        if (!*kernel->template_values.items[i].value.text) kernel->invented_values |= SET(i);
    kernel_invent_values(kernel, 0);
    if (!kernel->type && kernel->any_type) kernel->type = TYPE_F32;
}
