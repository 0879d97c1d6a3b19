// How the function was called.
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "bench/check/diagnose/diagnosis.h"
#include "core/command_line.h"

void print_line(const Diagnosis *diagnosis, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprintf(tr(diagnosis->language, format), arguments);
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

static String sides_expression(const String sides[AXES], const char *separator, int fewest) {
    int count = AXES;
    while (count > fewest && strcmp(sides[count - 1].text, "1") == 0) count--;
    String joined = {""};
    for (int axis = 0; axis < count; axis++)
        append_text(joined.text, sizeof joined.text, "%s%s", axis ? separator : "", sides[axis].text);
    return joined;
}

static void put_launch(FILE *out, const Call *call, const char *blocks) {
    put_option(out, "block", blocks ? blocks : block_text(call_block(call)).text);
    put_option(out, "grid", sides_expression(call->launch.grid, ",", 1).text);
    if (strcmp(call->launch.shared.text, "0") != 0) put_option(out, "shared", call->launch.shared.text);
}

char *launch_options(const Call *call) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = text_stream(&text, &size);
    put_launch(out, call, NULL);
    fclose(out);
    return text;
}

// The case whose launch is printed.
static const Case *leading_case(const Diagnosis *diagnosis) {
    const Cases *cases = &diagnosis->verdict->cases;
    if (diagnosis->verdict->counterexample) return diagnosis->verdict->counterexample;
    for (const Case *one = cases->items; one < cases->items + cases->count; one++)
        if (inferred_uses_own(&diagnosis->entry->kernel, &diagnosis->entry->inferred, one->shape, one->block))
            return one;
    return cases->items;
}

static bool judges_own(const Diagnosis *diagnosis) {
    const Case *one = leading_case(diagnosis);
    return inferred_uses_own(&diagnosis->entry->kernel, &diagnosis->entry->inferred, one->shape, one->block);
}

// Options would override the file's own launch, and --block cannot follow the size. Those that were given still hold.
static void put_launch_judged(FILE *out, const Diagnosis *diagnosis, const Call *call) {
    const KernelFile *file = diagnosis->entry->kernel.file;
    if (!judges_own(diagnosis) && call_block(call).x) {
        put_launch(out, call, diagnosis->pinned->typed[AXIS_BLOCK]);
        return;
    }
    if (file->grid) put_option(out, "grid", file->grid);
    if (file->shared) put_option(out, "shared", file->shared);
}

char *call_options(const Diagnosis *diagnosis) {
    const UserKernel *kernel = &diagnosis->entry->kernel;
    const Defines *defines = &kernel->program->defines;
    const Call call = case_call(diagnosis->entry, leading_case(diagnosis));
    char *text = NULL, *roles = roles_text(kernel, &call);
    size_t size = 0;
    FILE *out = text_stream(&text, &size);
    put_option(out, "op", word_name(&op_words, kernel->op));
    put_option(out, "type", word_name(&type_words, kernel->type));
    if (diagnosis->pinned->sizes.count) put_option(out, "size", diagnosis->pinned->typed[AXIS_SIZE]);
    put_option(out, "entry", user_kernel_name(kernel).text);
    put_option(out, "args", roles);
    for (const Define *define = defines->items; define < defines->items + defines->count; define++)
        put_option(out, "define", string_format("%s=%s", define->name.text, define->value.text).text);
    if (kernel->host_pointers && kernel->program->cuda && kernel->on_gpu) fputs(" --host-pointers", out);
    if (kernel->function->is_global) put_launch_judged(out, diagnosis, &call);
    fclose(out);
    free(roles);
    return text;
}

static void print_entry(const Diagnosis *diagnosis) {
    const UserKernel *kernel = &diagnosis->entry->kernel;
    const char *kind = kernel->function->is_global ? TR("the kernel")
                       : !kernel->on_gpu           ? TR("the CPU function")
                       : kernel->host_pointers     ? TR("with host pointers, the function")
                                                   : TR("with device pointers, the host function");
    print_line(diagnosis, "Entry point: %s `%s` (line %zu), as %s in %s.", tr(diagnosis->language, kind),
               user_kernel_name(kernel).text, (size_t)kernel->function->name->line, operation(kernel->op)->formula,
               word_name(&type_words, kernel->type));
    for (size_t i = 0; i < kernel->template_values.count; i++)
        print_line(diagnosis, "Its template's %s is %s; --define changes that.",
                   kernel->template_values.items[i].name.text, kernel->template_values.items[i].value.text);
    if (*diagnosis->entry->others.text)
        print_line(diagnosis, "The verdict is on that one alone. The file also has %s: choose with --entry.",
                   diagnosis->entry->others.text);
    if (kernel->traits.openacc && kernel->on_gpu)
        print_line(diagnosis, "Its OpenACC loops were offloaded, and ran on the GPU.");
    if (kernel->traits.openacc && !kernel->on_gpu)
        print_line(
            diagnosis,
            "Its OpenACC loops ran on the host, so its data clauses were not tested: offloading needs a GPU, and "
            "what `gemmlab info` lists for OpenACC.");
}

