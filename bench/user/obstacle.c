#include "bench/user/obstacle.h"

#include <string.h>

#include "core/type_facts.h"

#define NUMBER_TYPES INTEGER_TYPES " " REAL_TYPES

static void write_tokens(FILE *out, Span span) {
    for (const Token *token = span.begin; token < span.end; token++) {
        const bool spaced = token > span.begin && token[-1].text + token[-1].length != token->text;
        fprintf(out, "%s%.*s", spaced ? " " : "", (int)token->length, token->text);
    }
}

static bool is_array(Span parameter) { return span_find(parameter, "* [ vector"); }

// A variable that can be passed as the parameter. What a pointer points to becomes an array of one.
static void write_local(FILE *out, Span parameter, const char *name, bool is_c, Language language) {
    const Token *end = parameter_name(parameter) ? parameter_name(parameter) : parameter.end;
    while (end > parameter.begin + 1 && token_is(end - 1, "& const restrict __restrict __restrict__")) end--;
    const bool pointer = token_is(end - 1, "*") || span_find(parameter, "[");
    fputs("        ", out);
    write_tokens(out, (Span){parameter.begin + token_is(parameter.begin, "const"), end - token_is(end - 1, "*")});
    fprintf(out, " %s%s = {%s}; // %s\n", name, pointer ? "[1]" : "", is_c ? "0" : "",
            tr(language, TR("give it its value")));
}

// The wrapper keeps the parameters that we can supply. If the operands are not among them, it takes the usual ones.
static void write_parameters(FILE *out, const UserKernel *kernel, const Spans *parameters, Set in_the_way) {
    const Operation *entry = operation(kernel->op);
    const char *type = type_facts(kernel->type ? kernel->type : TYPE_F32)->cuda_type, *comma = "";
    for (size_t i = 0; i < kernel->parameters; i++) {
        if (in_the_way & SET(i)) continue;
        fputs(comma, out);
        write_tokens(out, parameters->items[i]);
        comma = ", ";
    }
    if (*comma) return;
    fprintf(out, entry->first_is_scalar ? "%s %s_in, " : "const %s *%s_in, ", type,
            operand_role(kernel->op, OPERAND_FIRST));
    if (operation_has(kernel->op, OPERAND_SECOND))
        fprintf(out, "const %s *%s_in, ", type, operand_role(kernel->op, OPERAND_SECOND));
    fprintf(out, "%s *%s_out, %sint n%s", type, operand_role(kernel->op, OPERAND_OUT), entry->has_m ? "int m, " : "",
            entry->has_k || entry->usual_filter ? ", int k" : "");
}

static char *wrapper_text(const UserKernel *kernel, Set in_the_way, Language language) {
    Spans parameters = parameters_split(kernel->function->parameters);
    size_t arrays = OPERAND_COUNT - operation_array_count(kernel->op);
    for (size_t i = 0; i < kernel->parameters; i++)
        arrays += !(in_the_way & SET(i)) && (is_array(parameters.items[i]) || kernel->places.items[i].member);
    if (arrays < OPERAND_COUNT) in_the_way = ~(Set)0;
    TextBuffer buffer;
    FILE *out = text_open(&buffer);
    fprintf(out, "    void call_%s(", kernel_name(kernel).text);
    write_parameters(out, kernel, &parameters, in_the_way);
    fputs(") {\n", out);
    String arguments = {""};
    for (size_t i = 0; i < kernel->parameters; i++) {
        const String name = kernel->places.items[i].name ? kernel->names[i] : stringf("argument%zu", i + 1);
        const bool is_size = role_is_size(name.text) && arrays < OPERAND_COUNT;
        if ((in_the_way & SET(i)) && !is_size)
            write_local(out, parameters.items[i], name.text, kernel->toolchain->dialect == DIALECT_C, language);
        string_join(&arguments, ", ", name.text);
    }
    if (kernel->function->is_global)
        fprintf(out, "        dim3 grid(1, 1), block(16, 16); // %s\n", tr(language, TR("give it its value")));
    fprintf(out, "        %s%s%s(%s);\n    }", kernel->function->namespaces, kernel_name(kernel).text,
            kernel->function->is_global ? "<<<grid, block>>>" : "", arguments.text);
    free(parameters.items);
    return text_close(&buffer);
}

bool obstacle_refuse(const UserKernel *kernel, Set slots, Error *error) {
    String names = {""};
    for (size_t i = 0; i < kernel->slots; i++)
        if (slots & SET(i)) string_join(&names, ", ", stringf("`%s`", kernel->names[i].text).text);
    char *wrapper = wrapper_text(kernel, slots, error->language);
    error_set(
        error, EXIT_USAGE,
        "it is not known what to pass to `%s` as %s: add a wrapper like this one, and give --entry call_%s\n\n%s\n",
        kernel_name(kernel).text, names.text, kernel_name(kernel).text, wrapper);
    free(wrapper);
    return false;
}

bool obstacle_refuse_unknown(const UserKernel *kernel, Error *error) {
    Spans parameters = parameters_split(kernel->function->parameters);
    Set unusual = 0, all = 0;
    for (size_t i = 0; i < kernel->parameters; i++) {
        all |= SET(i);
        if (!span_find(parameters.items[i], NUMBER_TYPES) || span_find(parameters.items[i], "< (")) unusual |= SET(i);
    }
    free(parameters.items);
    return obstacle_refuse(kernel, unusual ? unusual : all, error);
}

bool obstacle_refuse_template(const UserKernel *kernel, Error *error) {
    String options = {""};
    for (size_t i = 0; i < kernel->template_values.count && i < GEMMLAB_SLOTS; i++)
        if (kernel->invented_values & SET(i))
            string_join(&options, " ", stringf("--define %s=...", kernel->template_values.items[i].name.text).text);
    return fail(error, EXIT_USAGE, "the file gives the template `%s` no values, and none that was tried works: give %s",
                kernel_name(kernel).text, options.text);
}
