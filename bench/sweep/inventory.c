#include "bench/sweep/inventory.h"

#include <stdlib.h>
#include <string.h>

#include "bench/sweep/selection.h"

typedef struct {
    Inventory *machine;
    Supervisor *supervisor;
    const Registry *registry;
    Reply reply;
} Explorer;

// Returns false only if the whole run must stop. What was tried and failed is in the reply.
static bool try(Explorer *explorer, RequestKind kind, Point point, bool *works, Error *error) {
    const Request request = {.kind = kind, .point = point, .language = error->language};
    const Asked asked =
        supervisor_ask(explorer->supervisor, lane_of(explorer->registry, &point), &request, 0, &explorer->reply);
    *works = asked == ASKED_OK;
    if (asked == ASKED_STOP) *error = explorer->reply.error;
    return asked != ASKED_STOP;
}

static const Part *find_part(const Inventory *machine, Device device, const Library *library) {
    for (size_t i = 0; i < machine->parts.count; i++)
        if (machine->parts.items[i].device == device && machine->parts.items[i].library == library)
            return &machine->parts.items[i];
    return NULL;
}

static bool try_libraries(Explorer *explorer, Device device, const Filters *filters, Error *error) {
    Inventory *machine = explorer->machine;
    for (size_t index = 0; index < explorer->registry->count; index++) {
        const Variant *variant = &explorer->registry->items[index];
        const Family *family = variant->family;
        if (family->device != device || !family->library || !selection_allows(filters, variant) ||
            find_part(machine, device, family->library))
            continue;
        const Point point = {KIND_POINT, device, device == DEVICE_GPU ? machine->gpus.items[0] : 0, index};
        Part part = {device, family->library};
        if (!try(explorer, REQUEST_OPEN, point, &part.works, error)) return false;
        part.falls_back = part.works && explorer->reply.outcome.reason == REASON_HOST_FALLBACK;
        if (part.falls_back) part.works = false;
        if (part.works) part.description = explorer->reply.outcome.library;
        part.why_not = explorer->reply.error;
        APPEND(&machine->parts, part);
    }
    return true;
}

static bool try_gpus(Explorer *explorer, const Settings *settings, Part *part, Error *error) {
    Inventory *machine = explorer->machine;
    const int first = settings->gpus == GPUS_ONE ? settings->gpu : 0;
    bool works = false;
    if (!try(explorer, REQUEST_SURVEY, (Point){KIND_CEILING, DEVICE_GPU, first}, &works, error)) return false;
    part->why_not = explorer->reply.error;
    if (!works) return true;
    machine->survey = explorer->reply.survey;
    if (first >= machine->survey.count)
        return fail(error, EXIT_MISSING, "there is no GPU %d: this machine's are numbered 0 to %d (see `gemmlab info`)",
                    first, machine->survey.count - 1);

    for (int gpu = first; gpu < (settings->gpus == GPUS_ALL ? machine->survey.count : first + 1); gpu++) {
        if (!try(explorer, REQUEST_OPEN, (Point){KIND_CEILING, DEVICE_GPU, gpu}, &works, error)) return false;
        if (works) {
            APPEND(&machine->gpus, gpu);
        } else {
            part->why_not = explorer->reply.error;
            APPEND(&machine->set_aside, part->why_not);
        }
    }
    part->works = machine->gpus.count > 0;
    if (!part->works) machine->set_aside.count = 0;
    return true;
}

bool inventory_take(Inventory *machine, Supervisor *supervisor, const Registry *registry, const Settings *settings,
                    Error *error) {
    *machine = (Inventory){.host = host_describe()};
    Explorer explorer = {machine, supervisor, registry};
    // The GPU comes last, so that its worker, which is slow to start, is still there for the first point.
    if (!try_libraries(&explorer, DEVICE_CPU, settings->filters, error)) return false;

    Part gpu = {DEVICE_GPU, .why_not = {.language = error->language}};
    if (settings->gpus == GPUS_NONE)
        error_set(&gpu.why_not, EXIT_USAGE, "--device none leaves the GPU out: drop it, or choose CPU variants");
    else if (!try_gpus(&explorer, settings, &gpu, error))
        return false;
    APPEND(&machine->parts, gpu);
    if (!gpu.works && settings->gpus == GPUS_ONE)
        return fail(error, EXIT_MISSING, "GPU %d cannot be used: %s", settings->gpu, gpu.why_not.message);
    return !gpu.works || try_libraries(&explorer, DEVICE_GPU, settings->filters, error);
}

static const Part *first_to_fail_like(const Inventory *machine, const Part *part) {
    const Part *first = machine->parts.items;
    while (first < part && (first->works || strcmp(first->why_not.message, part->why_not.message) != 0)) first++;
    return first;
}

const Part *inventory_obstacle(const Inventory *machine, const Family *family) {
    const Part *device = find_part(machine, family->device, NULL);
    if (device && !device->works) return device;
    const Part *library = find_part(machine, family->device, family->library);
    return library && !library->works ? first_to_fail_like(machine, library) : NULL;
}

bool inventory_is_obstacle(const Inventory *machine, const Part *part) {
    return !part->works && first_to_fail_like(machine, part) == part;
}

const Part *inventory_lacks(const Inventory *machine, const Family *family) {
    const Part *obstacle = inventory_obstacle(machine, family);
    return obstacle && !obstacle->falls_back ? obstacle : NULL;
}

void inventory_free(Inventory *machine) {
    free(machine->gpus.items);
    free(machine->set_aside.items);
    free(machine->parts.items);
}
