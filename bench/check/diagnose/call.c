// How the function was called.
#include <string.h>

#include "bench/check/diagnose/diagnosis.h"
#include "bench/user/host_run.h"
#include "bench/user/infer/seen_launch.h"
#include "bench/user/storage.h"
#include "core/command_line.h"

static void put_option(FILE *out, const char *name, const char *value) {
    char *word = shell_word(value);
    fprintf(out, "%s--%s %s", ftell(out) ? " " : "", name, word);
    free(word);
}

static String sides_expression(const String sides[AXES], const char *separator, int fewest) {
    int count = AXES;
    while (count > fewest && strcmp(sides[count - 1].text, "1") == 0) count--;
    String joined = {""};
    for (int axis = 0; axis < count; axis++) string_join(&joined, separator, sides[axis].text);
    return joined;
}

static void put_launch(FILE *out, const Call *call, const char *blocks) {
    put_option(out, "block", blocks ? blocks : block_text(call_block(call)).text);
    put_option(out, "grid", sides_expression(call->launch.grid, ",", 1).text);
    if (strcmp(call->launch.shared.text, "0") != 0) put_option(out, "shared", call->launch.shared.text);
}

char *launch_options(const Call *call) {
    TextBuffer buffer;
    FILE *out = text_open(&buffer);
    put_launch(out, call, NULL);
    return text_close(&buffer);
}

// The case whose launch is printed.
static const Case *leading_case(const Diagnosis *diag) {
    const Cases *cases = &diag->verdict->cases;
    if (diag->verdict->counterexample) return diag->verdict->counterexample;
    FOR_EACH (one, cases)
        if (inferred_uses_own(&diag->entry->kernel, &diag->entry->inferred, one->shape, one->block)) return one;
    return cases->items;
}

static bool judges_own(const Diagnosis *diag) {
    const Case *one = leading_case(diag);
    return inferred_uses_own(&diag->entry->kernel, &diag->entry->inferred, one->shape, one->block);
}

// Options would override the file's own launch, and --block cannot follow the size. Those that were given still hold.
static void put_launch_judged(FILE *out, const Diagnosis *diag, const Call *call) {
    const KernelFile *file = diag->entry->kernel.file;
    if (!judges_own(diag) && call_block(call).x) {
        put_launch(out, call, diag->pinned->typed[AXIS_BLOCK]);
        return;
    }
    if (file->grid) put_option(out, "grid", file->grid);
    if (file->shared) put_option(out, "shared", file->shared);
}

char *call_options(const Diagnosis *diag) {
    const UserKernel *kernel = &diag->entry->kernel;
    const Defines *defines = &kernel->program->defines;
    const Call call = case_call(diag->entry, leading_case(diag));
    const String roles = roles_text(kernel, &call);
    TextBuffer buffer;
    FILE *out = text_open(&buffer);
    put_option(out, "op", word_name(&op_words, kernel->op));
    put_option(out, "type", word_name(&type_words, kernel->type));
    if (diag->pinned->sizes.count) put_option(out, "size", diag->pinned->typed[AXIS_SIZE]);
    put_option(out, "entry", kernel_name(kernel).text);
    put_option(out, "args", roles.text);
    if (kernel->file->layout) put_option(out, "layout", kernel->file->layout);
    FOR_EACH (extra, &kernel->file->extras) put_option(out, "with", *extra);
    FOR_EACH (define, defines) put_option(out, "define", stringf("%s=%s", define->name.text, define->value.text).text);
    if (kernel->host_pointers && kernel_is_cuda(kernel)) fputs(" --host-pointers", out);
    if (kernel->function->is_global)
        put_launch_judged(out, diag, &call);
    else if (kernel_follows_block(kernel, &call))
        put_option(out, "block",
                   diag->pinned->blocks.count ? diag->pinned->typed[AXIS_BLOCK] : block_text(call_block(&call)).text);
    return text_close(&buffer);
}

