#include "bench/user/user_kernel.h"

#include <stdlib.h>
#include <string.h>

#include "bench/user/modules.h"
#include "bench/user/parameters.h"
#include "build_facts.h"

// The same on every machine, so that a verdict is too.
enum { EXAMINED_THREADS = 4 };

static const GemmlabElement elements[TYPE_COUNT] = {
    [TYPE_F32] = GEMMLAB_F32, [TYPE_F64] = GEMMLAB_F64, [TYPE_I32] = GEMMLAB_I32, [TYPE_F16] = GEMMLAB_F16};

Subject subject_of(Program *program, const Item *function, Op op, Type type) {
    const char *args = program->file->args, *variable = args ? strchr(args, '@') : NULL;
    const String also =
        string_format("%.*s", variable ? (int)strcspn(variable + 1, ", ") : 0, variable ? variable + 1 : "");
    Subject subject = {program, function, reach_from(&program->outline, function, also.text), .op = op, .type = type};
    subject.traits = reach_traits(&program->outline, &subject.reach);
    if (function->is_kernel) subject.site = site_find(&program->outline, function);
    facts_find_slots(&subject);
    facts_find_template(&subject);
    facts_find_constants(&subject);

    const Traits traits = subject.traits;
    subject.on_gpu = program->cuda && (function->is_kernel || traits.launches || traits.cublas);
    subject.host_pointers = !function->is_kernel && (!subject.on_gpu || program->file->host_pointers || traits.uploads);
    if (!type && subject.any_type) subject.type = TYPE_F32;
    return subject;
}

String subject_name(const Subject *subject) { return token_string(subject->function->name); }

// Tied defines take the values of the first point that is likely to be tried, so that its module serves twice.
static bool describe(Subject *subject, int capability, char **messages, Error *error) {
    Call first = {0};
    call_set_block(&first, subject->traits.thread_y ? (Block){16, 16} : (Block){256, 1});
    const Problem problem = {subject->op, subject->type ? subject->type : TYPE_F32, shape_for(subject->op, 64, 64, 64)};
    Rig *rig = subject->program->rig;
    const bool cuda_lane = subject->program->cuda && capability; // whose worker is there already
    Request request = {REQUEST_DESCRIBE,
                       {.device = cuda_lane ? DEVICE_GPU : DEVICE_CPU, .gpu = cuda_lane ? rig->gpu : 0},
                       .language = error->language};
    Reply reply;
    if (!modules_find(subject, &first, problem, capability, &request, messages, error)) return false;
    const Asked asked = rig_ask(rig, &request, &reply);
    if (asked == ASKED_OK) subject->signature = reply.signature;
    if (asked == ASKED_STOP) *error = reply.error;
    return asked == ASKED_OK ||
           (asked != ASKED_STOP &&
            fail(error, EXIT_USAGE, "it compiles, but cannot be loaded (%s)", reply.error.message));
}

// OpenACC runs on the host if anything is missing: a GPU, the compiler's offloading, or the runtime's plugin.
static bool load_openacc(Subject *subject, char **messages, Error *error) {
    int capability = 0;
    if (*BUILD_OPENACC_FLAGS && !rig_capability(subject->program->rig, &capability, error)) return false;
    subject->on_gpu = capability && capability >= BUILD_OPENACC_CAPABILITY;
    if (subject->on_gpu && describe(subject, 0, messages, error) && subject->signature.offloads) return true;
    if (subject->program->rig->supervisor->interrupted_by) return false;
    free(*messages);
    *messages = NULL;
    subject->on_gpu = false;
    return describe(subject, 0, messages, error);
}

static bool settle_type(Subject *subject, Error *error) {
    const Type asked = subject->type;
    Type found = TYPE_NONE;
    for (size_t i = 0; i < subject->slots; i++) {
        const GemmlabSlot slot = subject->signature.slots[i];
        if ((slot.kind != GEMMLAB_POINTER && slot.kind != GEMMLAB_ROWS) || slot.element == GEMMLAB_UNTYPED) continue;
        Type type = TYPE_COUNT - 1;
        while (type && elements[type] != slot.element) type--;
        if (!type || (found && type != found))
            return fail(error, EXIT_USAGE, "the operands of `%s` must be all float, all double, all int or all __half",
                        subject_name(subject).text);
        found = type;
    }
    subject->type = found ? found : asked;
    if (!subject->type)
        return fail(error, EXIT_USAGE, "the type of the operands of `%s` cannot be told: give --type",
                    subject_name(subject).text);
    return !asked || asked == subject->type ||
           fail(error, EXIT_USAGE, "`%s` works in %s: drop --type, or change it", subject_name(subject).text,
                word_name(&type_words, subject->type));
}

bool subject_load(Subject *subject, char **messages, Error *error) {
    if (subject->slots > GEMMLAB_SLOTS)
        return fail(error, EXIT_USAGE, "`%s` has over %d parameters: add a function with fewer that calls it",
                    subject_name(subject).text, GEMMLAB_SLOTS);
    int capability = 0;
    if (subject->program->cuda && !rig_capability(subject->program->rig, &capability, error)) return false;
    const bool openacc = subject->traits.openacc && !subject->program->cuda;
    return (openacc ? load_openacc(subject, messages, error) : describe(subject, capability, messages, error)) &&
           settle_type(subject, error);
}

