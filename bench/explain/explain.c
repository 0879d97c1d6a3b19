#include "bench/explain/explain.h"

#include "bench/explain/advice.h"
#include "bench/explain/listing.h"
#include "bench/explain/summary.h"
#include "bench/explain/table.h"
#include "bench/user/host_run.h"

static void present(Explainer *explainer, const Explanation *explanation, const char *name) {
    const Language language = explanation->language;
    const Problem problem = explanation->problem;
    if (explainer->count++ > 0)
        putchar('\n');
    else
        puts(trf(language,
                 explainer->context->survey.count
                     ? TR("The counts are the simulator's, and the card is this machine's %s.")
                     : TR("The counts are the simulator's. With no GPU to ask, the card is assumed to be an %s."),
                 explanation->gpu.name)
                 .text);
    printf("== %s\n", trf(language, "%s: %s in %s, at size %s, in blocks of %s", name, operation(problem.op)->formula,
                          word_name(&type_words, problem.type), problem_size_text(problem).text,
                          sides_text(explanation->profiled.profile.main.block).text)
                          .text);
    print_listing(explanation);
    print_summary(explanation);
    print_bottlenecks(explanation);
    char *rows = explanation_rows(explanation, name);
    fputs(rows, explainer->rows);
    free(rows);
}

// A file's label, with whatever tells its explanations apart.
static String entry_name(const EntryPoint *entry, bool has_siblings) {
    const Program *program = entry->kernel.program;
    String name = kernel_file_label(program->file);
    if (has_siblings) string_join(&name, " ", kernel_name(&entry->kernel).text);
    FOR_EACH (define, &program->defines)
        if (kernel_file_setting_count(program->file) > 1)
            string_join(&name, " ", stringf("%s=%s", define->name.text, define->value.text).text);
    return name;
}

// The macro or constant in the function that has this value, or a name to stand for it.
static String constant_name(const UserKernel *kernel, size_t value) {
    const Item *function = kernel->function;
    const Scope outside = {&kernel->program->outline, NULL, function->whole.begin};
    for (const Token *token = function->whole.begin; token < function->whole.end; token++) {
        double own = 0;
        if (token->kind == TOKEN_NAME && resolve_constant(outside, (Span){token, token + 1}, &own) &&
            own == (double)value)
            return token_string(token);
    }
    return (String){"N"};
}

// A few warps show little of how a kernel uses memory.
static void print_size_hint(const EntryPoint *entry, const Filters *pinned, const Explanation *explanation) {
    const double least_elements = 1024;
    const Call *call = &entry->inferred.call;
    const Problem problem = explanation->problem;
    const ShortText size = problem_size_text(problem);
    if (problem_bytes(problem) >= least_elements * OPERAND_COUNT * (double)type_size(problem.type)) return;
    if (call->fixed.n && !call->has_grid_size)
        puts(trf(explanation->language,
                 "It is compiled for size %s, which is too small to show much. For a larger one, give --define %s=n.",
                 size.text, constant_name(&entry->kernel, call->fixed.n).text)
                 .text);
    else if (!pinned->sizes.count)
        puts(trf(explanation->language, "Size %s is too small to show much. For a larger one, give --size.", size.text)
                 .text);
}

// One small run, and not a verdict. `is_right` stays true if the run is too large to be judged.
static bool seems_right(EntryPoint *entry, Block block, bool *is_right, Error *error) {
    UserKernel *kernel = &entry->kernel;
    const Shape shape = search_shape(kernel, &entry->inferred.call, TRIAL_SQUARE);
    const Call call = inferred_call(kernel, &entry->inferred, shape, block);
    RunResult run;
    if (!kernel->on_gpu || !kernel_takes(kernel, &call, shape, &(Error){0})) return true;
    if (!kernel_examine(kernel, &call, shape, LEVEL_THOROUGH, &run, error)) return false;
    const bool is_undecided = run.ending == RUN_TOO_LARGE || (run.seen.simulated.sampled && !run.seen.error_map.wrong);
    *is_right = (run_passes(&run) || is_undecided) && !run.seen.simulated.finding_count;
    return true;
}

