#include "bench/user/compile/module_text.h"

#include "bench/user/compile/rewrite.h"
#include "bench/user/compile/simulator_runtime.h"
#include "core/embedded.h"
#include "core/type_facts.h"

// In the order of bench/user/meson.build.
enum { GLUE_TYPES, GLUE_MODULE, GLUE_CUDA, GLUE_C };
extern const Embedded glue_files[];

static void write_cuda_arguments(FILE *out, const ModuleText *parts) {
    const Item *function = parts->function;
    fprintf(out, ", ::%s%.*s%s", function->namespaces, (int)function->name->length, function->name->text,
            parts->template_arguments.text);
    for (size_t i = 0; i < parts->variable_count; i++) fprintf(out, ", ::%s", parts->variables[i].text);
    fputs("); }\n", out);
}

static void join_cuda(FILE *out, const ModuleText *parts) {
    fputs("void gemmlab_describe(GemmlabSignature *gemmlab_out) { gemmlab::describe(gemmlab_out", out);
    write_cuda_arguments(out, parts);
    fprintf(out, "void gemmlab_call(GemmlabCall *gemmlab_in) { gemmlab::%s(gemmlab_in",
            parts->function->is_global ? "launch" : "invoke");
    write_cuda_arguments(out, parts);
}

// A literal 0 converts to any number and any pointer, so the relay can be called without knowing its types.
static void join_c(FILE *out, const Item *function) {
    Spans parameters = span_split(function->parameters);
    fputs("static void gemmlab_relay(GemmlabSlot *gemmlab_out, const GemmlabCall *gemmlab_in,", out);
    for (const Token *token = function->parameters.begin; token < function->parameters.end; token++)
        fprintf(out, " %.*s", (int)token->length, token->text);
    fputs(") {\n", out);
    for (size_t i = 0; i < parameters.count; i++) {
        const Token *name = parameter_name(parameters.items[i]);
        fprintf(out, "if (gemmlab_out) gemmlab_out[%zu] = GEMMLAB_SLOT(%.*s);\n", i, name ? (int)name->length : 1,
                name ? name->text : "0");
    }
    fprintf(out, "if (gemmlab_in) %.*s(", (int)function->name->length, function->name->text);
    for (size_t i = 0; i < parameters.count; i++) {
        const Token *name = parameter_name(parameters.items[i]);
        fprintf(out, "%sGEMMLAB_VALUE(%.*s, %zu)", i ? ", " : "", name ? (int)name->length : 1, name ? name->text : "0",
                i);
    }
    fputs(");\n}\nstatic void gemmlab_enter(GemmlabSlot *gemmlab_out, const GemmlabCall *gemmlab_in) {\n"
          "gemmlab_relay(gemmlab_out, gemmlab_in",
          out);
    for (size_t i = 0; i < parameters.count; i++) fputs(", 0", out);
    fputs(");\n}\n", out);
    free(parameters.items);
}

Lines module_texts(const ModuleText *parts) {
    Lines texts = rewrite_for_module(parts->outline, parts->needs, parts->defines);
    TextBuffer buffer;
    FILE *out = text_open(&buffer);
    if (parts->needs)
        fprintf(out, "#line 1 \"" GLUE_NAME "\"\n%s%s%s", glue_files[GLUE_TYPES].bytes, glue_files[GLUE_MODULE].bytes,
                glue_files[is_cuda(parts->toolchain) ? GLUE_CUDA : GLUE_C].bytes);
    // A template has had no reason to include the header of the type that it is tried in.
    for (Type type = TYPE_F32; type < TYPE_COUNT; type++) {
        const TypeFacts *facts = type_facts(type);
        if (*facts->cuda_header && expression_mentions(parts->template_arguments.text, facts->cuda_type))
            fprintf(out, "#include <%s>\n", facts->cuda_header);
    }
    const Source *source = parts->outline->source;
    if (parts->toolchain->is_simulated && source_contains(source, "cublas") && !source_contains(source, "cublas.h"))
        fputs(simulator_cublas_header(), out);
    fputs(texts.items[0], out);
    if (parts->function) fputs("\n#line 1 \"" GLUE_NAME "\"\n", out);
    if (parts->function && is_cuda(parts->toolchain)) join_cuda(out, parts);
    if (parts->function && !is_cuda(parts->toolchain)) join_c(out, parts->function);
    free(texts.items[0]);
    texts.items[0] = text_close(&buffer);
    return texts;
}