static void print_entry(const Diagnosis *diag) {
    const UserKernel *kernel = &diag->entry->kernel;
    const char *kind = kernel->function->is_global ? TR("the kernel")
                       : !kernel->on_gpu           ? TR("the CPU function")
                       : kernel->host_pointers     ? TR("with host pointers, the function")
                                                   : TR("with device pointers, the host function");
    print_line(diag, "Entry point: %s `%s` (line %zu), as %s in %s.", tr(diag->language, kind),
               kernel_name(kernel).text, (size_t)kernel->function->name->line, operation(kernel->op)->formula,
               word_name(&type_words, kernel->type));
    if (kernel->is_recognised)
        print_line(diag, "It is no matrix product, and was recognised as `%s`; --op chooses another operation.",
                   word_name(&op_words, kernel->op));
    FOR_EACH (value, &kernel->template_values)
        print_line(diag, "Its template's %s is %s; --define changes that.", value->name.text, value->value.text);
    if (verdict_uses_library(kernel, diag->verdict))
        print_line(diag, "cuBLAS did the work, and not a kernel of the file's.");
    if (kernel->traits.openacc && kernel->on_gpu)
        print_line(diag, "Its OpenACC loops were offloaded, and ran on the GPU.");
    if (kernel->traits.openacc && !kernel->on_gpu)
        print_line(
            diag, "Its OpenACC loops ran on the host, so its data clauses were not tested: offloading needs a GPU, and "
                  "what `gemmlab info` lists for OpenACC.");
}

// What the list of arguments does not show of one.
static void print_slot(const Diagnosis *diag, size_t index) {
    const UserKernel *kernel = &diag->entry->kernel;
    const Call *call = &diag->entry->inferred.call;
    const GemmlabSlot slot = kernel->signature.slots[index];
    const SlotKind kind = kernel->places.items[index].kind;
    const char *name = kernel->names[index].text, *role = call->roles[index].text;
    const Operand operand = role_operand(kernel->op, role);
    if (role_is_start(kernel->op, role))
        print_line(diag,
                   roles_mention(call, "beta")
                       ? TR("`%s` is a further input, which beta scales, and the output lies apart.")
                       : TR("`%s` is the input that is added to, and the output lies apart."),
                   name);
    if (operand == OPERAND_OUT && call_is_in_place(kernel->op, call))
        print_line(diag, "`%s` starts as %s, and the output takes its place.", name,
                   operation(kernel->op)->operands[OPERAND_SECOND]);
    if (operand < OPERAND_COUNT && slot_has_type(slot) && (Type)slot.element != kernel->type)
        print_line(diag, "`%s` is in %s, and holds values of %s.", name, word_name(&type_words, (Type)slot.element),
                   word_name(&type_words, kernel->type));
    if (operand < OPERAND_COUNT && kind == SLOT_DEVICE && slot.capacity && slot_has_type(slot))
        print_line(diag, "%s is the variable `%s`, which holds up to %zu elements.",
                   operation(kernel->op)->operands[operand], name, slot.capacity / type_size((Type)slot.element));
    if (kind == SLOT_GLOBAL && *role && !kernel->places.items[index].is_array)
        print_line(diag, "The global `%s` is set to %s before each call.", name, role);
    if (!kernel->function->is_global && strcmp(role, "block.x") == 0)
        print_line(diag, "`%s` is the block's side, which is %u; --block changes that.", name,
                   call_block((Call[]){case_call(diag->entry, leading_case(diag))}).x);
}

