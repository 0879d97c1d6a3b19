#include "bench/user/infer/entry_point.h"

#include "bench/user/compile/module_text.h"
#include "bench/user/infer/attempts.h"
#include "bench/user/infer/candidates.h"

// The best that was usable, or NULL. `rival` gets another that did exactly as well.
static Candidate *try_all(Candidates *candidates, const Filters *pinned, Language language, Candidate **rival) {
    Candidate *best = NULL;
    for (int secondary = 0; secondary < 2 && !best; secondary++) {
        FOR_EACH (candidate, candidates) {
            if (candidate->secondary != secondary) continue;
            candidate_try(candidate, pinned, language);
            if (candidate->error.status == EXIT_MISSING || context_interrupted(candidate->kernel.context)) return NULL;
            if (!candidate->usable) continue;
            const int order = best ? score_compare(candidate->inferred.score, best->inferred.score) : 1;
            if (order == 0) *rival = candidate;
            if (order > 0) best = candidate, *rival = NULL;
            if (best->inferred.score.grade == GRADE_PASSED) return best;
        }
    }
    return best;
}

// Why a candidate is unusable. The later ones are more useful to report.
typedef enum {
    FAILURE_NONE,
    FAILURE_OF_VERIFIER,
    FAILURE_OTHER,
    FAILURE_FUNCTION_SYNTAX,
    FAILURE_KERNEL_SYNTAX,
    FAILURE_OF_MACHINE
} Failure;

static Failure failure_of(const Candidate *candidate) {
    if (candidate->usable || !candidate->error.status) return FAILURE_NONE;
    if (candidate->error.status != EXIT_USAGE) return FAILURE_OF_MACHINE;
    if (!candidate->messages) return is_named_as_verifier(&candidate->kernel) ? FAILURE_OF_VERIFIER : FAILURE_OTHER;
    return candidate->kernel.function->is_global ? FAILURE_KERNEL_SYNTAX : FAILURE_FUNCTION_SYNTAX;
}

static Candidate *worst_failure(Candidates *candidates) {
    Candidate *worst = NULL;
    FOR_EACH (candidate, candidates)
        if (failure_of(candidate) > (worst ? failure_of(worst) : FAILURE_NONE)) worst = candidate;
    return worst;
}

// No function is a candidate. A syntax error may be the reason, so the whole file is compiled to find out.
static bool refuse_empty(Program *program, Error *error) {
    if (program->file->entry)
        return fail(error, EXIT_USAGE, "%s defines no function called '%s': correct --entry", program->file->path,
                    program->file->entry);
    Lines texts = module_texts(&(ModuleText){&program->outline, program->toolchain, &(Defines){0}});
    const bool compiles =
        program_is_script(program) ||
        compiler_front_end(program->context->supervisor, &texts, program->options, NULL, &program->messages, error);
    lines_free(&texts);

    return compiles &&
           fail(error, EXIT_USAGE,
                "no function in %s was recognised as an operation on arrays: add one, or name it with --entry and --op",
                program->file->path);
}

// A file's candidates, tried as one operation. `rival` did exactly as well as `best`.
typedef struct {
    Filters pinned; // as given, with that operation if it was recognised
    Candidates candidates;
    Candidate *best, *rival;
} Ranking;

static void ranking_free(Ranking *ranking) {
    FOR_EACH (candidate, &ranking->candidates) candidate_free(candidate);
    free(ranking->candidates.items);
}

static bool launch_is_pinned(const Program *program, const Filters *pinned) {
    return pinned->blocks.count || program->file->grid || program->file->shared;
}

static Ranking ranking_make(Program *program, Filters pinned, Type type, Language language) {
    Ranking ranking = {pinned};
    candidates_list(program, pinned.ops ? (Op)__builtin_ctz(pinned.ops) : OP_GEMM, type, &ranking.candidates);
    candidates_rank(&ranking.candidates, launch_is_pinned(program, &pinned));
    ranking.best = try_all(&ranking.candidates, &pinned, language, &ranking.rival);
    return ranking;
}

