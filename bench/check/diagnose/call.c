// How the function was called.
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "bench/check/diagnose/diagnosis.h"
#include "core/command_line.h"

void tell(const Telling *telling, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprintf(tr(telling->language, format), arguments);
    va_end(arguments);
    putchar('\n');
}

ShortText sides_text(const unsigned sides[AXES]) {
    return size_text((Size){{sides[0], sides[1], sides[2]}, sides[2] == 1 ? 2 : 3});
}

static void put_option(FILE *out, const char *name, const char *value) {
    char *word = shell_word(value);
    fprintf(out, "%s--%s %s", ftell(out) ? " " : "", name, word);
    free(word);
}

static String sides_formula(const String sides[AXES], const char *separator, int fewest) {
    int count = AXES;
    while (count > fewest && strcmp(sides[count - 1].text, "1") == 0) count--;
    String joined = {""};
    for (int axis = 0; axis < count; axis++)
        append_text(joined.text, sizeof joined.text, "%s%s", axis ? separator : "", sides[axis].text);
    return joined;
}

static void put_launch(FILE *out, const Call *call, const char *blocks) {
    put_option(out, "block", blocks ? blocks : block_text(call_block(call)).text);
    put_option(out, "grid", sides_formula(call->launch.grid, ",", 1).text);
    if (strcmp(call->launch.shared.text, "0") != 0) put_option(out, "shared", call->launch.shared.text);
}

char *tell_launch_options(const Call *call) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = text_stream(&text, &size);
    put_launch(out, call, NULL);
    fclose(out);
    return text;
}

// The case that stands for them all.
static const Case *leading_case(const Telling *telling) {
    const Cases *cases = &telling->verdict->cases;
    if (telling->verdict->exhibit) return telling->verdict->exhibit;
    for (const Case *one = cases->items; one < cases->items + cases->count; one++)
        if (settled_uses_own(&telling->choice->subject, &telling->choice->settled, one->shape, one->block)) return one;
    return cases->items;
}

static bool judges_own(const Telling *telling) {
    const Case *one = leading_case(telling);
    return settled_uses_own(&telling->choice->subject, &telling->choice->settled, one->shape, one->block);
}

// Options would override the file's own launch, and --block cannot follow the size. Those that were given still hold.
static void put_launch_judged(FILE *out, const Telling *telling, const Call *call) {
    const KernelFile *file = telling->choice->subject.program->file;
    if (!judges_own(telling) && call_block(call).x) {
        put_launch(out, call, telling->pinned->typed[AXIS_BLOCK]);
        return;
    }
    if (file->grid) put_option(out, "grid", file->grid);
    if (file->shared) put_option(out, "shared", file->shared);
}

char *tell_options(const Telling *telling) {
    const Subject *subject = &telling->choice->subject;
    const Defines *defines = &subject->program->defines;
    const Call call = case_call(telling->choice, leading_case(telling));
    char *text = NULL, *roles = roles_text(subject, &call);
    size_t size = 0;
    FILE *out = text_stream(&text, &size);
    put_option(out, "op", word_name(&op_words, subject->op));
    put_option(out, "type", word_name(&type_words, subject->type));
    if (telling->pinned->sizes.count) put_option(out, "size", telling->pinned->typed[AXIS_SIZE]);
    put_option(out, "entry", subject_name(subject).text);
    put_option(out, "args", roles);
    for (const Define *define = defines->items; define < defines->items + defines->count; define++)
        put_option(out, "define", string_format("%s=%s", define->name.text, define->value.text).text);
    if (subject->host_pointers && subject->program->cuda && subject->on_gpu) fputs(" --host-pointers", out);
    if (subject->function->is_kernel) put_launch_judged(out, telling, &call);
    fclose(out);
    free(roles);
    return text;
}

static void tell_entry(const Telling *telling) {
    const Subject *subject = &telling->choice->subject;
    const Place place = source_place(subject->program->text, subject->function->name->text);
    const char *kind = subject->function->is_kernel ? TR("the kernel")
                       : !subject->on_gpu           ? TR("the CPU function")
                       : subject->host_pointers     ? TR("with host pointers, the function")
                                                    : TR("with device pointers, the host function");
    tell(telling, "Entry point: %s `%s` (line %zu), as %s in %s.", tr(telling->language, kind),
         subject_name(subject).text, place.line, operation(subject->op)->formula,
         word_name(&type_words, subject->type));
    for (size_t i = 0; i < subject->template_values.count; i++)
        tell(telling, "Its template's %s is %s; --define changes that.", subject->template_values.items[i].name.text,
             subject->template_values.items[i].value.text);
    if (*telling->choice->others.text)
        tell(telling, "The verdict is on that one alone. The file also has %s: choose with --entry.",
             telling->choice->others.text);
    if (subject->traits.openacc && subject->on_gpu)
        tell(telling, "Its OpenACC loops were offloaded, and ran on the GPU.");
    if (subject->traits.openacc && !subject->on_gpu)
        tell(telling,
             "Its OpenACC loops ran on the host, so its data clauses were not tested: offloading needs a GPU, and "
             "what `gemmlab info` lists for OpenACC.");
}