bool subject_takes(const Subject *subject, const Call *call, Shape shape, Error *error) {
    const Shape fitted = call_fit(call, &subject->program->defines, subject->op, shape);
    if (!shape_equal(fitted, shape) && call->fixed.n)
        return fail(error, EXIT_USAGE,
                    "`%s` is compiled for size %s: use that --size, or tie its macro, as in --define N=n",
                    subject_name(subject).text, shape_text(fitted).text);
    if (!shape_equal(fitted, shape))
        return fail(error, EXIT_USAGE, "`%s` has too few sizes among its parameters for %s: give a square --size",
                    subject_name(subject).text, shape_text(shape).text);
    for (size_t i = subject->parameters; i < subject->slots; i++) {
        const Operand operand = role_operand(subject->op, call->roles[i].text);
        const GemmlabSlot slot = subject->signature.slots[i];
        if (operand < OPERAND_COUNT && slot.kind == GEMMLAB_POINTER &&
            problem_operand_bytes(subject_problem(subject, shape), operand) > slot.capacity)
            return fail(error, EXIT_USAGE, "`%s` has room for %zu elements, which is too few at size %s: lower --size",
                        subject->names[i].text, slot.capacity / type_size(subject->type), shape_text(shape).text);
    }
    return true;
}

static bool bind_argument(const Subject *subject, const Call *call, Problem problem, size_t slot, Argument *argument) {
    const char *role = call->roles[slot].text;
    const Operand operand = role_operand(subject->op, role);
    const bool rows = subject->signature.slots[slot].kind == GEMMLAB_ROWS;
    *argument = (Argument){!*role                     ? ARGUMENT_NONE
                           : operand == OPERAND_COUNT ? ARGUMENT_NUMBER
                           : rows                     ? ARGUMENT_ROWS
                                                      : ARGUMENT_OPERAND,
                           operand};
    return argument->kind != ARGUMENT_NUMBER || call_value(call, role, problem, &argument->number);
}

bool subject_request(Subject *subject, const Call *call, Shape shape, int gpu, Request *request, Error *error) {
    Program *program = subject->program;
    const Problem problem = subject_problem(subject, shape);
    request->point = subject->on_gpu ? (Point){KIND_POINT, DEVICE_GPU, gpu, .cache = CACHE_COLD}
                                     : (Point){KIND_POINT, DEVICE_CPU, .threads = program->rig->host.cores};
    request->point.problem = problem;
    Invocation *invocation = &request->invocation;
    *invocation = (Invocation){.is_kernel = subject->function->is_kernel,
                               .host_pointers = subject->host_pointers,
                               .large_shared = strstr(program->text, "cudaFuncAttributeMaxDynamicSharedMemorySize")};
    bool ok = !invocation->is_kernel || call_shape(call, problem, &invocation->shape);
    for (size_t i = 0; ok && i < subject->slots; i++)
        ok = bind_argument(subject, call, problem, i, &invocation->arguments[i]);
    if (!ok)
        return fail(error, EXIT_USAGE,
                    "the launch or an argument divides by zero at size %s: correct it, or give --size",
                    shape_text(shape).text);

    const int capability =
        program->cuda && program->rig->survey.count ? program->rig->survey.gpus[gpu].card.capability : 0;
    char *messages = NULL;
    ok = modules_find(subject, call, problem, capability, request, &messages, error);
    if (messages) free(program->messages), program->messages = messages;
    return ok;
}

bool subject_examine(Subject *subject, const Call *call, Shape shape, Depth depth, Sighting *sighting, Error *error) {
    Request request = {REQUEST_EXAMINE, .language = error->language, .scrutiny = {depth}};
    for (size_t i = 0; call->fixed.n && i < subject->constants.count; i++)
        if (subject->constants.items[i] > request.scrutiny.reach) request.scrutiny.reach = subject->constants.items[i];
    Reply reply;
    if (!subject_request(subject, call, shape, subject->program->rig->gpu, &request, error)) return false;
    if (!subject->on_gpu) request.point.threads = subject->one_thread ? 1 : EXAMINED_THREADS;
    const Asked asked = rig_ask(subject->program->rig, &request, &reply);
    const bool not_its_fault = reply.error.status == EXIT_USAGE || reply.error.status == EXIT_MISSING;
    if (asked == ASKED_STOP || (asked == ASKED_FAILED && not_its_fault)) return *error = reply.error, false;

    *sighting = (Sighting){.seen.result.shape = request.invocation.shape};
    if (asked == ASKED_OK) {
        sighting->seen = reply.observation;
        // It may have written further than the guards could see.
        if (!subject->on_gpu && sighting->seen.guards_hit && depth == DEPTH_THOROUGH)
            supervisor_dismiss(subject->program->rig->supervisor);
        return true;
    }
    snprintf(sighting->message, sizeof sighting->message, "%.*s", NOTE_SIZE - 1, reply.error.message);
    sighting->ending = asked == ASKED_TIMEOUT                                    ? ENDING_TIMED_OUT
                       : strstr(reply.error.message, "an illegal memory access") ? ENDING_BAD_ADDRESS
                                                                                 : ENDING_CRASHED;
    return true;
}

bool sighting_passes(const Sighting *sighting) {
    const Observation *seen = &sighting->seen;
    return sighting->ending == ENDING_RETURNED && seen->right_when_zeroed && !seen->guards_hit &&
           !seen->inputs_modified;
}

void subject_free(Subject *subject) {
    reach_free(&subject->reach);
    for (size_t i = 0; i < subject->modules.count; i++) {
        free(subject->modules.items[i].key);
        free(subject->modules.items[i].path);
    }
    free(subject->modules.items);
    free(subject->constants.items);
    free(subject->template_values.items);
}
