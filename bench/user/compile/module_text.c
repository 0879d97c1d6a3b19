#include "bench/user/compile/module_text.h"

#include "bench/user/compile/rewrite.h"
#include "bench/user/compile/simulator_runtime.h"
#include "core/embedded.h"
#include "core/type_facts.h"

// In the order of bench/user/meson.build.
enum { GLUE_TYPES, GLUE_MODULE, GLUE_COMMON, GLUE_C, GLUE_CPP, GLUE_CUDA, GLUE_NUMBA };
extern const Embedded glue_files[];

#define ENTER "static void gemmlab_enter(GemmlabSignature *gemmlab_out, GemmlabCall *gemmlab_in) {\n"

static void write_glue(FILE *out, Dialect dialect) {
    fputs("#line 1 \"" GLUE_NAME "\"\n", out);
    for (int file = GLUE_TYPES; file <= GLUE_COMMON; file++) fputs(glue_files[file].bytes, out);
    fputs(glue_files[dialect == DIALECT_C ? GLUE_C : GLUE_CPP].bytes, out);
    if (dialect == DIALECT_CUDA) fputs(glue_files[GLUE_CUDA].bytes, out);
}

// The arguments that make a slot in C++: its place, and the struct that has it.
static String cpp_place(const Slot *slot) {
    if (slot->kind == SLOT_DEVICE || slot->kind == SLOT_GLOBAL) return stringf("::%s", slot_name(slot).text);
    const String index = slot->kind == SLOT_RESULT ? (String){"GEMMLAB_SLOTS"} : stringf("%zu", slot->parameter);
    const String whole = stringf("gemmlab::%s<%s>(gemmlab_frame)", slot->member ? "struct_at" : "at", index.text);
    return slot->member ? stringf("%s.%s, &%s", whole.text, token_string(slot->member).text, whole.text) : whole;
}

static void join_cpp(FILE *out, const ModuleText *parts) {
    const Item *function = parts->function;
    const char *caller = function->is_global ? "Launch" : is_cuda(parts->toolchain) ? "InvokeAndWait" : "Invoke";
    fprintf(out, ENTER "static auto gemmlab_frame = gemmlab::frame_of(::%s%s%s);\n", function->namespaces,
            token_string(function->name).text, parts->template_arguments.text);
    fprintf(out, "gemmlab::enter<gemmlab::%s>(gemmlab_out, gemmlab_in, gemmlab_frame", caller);
    FOR_EACH (slot, parts->slots)
        fprintf(out, ",\n[] { return gemmlab::%s(%s); }",
                slot->kind == SLOT_DEVICE ? "OnDevice"
                : slot->is_number         ? "Returned"
                                          : "OnHost",
                cpp_place(slot).text);
    fputs(");\n}\n", out);
}

// The expression that names a slot in C.
static String c_place(const Slot *slot) {
    const String member = slot->member ? token_string(slot->member) : (String){""};
    if (slot->is_number) return (String){"gemmlab_returned"};
    if (slot->kind == SLOT_RESULT)
        return slot->member ? stringf("GEMMLAB_AS_POINTER(gemmlab_result)->%s", member.text)
                            : (String){"gemmlab_result"};
    return slot->member ? stringf("gemmlab_%zu.%s", slot->parameter, member.text) : slot_name(slot);
}

static bool is_plain_parameter(const Slot *slot) { return slot->kind == SLOT_PARAMETER && !slot->member; }

static void write_span(FILE *out, Span span) {
    for (const Token *token = span.begin; token < span.end; token++)
        fprintf(out, " %.*s", (int)token->length, token->text);
}

static void write_c_call(FILE *out, const ModuleText *parts) {
    fprintf(out, "%s(", token_string(parts->function->name).text);
    FOR_EACH (slot, parts->slots) {
        if (slot->kind != SLOT_PARAMETER) continue;
        fprintf(out, slot->member ? "%sGEMMLAB_STRUCT_VALUE(%s, gemmlab_%zu)" : "%sGEMMLAB_VALUE(%s, %zu)",
                slot->parameter ? ", " : "", slot_name(slot).text, slot->parameter);
    }
    fputs(")", out);
}

