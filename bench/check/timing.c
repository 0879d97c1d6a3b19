#include "bench/check/timing.h"

#include "bench/check/verdict/judge.h"

static const Method TIMING = {.seed = 1, .budget = 0.05};

// Every file of a class is timed at one size, unless it cannot take that.
static Shape timed_shape(const EntryPoint *entry, const Verdict *verdict, const Filters *pinned) {
    const UserKernel *kernel = &entry->kernel;
    const Case *largest = verdict->cases.items;
    FOR_EACH (one, &verdict->cases)
        if (!one->neighbour && !one->strides && one->tried && !case_fails(one) && verdict_covers(verdict, one->shape))
            largest = one;
    Shape shape = largest->shape;
    if (!pinned->sizes.count)
        kernel_shape(kernel, &entry->inferred.call, operation(kernel->op)->score_size, &shape, &(Error){0});
    const bool launchable =
        entry->inferred.guess_passes || inferred_uses_own(kernel, &entry->inferred, shape, largest->block);
    const double deadline =
        context_deadline(kernel->context, kernel->on_gpu, problem_work(kernel_problem(kernel, shape)));
    const bool suits =
        launchable && verdict_covers(verdict, shape) && verdict_forecast(kernel, verdict, shape) < deadline / 2;
    return suits && kernel_takes(kernel, &entry->inferred.call, shape, &(Error){0}) ? shape : largest->shape;
}

// FAULT_COUNT if nothing was wrong with the function.
static Fault fault_of(RequestStatus status, const Reply *reply) {
    if (status == REQUEST_TIMED_OUT) return FAULT_TIMEOUT;
    if (status == REQUEST_FAILED) return reply->bad_address ? FAULT_OUT_OF_BOUNDS : FAULT_CRASH;
    switch (reply->outcome.reason) {
    case REASON_OUT_OF_BOUNDS: return FAULT_OUT_OF_BOUNDS;
    case REASON_MODIFIED_INPUT: return FAULT_MODIFIED_INPUT;
    case REASON_UNWRITTEN: return FAULT_UNWRITTEN;
    case REASON_LOW_PRECISION: return FAULT_LOW_PRECISION;
    case REASON_NOT_FINITE:
    case REASON_MISMATCH: return FAULT_MISMATCH;
    default: return FAULT_COUNT;
    }
}

bool time_entry(EntryPoint *entry, Verdict *verdict, const CheckSettings *settings, CheckResult *result, Error *error) {
    UserKernel *kernel = &entry->kernel;
    const Shape shape = timed_shape(entry, verdict, settings->pinned);
    const Call call = inferred_call(kernel, &entry->inferred, shape, verdict->cases.items[0].block);
    Request request = {REQUEST_MEASURE, .method = TIMING, .language = error->language};
    Reply reply;
    if (!kernel_request(kernel, &call, shape, kernel->context->gpu, &request, error)) return false;
    request.invocation.zeroes_output = roles_mention(&call, "beta") || verdict_needs_zeros(verdict);
    context_take_turn(kernel->context, true);
    const RequestStatus status = context_ask(kernel->context, &request, &reply);
    context_take_turn(kernel->context, false);
    if (status == REQUEST_ABORTED) return *error = reply.error, false;
    snprintf(result->note, sizeof result->note, "%s", status == REQUEST_OK ? reply.outcome.note : reply.error.message);
    result->problem.shape = shape;
    if (status == REQUEST_OK && reply.outcome.reason == REASON_NONE) result->median_ms = reply.outcome.time.median;
    if (fault_of(status, &reply) != FAULT_COUNT)
        verdict->kind = VERDICT_WRONG, verdict->fault = fault_of(status, &reply);
    return true;
}