static bool explain_entry(Explainer *explainer, EntryPoint *entry, bool has_siblings, Error *error) {
    const Filters *pinned = explainer->pinned;
    const size_t blocks = kernel_follows_block(&entry->kernel, &entry->inferred.call) ? pinned->blocks.count : 0;
    for (size_t i = 0; i == 0 || i < blocks; i++) {
        const Block block = blocks ? pinned->blocks.items[i] : (Block){0};
        Explanation explanation = {.language = error->language};
        bool is_right = true;
        if (!seems_right(entry, block, &is_right, error)) return false;
        const bool ok = profile_entry(entry, pinned, block, STEPS_FOR_EXPLAIN, &explanation, error);
        if (ok) present(explainer, &explanation, entry_name(entry, has_siblings).text);
        if (ok) print_size_hint(entry, pinned, &explanation);
        if (ok ? !is_right || explanation.profiled.goes_out_of_bounds : error->status == EXIT_FINDING) {
            puts(trf(error->language,
                     "Warning: `%s` seems to be wrong as it is launched here. Mend that first: `gemmlab check` with "
                     "the same options says why.",
                     kernel_name(&entry->kernel).text)
                     .text);
            explainer->met_wrong_kernel = true;
        }
        if (!ok) return false;
    }
    return true;
}

static bool explain_setting(Explainer *explainer, const KernelFile *file, size_t setting, Error *error) {
    const Set types = explainer->pinned->types;
    Program program;
    EntryPoints entries = {0};
    const Type type = types ? (Type)__builtin_ctz(types) : TYPE_NONE;
    bool ok = program_open(&program, explainer->context, file, setting, type, explainer->main, error) &&
              host_run_main(&program, explainer->main, error) &&
              entry_points_find(&program, explainer->pinned, type, &entries, error);
    size_t on_gpu = 0;
    FOR_EACH (entry, &entries) on_gpu += !entry->trouble.status && entry->kernel.on_gpu;
    FOR_EACH (entry, &entries) {
        // A file's version for the CPU, or a function that cannot be called, matters only if it has nothing else.
        const bool is_wanted = ok && (!on_gpu || (!entry->trouble.status && entry->kernel.on_gpu));
        if (is_wanted && entry->trouble.status) *error = entry->trouble, ok = false;
        if (is_wanted && ok) ok = explain_entry(explainer, entry, on_gpu > 1, error);
        entry_point_free(entry);
    }
    fflush(stdout);
    if (!ok) program_print_messages(&program, stderr);
    free(entries.items);
    program_close(&program);
    context_replace_worker(explainer->context);
    return ok;
}

bool explain_file(Explainer *explainer, const KernelFile *file, Error *error) {
    for (size_t setting = 0; setting < kernel_file_setting_count(file); setting++)
        if (!explain_setting(explainer, file, setting, error)) return false;
    return true;
}

bool explain_variant(Explainer *explainer, const Registry *registry, size_t index, Error *error) {
    const Filters *pinned = explainer->pinned;
    const Variant *variant = &registry->items[index];
    const Operation *entry = operation(variant->op);
    const char *name = variant->family->name;
    const Type type = (Type)__builtin_ctz(pinned->types ? pinned->types : variant->types);
    if (variant->family->device != DEVICE_GPU || variant->family->library)
        return fail(error, EXIT_USAGE,
                    "%s is not CUDA kernels of ours alone, so it cannot be explained: choose one such as tiled", name);
    if (!variant->code[type])
        return fail(error, EXIT_MISSING,
                    "this build has no GPU variants: build it with the CUDA toolkit, or explain a file of your own");
    Point point = {KIND_POINT, DEVICE_GPU, explainer->context->gpu, index, {variant->op, type}};
    if (!operation_shape(variant->op, pinned->sizes.count ? pinned->sizes.items[0] : entry->score_size,
                         &point.problem.shape, error))
        return false;
    const bool takes_block = variant->family->knob == KNOB_BLOCK;
    for (size_t i = 0; i == 0 || (takes_block && i < pinned->blocks.count); i++) {
        if (takes_block) point.block = pinned->blocks.count ? pinned->blocks.items[i] : entry->default_block;
        Explanation explanation = {point.problem, context_gpu(explainer->context), .language = error->language};
        if (!profile_built_in(explainer->context->supervisor, &point, STEPS_FOR_EXPLAIN, &explanation, error))
            return false;
        present(explainer, &explanation, name);
    }
    return true;
}