static void print_arguments(const Diagnosis *diag) {
    const UserKernel *kernel = &diag->entry->kernel;
    const Call *call = &diag->entry->inferred.call;
    char list[MESSAGE_SIZE] = "", sizes[64] = "";
    Operand first = OPERAND_COUNT;
    bool has_sized_structs = false;
    for (size_t i = 0; i < kernel->slots; i++) {
        const char *role = call->roles[i].text;
        const Operand operand = role_operand(kernel->op, role);
        if (!*role) continue;
        if (first == OPERAND_COUNT) first = operand;
        has_sized_structs |= kernel->places.items[i].kind == SLOT_MEMBER;
        if (operand == OPERAND_COUNT && role_is_size(role))
            append_text(sizes, sizeof sizes, "%s%s", *sizes ? "," : "", role);
        append_text(list, sizeof list, "%s%s = %s", i ? ", " : "", kernel->names[i].text,
                    operand < OPERAND_COUNT ? operation(kernel->op)->operands[operand] : role);
    }
    print_line(diag, "Arguments: %s.", list);
    for (size_t i = 0; i < kernel->slots; i++) print_slot(diag, i);
    if (call->widest && !call->fixed.n)
        print_line(diag, "Its arrays have a fixed width, so sizes up to %zu were tried.", call->widest);
    if (has_sized_structs) *sizes = '\0';
    if (roles_mention(call, "alpha beta lda ldb ldc"))
        print_line(diag, "Only alpha = 1, beta = 0 and rows without padding were tried.");
    if (first == OPERAND_OUT) print_line(diag, "The output comes first.");
    if (call->has_partial_sums) print_line(diag, "It leaves a partial sum for each block, and those were added up.");
    if (diag->verdict->kind != VERDICT_WRONG && operation_is_reduction(kernel->op) &&
        verdict_needs_zeros(diag->verdict))
        print_line(diag, "It adds to its output, which must be zeroed before each launch.");
    if (verdict_sums_in_place(diag->verdict))
        print_line(diag, "It overwrites its input, so each run got a fresh copy, and it cannot be timed.");
    if (call->fixed.filter)
        print_line(diag, "Its filter is %zux%zu, and no other size.", call->fixed.filter, call->fixed.filter);
    if (call->is_flat) *sizes = '\0';
    if (call->has_grid_size)
        print_line(diag, "It is told no size, and takes one from its grid.");
    else if (call->fixed.n)
        print_line(diag, "It is compiled for %s, and no other size.", size_words(diag, call->fixed).text);
    else if (strlen(sizes) > 1 && operation(kernel->op)->has_k)
        print_line(diag, "The sizes are %s, where A is m×k and B is k×n.", sizes);
    else if (strlen(sizes) > 1 && operation(kernel->op)->has_m)
        print_line(diag, "The sizes are %s, where %s is m×n.", sizes, operation(kernel->op)->operands[OPERAND_FIRST]);
    else if (*sizes && operation(kernel->op)->has_m)
        print_line(diag, "It takes one size, so it is square by design.");
}

static void print_launch(const Diagnosis *diag) {
    const UserKernel *kernel = &diag->entry->kernel;
    const InferredCall *inferred = &diag->entry->inferred;
    const Call call = case_call(diag->entry, leading_case(diag));
    const String grid = sides_expression(call.launch.grid, ", ", 1),
                 block = sides_expression(call.launch.block, "x", 2);
    if (judges_own(diag)) {
        print_line(diag, "Launch: the file's own, on line %zu: blocks of %s, in a grid of %s.",
                   (size_t)kernel_launch_line(kernel).line, block.text, grid.text);
        if (!host_calls_launch(kernel))
            print_line(diag, "Only its shape was tested: not the pointers that it passes, nor the copies around it.");
        if (inferred->own.scope != OWN_ANY_SIZE && !inferred->call.fixed.n && inferred->guess_passes &&
            !diag->pinned->sizes.count)
            print_line(diag, "At sizes that it is not written for, a grid that covers the output took its place.");
        return;
    }
    print_line(diag, "Launch: blocks of %s, in a grid of %s.", block.text, grid.text);
    const size_t own_line = kernel->site.scope.at ? kernel->site.line : kernel_launch_line(kernel).line;
    if (diag->verdict->launch_untested && (kernel->site.scope.at || host_calls_launch(kernel)))
        print_line(diag,
                   "The file's own launch, on line %zu, could not be worked out: give --block and --grid to test it.",
                   own_line);
    if (diag->verdict->launch_untested) print_mismatched_arrays(diag);
    if (kernel->traits.block_y && output_is_matrix(kernel->op) && inferred->sizes_known && !kernel->file->grid &&
        kernel_mentions(kernel, &call, "m")) {
        if (expression_mentions(call.launch.grid[0].text, "m"))
            print_line(diag, "x runs over rows.");
        else
            print_line(diag, "x runs over columns.");
    }
}

