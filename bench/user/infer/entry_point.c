#include "bench/user/infer/entry_point.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bench/user/compile/compiler.h"
#include "bench/user/compile/module_text.h"

enum { MAX_CANDIDATES = 16 };

typedef struct {
    UserKernel kernel;
    bool secondary; // it is tried only if none of the others can be
    InferredCall inferred;
    bool usable;
    Error error;    // unless it is
    char *messages; // if it does not compile
} Candidate;

typedef LIST(Candidate) Candidates;

// By its words alone: three parameters or variables that may be arrays, or two and a real number.
static bool may_take_operands(const UserKernel *kernel) {
    Spans parameters = span_split(kernel->function->parameters);
    size_t arrays = kernel->slots - kernel->parameters;
    bool real = false;
    for (size_t i = 0; i < parameters.count; i++) {
        const Span parameter = parameters.items[i];
        const bool pointer = span_find(parameter, "* [");
        real = real || (!pointer && span_find(parameter, "float double"));
        arrays += pointer || !span_find(parameter, "int unsigned long size_t float double char bool");
    }
    free(parameters.items);
    return arrays + real >= OPERAND_COUNT;
}

static bool is_candidate(const Program *program, const Item *item) {
    if (!item->name || item->name->kind != TOKEN_NAME || token_is(item->name - 1, "::")) return false;
    if (program->file->entry) {
        const char *colons = strrchr(program->file->entry, ':');
        return token_is(item->name, colons ? colons + 1 : program->file->entry);
    }
    // These take the same matrices, and only look at the product.
    static const char *const verifiers[] = {"check", "verif", "valid", "compar", "test", "print"};
    char *name = token_text(item->name);
    bool verifies = false;
    for (size_t i = 0; i < COUNT(verifiers); i++)
        verifies = verifies || strncasecmp(name, verifiers[i], strlen(verifiers[i])) == 0;
    free(name);
    return (item->is_global || !verifies) && !token_is(item->name, "main wmain _tmain") &&
           !span_find((Span){item->whole.begin, item->name}, "__device__");
}

// A function that only the CPU runs, in a file that uses the GPU, is the author's own reference.
static void list_candidates(Program *program, Op op, Type type, Candidates *candidates) {
    const Outline *outline = &program->outline;
    const bool uses_gpu =
        program->cuda && (span_find(tokens_span(&outline->code), "__global__") || strstr(program->text, "cublas"));
    for (const Item *item = outline->items.items; item < outline->items.items + outline->items.count; item++) {
        if (!is_candidate(program, item) || candidates->count == MAX_CANDIDATES) continue;
        UserKernel kernel = user_kernel_make(program, item, op, type);
        if (program->file->entry || (may_take_operands(&kernel) && (kernel.on_gpu || !uses_gpu)))
            APPEND(candidates, (Candidate){kernel, .inferred.score = SCORE_FAILED});
        else
            user_kernel_free(&kernel);
    }
}

static bool calls(const UserKernel *caller, const UserKernel *callee) {
    return caller != callee && caller->dependencies.needs[callee->function - caller->program->outline.items.items];
}

// First come the outermost functions, the kernels that are launched, and the C functions that have directives.
// But options that give a launch are meant for a kernel, if the file has one.
static void rank(Candidates *candidates, bool launch_is_pinned) {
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
            candidate->secondary |= (kernels_first ? !kernel->function->is_global : calls(rival, kernel)) ||
                                    (kernels && rival->site.scope.at && !kernel->site.scope.at) ||
                                    (!kernel->on_gpu && !parallel && (rival->traits.openmp || rival->traits.openacc));
        }
    }
}

static void try_candidate(Candidate *candidate, const Filters *pinned, Language language) {
    UserKernel *kernel = &candidate->kernel;
    Program *program = kernel->program;
    Error *error = &candidate->error;
    *error = (Error){.language = language};
    candidate->usable = user_kernel_load(kernel, &candidate->messages, error);
    if (candidate->usable && kernel->on_gpu && program->context->survey.count == 0)
        candidate->usable = fail(error, program->context->no_gpu.status == EXIT_USAGE ? EXIT_USAGE : EXIT_MISSING,
                                 "`%s` compiles, but cannot be run: %s", user_kernel_name(kernel).text,
                                 program->context->no_gpu.message);
    candidate->usable = candidate->usable && infer_call(kernel, pinned, &candidate->inferred, error);
    if (!candidate->usable) candidate->inferred.score = SCORE_FAILED;
    if (program->messages) candidate->messages = program->messages, program->messages = NULL;
}