static void write_relay(FILE *out, const ModuleText *parts) {
    const Slots *slots = parts->slots;
    const Slot *last = slots->count ? &slots->items[slots->count - 1] : NULL;
    const bool returns = last && last->kind == SLOT_RESULT;
    FOR_EACH (slot, slots)
        if (slot->kind == SLOT_PARAMETER && slot->member)
            fprintf(out, "GEMMLAB_STRUCT(%s, gemmlab_%zu);\n", slot_name(slot).text, slot->parameter);
    if (returns) fputs("static __typeof__(", out), write_c_call(out, parts), fputs(") gemmlab_result;\n", out);
    if (returns && last->is_number) fputs("GEMMLAB_RETURNED(gemmlab_result, gemmlab_returned);\n", out);
    fputs("if (gemmlab_out) {\n", out);
    FOR_EACH (slot, slots)
        fprintf(out, "*gemmlab_slot(gemmlab_out, %td) = %s(%s);\n", slot - slots->items,
                is_plain_parameter(slot) ? "GEMMLAB_SLOT" : "GEMMLAB_OBJECT_SLOT", c_place(slot).text);
    fputs("return;\n}\n", out);
    FOR_EACH (slot, slots)
        if (!is_plain_parameter(slot) && slot->kind != SLOT_RESULT)
            fprintf(out, "GEMMLAB_GIVE(%s, %td);\n", c_place(slot).text, slot - slots->items);
    fputs(!returns ? "" : last->is_number ? "*gemmlab_returned = " : "gemmlab_result = ", out);
    write_c_call(out, parts);
    fputs(";\n", out);
    FOR_EACH (slot, slots)
        if (!is_plain_parameter(slot))
            fprintf(out, "GEMMLAB_TAKE(%s, %td);\n", c_place(slot).text, slot - slots->items);
}

// The relay's own arguments are never used. An array gets 0, and any other a static variable of its type.
static void join_c(FILE *out, const ModuleText *parts) {
    Spans parameters = parameters_split(parts->function->parameters);
    if (parameters.count == 1 && !parameter_name(parameters.items[0])) parameters.count = 0;
    fputs("static void gemmlab_relay(GemmlabSignature *gemmlab_out, const GemmlabCall *gemmlab_in", out);
    FOR_EACH (parameter, &parameters) fputs(",", out), write_span(out, *parameter);
    fputs(") {\n", out);
    write_relay(out, parts);
    fputs("}\n" ENTER, out);
    String arguments = {""};
    FOR_EACH (parameter, &parameters) {
        const bool is_zero = span_find(*parameter, "* [ ( register") || !parameter_name(*parameter);
        if (!is_zero) fputs("static", out), write_span(out, *parameter), fputs(";\n", out);
        arguments = stringf("%s, %s", arguments.text, is_zero ? "0" : token_string(parameter_name(*parameter)).text);
    }
    fprintf(out, "gemmlab_relay(gemmlab_out, gemmlab_in%s);\n}\n", arguments.text);
    free(parameters.items);
}

Lines module_texts(const ModuleText *parts) {
    Lines texts = rewrite_for_module(parts->outline, parts->needs, parts->defines);
    TextBuffer buffer;
    FILE *out = text_open(&buffer);
    if (parts->needs) write_glue(out, parts->toolchain->dialect);
    if (parts->needs && parts->outline->source->items[0].script) fputs(glue_files[GLUE_NUMBA].bytes, out);
    // A template may be instantiated for a type, such as __half, whose header its file does not include.
    for (Type type = TYPE_F32; type < TYPE_COUNT; type++) {
        const TypeFacts *facts = type_facts(type);
        if (is_cuda(parts->toolchain) && *facts->cuda_header &&
            expression_mentions(parts->template_arguments.text, facts->cuda_type))
            fprintf(out, "#include <%s>\n", facts->cuda_header);
    }
    const Source *source = parts->outline->source;
    if (parts->toolchain->is_simulated && source_contains(source, "cublas") && !source_contains(source, "cublas.h"))
        fputs(simulator_cublas_header(), out);
    fputs(texts.items[0], out);
    if (parts->function) fputs("\n#line 1 \"" GLUE_NAME "\"\n", out);
    if (parts->function) (parts->toolchain->dialect == DIALECT_C ? join_c : join_cpp)(out, parts);
    if (parts->needs && !parts->function) fputs("\n" ENTER "}\n", out);
    free(texts.items[0]);
    texts.items[0] = text_close(&buffer);
    return texts;
}
