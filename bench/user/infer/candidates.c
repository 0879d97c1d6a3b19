#include "bench/user/infer/candidates.h"

#include <fnmatch.h>
#include <string.h>

#include "bench/user/infer/attempts.h"
#include "bench/user/infer/names.h"
#include "bench/user/inspect.h"
#include "bench/user/load.h"

enum { MAX_CANDIDATES = 16, READINGS = 4 };

// From the text alone: how many parameters may be arrays, and one more if any is a real number.
static size_t count_operands(const Item *function) {
    Spans parameters = parameters_split(function->parameters);
    size_t arrays = 0;
    bool real = false;
    for (size_t i = 0; i < parameters.count; i++) {
        const Span parameter = parameters.items[i];
        const bool pointer = span_find(parameter, "* [ <");
        real = real || (!pointer && span_find(parameter, "float double"));
        arrays += pointer || !span_find(parameter, "int unsigned long size_t float double char bool");
    }
    free(parameters.items);
    return arrays + real;
}

static bool is_candidate(const Program *program, const Item *item) {
    if (!item->name || item->name->kind != TOKEN_NAME || token_is(item->name - 1, "::")) return false;
    if (program->file->entry) {
        const char *colons = strrchr(program->file->entry, ':');
        return token_is(item->name, colons ? colons + 1 : program->file->entry);
    }
    return !token_is(item->name, "main wmain _tmain") &&
           !span_find((Span){item->whole.begin, item->name}, "__device__");
}

// A verifier takes the same matrices as the entry point, and only reads them. It is a candidate only if it writes one.
bool is_named_as_verifier(const UserKernel *kernel) {
    const String name = kernel_name(kernel);
    return !kernel->function->is_global && !kernel->file->entry &&
           (fnmatch("@(check|verif|valid|compar|test|print)*", name.text, FNM_EXTMATCH | FNM_CASEFOLD) == 0 ||
            name_has(&name, "check verify validate compare is ok correct equal"));
}

// The variables that may be operands. Of global arrays, a product stores to just one.
static size_t count_variables(const UserKernel *kernel) {
    size_t count = 0;
    size_t outputs = 0;
    FOR_EACH (slot, &kernel->places) outputs += slot->is_stored_to;
    FOR_EACH (slot, &kernel->places) count += slot->kind == SLOT_DEVICE || (slot->is_array && outputs == 1);
    return count;
}

// A function that only the CPU runs, in a file that uses the GPU, is the author's own reference. The search gives up on
// host functions once it has read the file several times over, which keeps its time linear.
void candidates_list(Program *program, Op op, Type type, Candidates *candidates) {
    const Outline *outline = &program->outline;
    const bool uses_gpu = is_cuda(program->toolchain) && (span_find(tokens_span(&outline->code), "__global__") ||
                                                          source_contains(&program->source, "cublas"));
    const size_t wanted = OPERAND_COUNT - (!operation_has(op, OPERAND_SECOND) || operation(op)->is_elementwise);
    size_t items_read = 0;
    FOR_EACH (item, &outline->items) {
        if (!is_candidate(program, item) || candidates->count == MAX_CANDIDATES) continue;
        // A kernel may have its inputs in variables, and a function for the CPU all of its operands.
        const size_t operands = count_operands(item) + (returns_elements(outline, item) ||
                                                        (operation_is_reduction(op) && returns_number(item))),
                     fewest = item->is_global || program->file->args ? 1 : wanted;
        const bool exhausted =
            items_read > READINGS * outline->items.count + 1000 && !(item->is_global && operands >= wanted);
        const bool may_use_globals = !uses_gpu && span_multiplies(item->body);
        if (!program->file->entry && ((operands < fewest && !may_use_globals) || exhausted)) continue;
        UserKernel kernel = kernel_inspect(program, item, op, type);
        items_read += kernel.needs.items.count;
        if (program->file->entry || (operands + count_variables(&kernel) >= wanted && (kernel.on_gpu || !uses_gpu))) {
            kernel_find_constants(&kernel);
            APPEND(candidates, (Candidate){kernel});
        } else {
            kernel_free(&kernel);
        }
    }
}

bool kernel_calls(const UserKernel *caller, const UserKernel *callee) {
    return caller != callee && dependencies_include(&caller->needs, callee->function);
}

// First come the outermost functions, the kernels that are launched, and the C functions that have directives.
// But options that give a launch are meant for a kernel, if the file has one.
void candidates_rank(Candidates *candidates, bool launch_is_pinned) {
    Candidate *begin = candidates->items, *end = begin + candidates->count;
    bool kernels_first = false;
    for (const Candidate *candidate = begin; candidate < end; candidate++)
        kernels_first |= launch_is_pinned && candidate->kernel.function->is_global;
    for (Candidate *candidate = begin; candidate < end; candidate++) {
        const UserKernel *kernel = &candidate->kernel;
        for (const Candidate *other = begin; other < end; other++) {
            const UserKernel *rival = &other->kernel;
            const bool kernels = kernel->function->is_global && rival->function->is_global;
            const bool parallel = kernel->traits.openmp || kernel->traits.openacc;
            candidate->secondary |= (kernels_first ? !kernel->function->is_global : kernel_calls(rival, kernel)) ||
                                    (kernels && rival->site.scope.at && !kernel->site.scope.at) ||
                                    (!kernel->on_gpu && !parallel && (rival->traits.openmp || rival->traits.openacc));
        }
    }
}

void candidate_try(Candidate *candidate, const Filters *pinned, Language language) {
    UserKernel *kernel = &candidate->kernel;
    Program *program = kernel->program;
    Error *error = &candidate->error;
    if (candidate->tried) return;
    candidate->tried = true;
    *error = (Error){.language = language};
    candidate->usable = kernel_load(kernel, &candidate->messages, error);
    if (candidate->usable && kernel->on_gpu && !kernel_is_simulated(kernel) && program->context->survey.count == 0)
        candidate->usable = fail(error, program->context->no_gpu.status == EXIT_USAGE ? EXIT_USAGE : EXIT_MISSING,
                                 "`%s` compiles, but cannot be run: %s. `gemmlab check` and `explain` need no GPU",
                                 kernel_name(kernel).text, program->context->no_gpu.message);
    candidate->usable = candidate->usable && infer_call(kernel, pinned, &candidate->inferred, error);
    if (program->messages) candidate->messages = program->messages, program->messages = NULL;
    const bool has_run = candidate->usable || error->status == EXIT_USAGE;
    if (has_run && is_named_as_verifier(kernel) &&
        (!candidate->usable || candidate->inferred.score.grade < GRADE_WRONG)) {
        free(candidate->messages);
        candidate->messages = NULL;
        candidate->inferred = (InferredCall){0};
        candidate->usable =
            fail(error, EXIT_USAGE, "`%s` was taken for a test: if it is the function to check, give --entry %s",
                 kernel_name(kernel).text, kernel_name(kernel).text);
    }
    if (!candidate->usable) candidate->inferred.score = (Score){GRADE_FAILED};
}

void candidate_free(Candidate *candidate) {
    kernel_free(&candidate->kernel);
    free(candidate->messages);
}