// The operations that a file may be about instead of gemm: one that a function was seen to compute, or those with fewer
// operands. There are none if some function multiplies elements and is no other operation, whatever its helpers
// compute.
static Set other_operations(Ranking *gemm) {
    Set seen = 0, fewer = 0;
    FOR_EACH (candidate, &gemm->candidates) {
        const Op other = candidate->inferred.other_operation;
        if (other) seen |= seen ? 0 : SET(other);
        if (candidate->inferred.score.grade >= GRADE_PARTLY ||
            (!other && !candidate->secondary && !is_named_as_verifier(&candidate->kernel) &&
             text_multiplies(&candidate->kernel) && (candidate->usable || !seen)))
            return 0;
    }
    for (Op op = OP_GEMM; op < OP_COUNT; op++)
        fewer |= operation_has(op, OPERAND_SECOND) && !operation(op)->is_elementwise ? 0 : SET(op);
    return seen ? seen : gemm->best ? 0 : fewer;
}

static int plausibility(const Ranking *ranking) {
    if (!ranking->best) return 0;
    const Grade grade = ranking->best->inferred.score.grade;
    const UserKernel *kernel = &ranking->best->kernel;
    if (grade >= GRADE_PARTLY) return (int)grade;
    return is_named_after_operation(kernel) && !call_is_in_place(kernel->op, &ranking->best->inferred.call);
}

// A missing GPU or tool kept it from being tried, which says nothing of the file.
static bool is_held_back(Ranking *ranking) {
    const Candidate *failed = worst_failure(&ranking->candidates);
    return !ranking->best && failed && failure_of(failed) == FAILURE_OF_MACHINE;
}

// Without --op it is gemm, unless that does not fit and another operation does.
static Ranking recognise_operation(Program *program, const Filters *pinned, Type type, Language language) {
    Ranking chosen = ranking_make(program, *pinned, type, language);
    const Set others = pinned->ops || program->file->args ? 0 : other_operations(&chosen);
    int highest = 0;
    // An operation that has to work in place to have fewer operands is the least likely, and waits for a second round.
    for (int turn = 0; turn < 2 * OP_COUNT && highest < GRADE_PASSED && !context_interrupted(program->context);
         turn++) {
        const Op op = (Op)(turn % OP_COUNT);
        if (!(others & SET(op)) || operation(op)->is_elementwise != (turn >= OP_COUNT)) continue;
        Filters as_other = *pinned;
        as_other.ops = SET(op);
        Ranking other = ranking_make(program, as_other, type, language);
        const bool is_better =
            plausibility(&other) > highest || !set_has_several(others) || (!chosen.best && is_held_back(&other));
        ranking_free(is_better ? &chosen : &other);
        if (is_better) chosen = other, highest = plausibility(&other);
    }
    FOR_EACH (candidate, &chosen.candidates) candidate->kernel.is_recognised = chosen.pinned.ops != pinned->ops;
    return chosen;
}

// Fails if no function can be judged.
static bool has_winner(Program *program, Ranking *ranking, Error *error) {
    const Candidate *best = ranking->best;
    if (ranking->candidates.count == 0) return refuse_empty(program, error), false;
    Candidate *failed = worst_failure(&ranking->candidates);
    // If the best function is plainly not the product, one that failed to compile is the likelier entry point.
    const bool hidden =
        failed && failed->messages && (failed->kernel.function->is_global || !is_cuda(program->toolchain));
    if (failed && (!best || (hidden && best->inferred.score.grade < GRADE_PARTLY))) {
        program->messages = failed->messages;
        failed->messages = NULL;
        *error = failed->error;
        return false;
    }
    return best || fail(error, EXIT_INTERNAL, "interrupted");
}

static bool refuse_tie(const Candidate *best, const Candidate *rival, Error *error) {
    return fail(error, EXIT_USAGE, "neither `%s` nor `%s` is right, and they do equally well: choose one with --entry",
                kernel_name(&best->kernel).text, kernel_name(&rival->kernel).text);
}

// Whether it calls a chosen function, or is called by one.
static bool is_linked_to_chosen(const Candidates *candidates, const Candidate *candidate) {
    FOR_EACH (other, candidates)
        if (other->is_chosen &&
            (kernel_calls(&other->kernel, &candidate->kernel) || kernel_calls(&candidate->kernel, &other->kernel)))
            return true;
    return false;
}

// Hands the chosen ones over, and frees the rest.
static EntryPoints take_chosen(Candidates *candidates) {
    EntryPoints entries = {0};
    String others = {""};
    FOR_EACH (other, candidates)
        if (!other->is_chosen && !is_linked_to_chosen(candidates, other))
            string_join(&others, ", ", stringf("`%s`", kernel_name(&other->kernel).text).text);
    FOR_EACH (candidate, candidates) {
        if (candidate->is_chosen) {
            APPEND(&entries, (EntryPoint){candidate->kernel, candidate->inferred, others,
                                          candidate->usable ? (Error){0} : candidate->error, candidate->messages});
            continue;
        }
        candidate_free(candidate);
    }
    free(candidates->items);
    return entries;
}