static void print_cases(const Diagnosis *diag) {
    const Cases *cases = &diag->verdict->cases;
    const Case *smallest = NULL, *largest = NULL;
    size_t count = 0, failed = 0;
    String also = {""}, refused = {""};
    FOR_EACH (one, cases) {
        if (!one->tried || one->strides) continue;
        String *list = case_fails(one) ? &refused : &also;
        if (one->neighbour) {
            string_join(list, ", ", block_text(one->block).text);
            continue;
        }
        if (!smallest) smallest = one;
        if (!largest || problem_work(kernel_problem(&diag->entry->kernel, one->shape)) >=
                            problem_work(kernel_problem(&diag->entry->kernel, largest->shape)))
            largest = one;
        count++;
        failed += one->faults != 0;
    }
    if (count == 1) print_line(diag, "Tried: size %s.", size_words(diag, smallest->shape).text);
    if (count > 1)
        print_line(diag, "Tried: %zu cases, from size %s to %s. Failed: %zu.", count,
                   size_words(diag, smallest->shape).text, size_words(diag, largest->shape).text, failed);
    const ShortText block = block_text(call_block(&diag->entry->inferred.call));
    if (*also.text) print_line(diag, "Other blocks that do as well: %s.", also.text);
    if (*refused.text && !*also.text && diag->verdict->kind != VERDICT_WRONG)
        print_line(diag, "It is right with %s blocks only, as a constant in it demands; these fail: %s.", block.text,
                   refused.text);
    else if (*refused.text)
        print_line(diag, "Blocks that fail: %s.", refused.text);
}

// What the simulator did and did not see.
static void print_coverage(const Diagnosis *diag) {
    const UserKernel *kernel = &diag->entry->kernel;
    const Case *sampled = NULL, *disputed = NULL, *printing = NULL;
    FOR_EACH (one, &diag->verdict->cases) {
        if (one->tried && one->run.seen.simulated.sampled && kernel_is_simulated(kernel)) sampled = one;
        if (one->is_disputed && !disputed) disputed = one;
        if (one->run.seen.simulated.prints > 1 && (!printing || one->shape.n <= 64)) printing = one;
    }
    if (sampled)
        print_line(diag,
                   "Large sizes were sampled by blocks, with the edges and corners among them: %zu of %zu at size %s.",
                   (size_t)sampled->run.seen.simulated.blocks_run, (size_t)sampled->run.seen.simulated.blocks,
                   size_words(diag, sampled->shape).text);
    if (*kernel->not_simulated.text)
        print_line(diag, "Only the GPU ran it, so no lines are named: %s.", kernel->not_simulated.text);
    if (disputed)
        print_line(diag, "The GPU and the simulator disagree at size %s. What either of them fails does not pass.",
                   size_words(diag, disputed->shape).text);
    if (printing)
        print_line(diag, "Warning: its threads print, %zu times at size %s, which would spoil a timing.",
                   (size_t)printing->run.seen.simulated.prints, size_words(diag, printing->shape).text);
}

void print_call(const Diagnosis *diag) {
    print_entry(diag);
    print_arguments(diag);
    if (diag->entry->kernel.function->is_global) print_launch(diag);
    char *options = call_options(diag);
    print_line(diag, "As options: %s", options);
    free(options);
    print_cases(diag);
    print_coverage(diag);
}