static void tell_arguments(const Telling *telling) {
    const Subject *subject = &telling->choice->subject;
    const Call *call = &telling->choice->settled.call;
    char list[MESSAGE_SIZE] = "", sizes[64] = "";
    Operand first = OPERAND_COUNT;
    for (size_t i = 0; i < subject->slots; i++) {
        const char *role = call->roles[i].text;
        const Operand operand = role_operand(subject->op, role);
        if (first == OPERAND_COUNT) first = operand;
        if (operand == OPERAND_COUNT && strlen(role) == 1 && strchr("mnk", *role))
            append_text(sizes, sizeof sizes, "%s%s", *sizes ? "," : "", role);
        append_text(list, sizeof list, "%s%s = %s", i ? ", " : "", subject->names[i].text,
                    operand < OPERAND_COUNT ? operation(subject->op)->operands[operand] : role);
    }
    tell(telling, "Arguments: %s.", list);
    if (roles_mention(call, "alpha beta lda ldb ldc"))
        tell(telling, "Only alpha = 1, beta = 0 and rows without padding were tried.");
    if (first == OPERAND_OUT) tell(telling, "The output comes first.");
    if (call->fixed.n)
        tell(telling, "It is compiled for %s, and no other size.", shape_text(call->fixed).text);
    else if (strlen(sizes) > 1 && operation(subject->op)->has_k)
        tell(telling, "The sizes are %s, where A is m×k and B is k×n.", sizes);
    else if (strlen(sizes) > 1 && operation(subject->op)->has_m)
        tell(telling, "The sizes are %s, where A is m×n.", sizes);
    else if (*sizes && operation(subject->op)->has_m)
        tell(telling, "It takes one size, so it is square by design.");
}

static void tell_launch(const Telling *telling) {
    const Subject *subject = &telling->choice->subject;
    const Settled *settled = &telling->choice->settled;
    const Call call = case_call(telling->choice, leading_case(telling));
    const String grid = sides_formula(call.launch.grid, ", ", 1), block = sides_formula(call.launch.block, "x", 2);
    if (judges_own(telling)) {
        tell(telling, "Launch: the file's own, on line %zu: blocks of %s, in a grid of %s.",
             site_place(&subject->site).line, block.text, grid.text);
        tell(telling, "Only its shape was tested: not the pointers that it passes, nor the copies around it.");
        if (settled->own.scope != OWN_ANY_SIZE && !settled->call.fixed.n && settled->guess_passes &&
            !telling->pinned->sizes.count)
            tell(telling, "At sizes that it is not written for, a grid that covers the output took its place.");
        return;
    }
    tell(telling, "Launch: blocks of %s, in a grid of %s.", block.text, grid.text);
    if (telling->verdict->launch_untested)
        tell(telling,
             "The file's own launch, on line %zu, could not be worked out: give --block and --grid to test it.",
             site_place(&subject->site).line);
    if (subject->traits.block_y && operation(subject->op)->has_k && settled->sizes_settled &&
        !subject->program->file->grid && call_mentions(&call, &subject->program->defines, "m")) {
        if (formula_mentions(call.launch.grid[0].text, "m"))
            tell(telling, "x runs over rows. Threads that are neighbours then read far apart, which is slow.");
        else
            tell(telling, "x runs over columns.");
    }
}

static void tell_cases(const Telling *telling) {
    const Cases *cases = &telling->verdict->cases;
    const Case *smallest = NULL, *largest = NULL;
    size_t count = 0, failed = 0;
    String also = {""}, refused = {""};
    for (const Case *one = cases->items; one < cases->items + cases->count; one++) {
        if (!one->tried) continue;
        String *list = one->faults && !case_needs_zeros(one) ? &refused : &also;
        if (one->neighbour) {
            string_join(list, ", ", block_text(one->block).text);
            continue;
        }
        if (!smallest) smallest = one;
        largest = one;
        count++;
        failed += one->faults != 0;
    }
    if (count == 1) tell(telling, "Tried: size %s.", shape_text(smallest->shape).text);
    if (count > 1)
        tell(telling, "Tried: %zu cases, from size %s to %s. Failed: %zu.", count, shape_text(smallest->shape).text,
             shape_text(largest->shape).text, failed);
    const ShortText block = block_text(call_block(&telling->choice->settled.call));
    if (*also.text) tell(telling, "Other blocks that do as well: %s.", also.text);
    if (*refused.text && !*also.text && telling->verdict->kind != VERDICT_WRONG)
        tell(telling, "It is right with %s blocks only, as a constant in it demands; these fail: %s.", block.text,
             refused.text);
    else if (*refused.text)
        tell(telling, "Blocks that fail: %s.", refused.text);
}

void tell_call(const Telling *telling) {
    tell_entry(telling);
    tell_arguments(telling);
    if (telling->choice->subject.function->is_kernel) tell_launch(telling);
    char *options = tell_options(telling);
    tell(telling, "As options: %s", options);
    free(options);
    tell_cases(telling);
}