bool entry_point_choose(Program *program, const Filters *pinned, Type type, EntryPoint *entry, Error *error) {
    Ranking ranking = recognise_operation(program, pinned, type, error->language);
    const bool ok =
        has_winner(program, &ranking, error) && (!ranking.rival || refuse_tie(ranking.best, ranking.rival, error));
    if (ok) ranking.best->is_chosen = true;
    EntryPoints chosen = take_chosen(&ranking.candidates);
    *entry = chosen.count ? chosen.items[0] : (EntryPoint){0};
    free(chosen.items);
    return ok;
}

static bool are_like_kernels(const Candidate *one, const Candidate *other) {
    const Item *a = one->kernel.function, *b = other->kernel.function;
    return a->is_global && b->is_global && span_equal(a->parameters, b->parameters);
}

// Kernels that one function launches are steps of its work, unless they take the same parameters and one is right by
// itself. They are then alternatives, of which the function may keep only the last one's output.
static bool is_alternative(Candidates *candidates, const Candidate *candidate, const Filters *pinned,
                           Language language) {
    size_t alike = 0, right = 0;
    FOR_EACH (other, candidates) alike += are_like_kernels(candidate, other);
    FOR_EACH (other, candidates) {
        if (alike < 2 || !are_like_kernels(candidate, other)) continue;
        candidate_try(other, pinned, language);
        right += other->usable && other->inferred.score.grade == GRADE_PASSED;
    }
    return right > 0;
}

// Options that give a call may have been meant for another function, so one that they do not suit is left out.
static bool choose_if_attempt(Candidate *candidate, const Filters *pinned, Error *error) {
    UserKernel *kernel = &candidate->kernel;
    candidate_try(candidate, pinned, error->language);
    if (context_interrupted(kernel->context)) return fail(error, EXIT_INTERNAL, "interrupted");
    if (candidate->usable)
        return kernel_attempts_operation(kernel, &candidate->inferred.call, candidate->inferred.score,
                                         &candidate->is_chosen, error);
    candidate->is_chosen =
        !kernel->file->args && !pinned->types && text_attempts_operation(kernel) &&
        (candidate->messages || candidate->error.status != EXIT_USAGE || candidate->inferred.call.roles[0].text[0]) &&
        !candidate->inferred.other_operation;
    return true;
}

static bool is_called(const Candidates *candidates, const Candidate *candidate) {
    FOR_EACH (other, candidates)
        if (kernel_calls(&other->kernel, &candidate->kernel) && (other->usable || !other->tried)) return true;
    return false;
}

bool entry_points_find(Program *program, const Filters *given, Type type, EntryPoints *entries, Error *error) {
    Ranking ranking = recognise_operation(program, given, type, error->language);
    bool ok = has_winner(program, &ranking, error), any = false;
    const Filters *pinned = &ranking.pinned;
    Candidates candidates = ranking.candidates;
    Candidate *best = ranking.best, *rival = ranking.rival;
    const bool kernels_only = ok && best->kernel.function->is_global && launch_is_pinned(program, pinned);
    for (int inner = 0; ok && inner < 2 && candidates.count > 1; inner++) {
        FOR_EACH (candidate, &candidates) {
            if (!ok || (kernels_only && !candidate->kernel.function->is_global) || candidate->is_chosen) continue;
            const bool called = !kernels_only && is_called(&candidates, candidate);
            if (called && !(inner && is_alternative(&candidates, candidate, pinned, error->language))) continue;
            if (candidate->tried && !candidate->usable && kernel_calls(&candidate->kernel, &best->kernel)) continue;
            if (inner && !called && candidate->tried) continue;
            ok = choose_if_attempt(candidate, pinned, error);
            any |= candidate->is_chosen && candidate->usable;
        }
    }
    if (ok && !any) ok = (best->is_chosen = !rival) || refuse_tie(best, rival, error);
    *entries = take_chosen(&candidates);
    return ok;
}

void entry_point_free(EntryPoint *entry) {
    kernel_free(&entry->kernel);
    free(entry->messages);
}