static void print_arguments(const Diagnosis *diagnosis) {
    const UserKernel *kernel = &diagnosis->entry->kernel;
    const Call *call = &diagnosis->entry->inferred.call;
    char list[MESSAGE_SIZE] = "", sizes[64] = "";
    Operand first = OPERAND_COUNT;
    for (size_t i = 0; i < kernel->slots; i++) {
        const char *role = call->roles[i].text;
        const Operand operand = role_operand(kernel->op, role);
        if (first == OPERAND_COUNT) first = operand;
        if (operand == OPERAND_COUNT && strlen(role) == 1 && strchr("mnk", *role))
            append_text(sizes, sizeof sizes, "%s%s", *sizes ? "," : "", role);
        append_text(list, sizeof list, "%s%s = %s", i ? ", " : "", kernel->names[i].text,
                    operand < OPERAND_COUNT ? operation(kernel->op)->operands[operand] : role);
    }
    print_line(diagnosis, "Arguments: %s.", list);
    if (roles_mention(call, "alpha beta lda ldb ldc"))
        print_line(diagnosis, "Only alpha = 1, beta = 0 and rows without padding were tried.");
    if (first == OPERAND_OUT) print_line(diagnosis, "The output comes first.");
    if (call->fixed.n)
        print_line(diagnosis, "It is compiled for %s, and no other size.", shape_text(call->fixed).text);
    else if (strlen(sizes) > 1 && operation(kernel->op)->has_k)
        print_line(diagnosis, "The sizes are %s, where A is m×k and B is k×n.", sizes);
    else if (strlen(sizes) > 1 && operation(kernel->op)->has_m)
        print_line(diagnosis, "The sizes are %s, where A is m×n.", sizes);
    else if (*sizes && operation(kernel->op)->has_m)
        print_line(diagnosis, "It takes one size, so it is square by design.");
}

static void print_launch(const Diagnosis *diagnosis) {
    const UserKernel *kernel = &diagnosis->entry->kernel;
    const InferredCall *inferred = &diagnosis->entry->inferred;
    const Call call = case_call(diagnosis->entry, leading_case(diagnosis));
    const String grid = sides_expression(call.launch.grid, ", ", 1),
                 block = sides_expression(call.launch.block, "x", 2);
    if (judges_own(diagnosis)) {
        print_line(diagnosis, "Launch: the file's own, on line %zu: blocks of %s, in a grid of %s.",
                   (size_t)kernel->site.line, block.text, grid.text);
        print_line(diagnosis, "Only its shape was tested: not the pointers that it passes, nor the copies around it.");
        if (inferred->own.scope != OWN_ANY_SIZE && !inferred->call.fixed.n && inferred->guess_passes &&
            !diagnosis->pinned->sizes.count)
            print_line(diagnosis, "At sizes that it is not written for, a grid that covers the output took its place.");
        return;
    }
    print_line(diagnosis, "Launch: blocks of %s, in a grid of %s.", block.text, grid.text);
    if (diagnosis->verdict->launch_untested)
        print_line(diagnosis,
                   "The file's own launch, on line %zu, could not be worked out: give --block and --grid to test it.",
                   (size_t)kernel->site.line);
    if (kernel->traits.block_y && operation(kernel->op)->has_k && inferred->sizes_known && !kernel->file->grid &&
        call_mentions(&call, &kernel->program->defines, "m")) {
        if (expression_mentions(call.launch.grid[0].text, "m"))
            print_line(diagnosis, "x runs over rows. Threads that are neighbours then read far apart, which is slow.");
        else
            print_line(diagnosis, "x runs over columns.");
    }
}

static void print_cases(const Diagnosis *diagnosis) {
    const Cases *cases = &diagnosis->verdict->cases;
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
    if (count == 1) print_line(diagnosis, "Tried: size %s.", shape_text(smallest->shape).text);
    if (count > 1)
        print_line(diagnosis, "Tried: %zu cases, from size %s to %s. Failed: %zu.", count,
                   shape_text(smallest->shape).text, shape_text(largest->shape).text, failed);
    const ShortText block = block_text(call_block(&diagnosis->entry->inferred.call));
    if (*also.text) print_line(diagnosis, "Other blocks that do as well: %s.", also.text);
    if (*refused.text && !*also.text && diagnosis->verdict->kind != VERDICT_WRONG)
        print_line(diagnosis, "It is right with %s blocks only, as a constant in it demands; these fail: %s.",
                   block.text, refused.text);
    else if (*refused.text)
        print_line(diagnosis, "Blocks that fail: %s.", refused.text);
}

void print_call(const Diagnosis *diagnosis) {
    print_entry(diagnosis);
    print_arguments(diagnosis);
    if (diagnosis->entry->kernel.function->is_global) print_launch(diagnosis);
    char *options = call_options(diagnosis);
    print_line(diagnosis, "As options: %s", options);
    free(options);
    print_cases(diagnosis);
}