// The best that was usable, or NULL. `rival` gets another that did exactly as well.
static Candidate *try_all(Candidates *candidates, const Filters *pinned, Language language, Candidate **rival) {
    Candidate *best = NULL;
    for (int secondary = 0; secondary < 2 && !best; secondary++) {
        for (Candidate *candidate = candidates->items; candidate < candidates->items + candidates->count; candidate++) {
            if (candidate->secondary != secondary) continue;
            try_candidate(candidate, pinned, language);
            if (candidate->error.status == EXIT_MISSING ||
                candidate->kernel.program->context->supervisor->interrupted_by)
                return NULL;
            if (!candidate->usable) continue;
            if (best && candidate->inferred.score == best->inferred.score) *rival = candidate;
            if (!best || candidate->inferred.score > best->inferred.score) best = candidate, *rival = NULL;
            if (best->inferred.score == SCORE_PASSED) return best;
        }
    }
    return best;
}

// The failure that says most: one that ends the search, then a kernel's that does not compile, then any other.
static Candidate *worst_failure(Candidates *candidates) {
    Candidate *found = NULL;
    int gravity = 0;
    for (Candidate *candidate = candidates->items; candidate < candidates->items + candidates->count; candidate++) {
        const int own = candidate->usable || !candidate->error.status ? 0
                        : candidate->error.status != EXIT_USAGE       ? 4
                        : candidate->messages                         ? 2 + candidate->kernel.function->is_global
                                                                      : 1;
        if (own > gravity) gravity = own, found = candidate;
    }
    return found;
}

// Perhaps a syntax error hides it from us. The compiler will say.
static bool refuse_empty(Program *program, Error *error) {
    if (program->file->entry)
        return fail(error, EXIT_USAGE, "%s defines no function called '%s': correct --entry", program->file->path,
                    program->file->entry);
    char *text = module_text(&(ModuleText){&program->outline, program->cuda, &(Defines){0}}), *module = NULL;
    const bool compiles = compiler_build(program->context->supervisor, text, (CompileOptions){program->cuda}, &module,
                                         &program->messages, error);
    free(text);
    free(module);
    return compiles && fail(error, EXIT_USAGE,
                            "%s has no function that takes its operands as pointers: add one, or name it with --entry",
                            program->file->path);
}

static bool conclude(Program *program, Candidates *candidates, Candidate *best, const Candidate *rival,
                     EntryPoint *entry, Error *error) {
    Candidate *failed = worst_failure(candidates);
    // Beside a function that is plainly not the product, one that does not compile probably is.
    const bool hidden = failed && failed->messages && (failed->kernel.function->is_global || !program->cuda);
    if (failed && (!best || (hidden && best->inferred.score < SCORE_PARTLY))) {
        program->messages = failed->messages;
        failed->messages = NULL;
        *error = failed->error;
        return false;
    }
    if (!best) return fail(error, EXIT_INTERNAL, "interrupted");
    if (rival)
        return fail(error, EXIT_USAGE,
                    "neither `%s` nor `%s` is right, and they do equally well: choose one with --entry",
                    user_kernel_name(&best->kernel).text, user_kernel_name(&rival->kernel).text);
    for (const Candidate *other = candidates->items; other < candidates->items + candidates->count; other++)
        if (other != best && !calls(&best->kernel, &other->kernel) && !calls(&other->kernel, &best->kernel))
            append_text(entry->others.text, sizeof entry->others.text, "%s`%s`", *entry->others.text ? ", " : "",
                        user_kernel_name(&other->kernel).text);
    entry->kernel = best->kernel;
    entry->inferred = best->inferred;
    best->kernel = (UserKernel){0};
    return true;
}

bool entry_point_choose(Program *program, const Filters *pinned, Type type, EntryPoint *entry, Error *error) {
    *entry = (EntryPoint){0};
    Candidates candidates = {0};
    Candidate *rival = NULL;
    list_candidates(program, pinned->ops ? (Op)__builtin_ctz(pinned->ops) : OP_GEMM, type, &candidates);
    if (candidates.count == 0) return refuse_empty(program, error);
    rank(&candidates, pinned->blocks.count || program->file->grid || program->file->shared);
    Candidate *best = try_all(&candidates, pinned, error->language, &rival);
    const bool ok = conclude(program, &candidates, best, rival, entry, error);
    for (size_t i = 0; i < candidates.count; i++) {
        user_kernel_free(&candidates.items[i].kernel);
        free(candidates.items[i].messages);
    }
    free(candidates.items);
    return ok;
}

void entry_point_free(EntryPoint *entry) { user_kernel_free(&entry->kernel); }
