#include "bench/sweep/inventory.h"

#include <string.h>

#include "bench/sweep/selection.h"
#include "build_facts.h"

typedef struct {
    Inventory *machine;
    Supervisor *supervisor;
    const Registry *registry;
    Reply reply;
} InventoryTask;

// Returns false only if the whole run must stop. What was tried and failed is in the reply.
static bool ask_worker(InventoryTask *task, RequestKind kind, Point point, bool *works, Error *error) {
    const Request request = {.kind = kind, .point = point, .language = error->language};
    const RequestStatus status =
        supervisor_ask(task->supervisor, worker_kind_of(task->registry, &point), &request, 0, &task->reply);
    *works = status == REQUEST_OK;
    if (status == REQUEST_ABORTED) *error = task->reply.error;
    return status != REQUEST_ABORTED;
}

static const Component *find_component(const Inventory *machine, Device device, const Library *library) {
    FOR_EACH (component, &machine->components)
        if (component->device == device && component->library == library) return component;
    return NULL;
}

static bool try_libraries(InventoryTask *task, Device device, const Filters *filters, Error *error) {
    Inventory *machine = task->machine;
    for (size_t index = 0; index < task->registry->count; index++) {
        const Variant *variant = &task->registry->items[index];
        const Family *family = variant->family;
        if (family->device != device || !family->library || !selection_allows(filters, variant) ||
            find_component(machine, device, family->library))
            continue;
        const Point point = {KIND_POINT, device, device == DEVICE_GPU ? machine->gpus.items[0] : 0, index};
        Component component = {device, family->library};
        if (!ask_worker(task, REQUEST_OPEN, point, &component.works, error)) return false;
        component.falls_back = component.works && task->reply.outcome.reason == REASON_HOST_FALLBACK;
        if (component.falls_back) component.works = false;
        if (component.works) component.description = task->reply.outcome.library;
        component.why_not = task->reply.error;
        APPEND(&machine->components, component);
    }
    return true;
}

static bool try_gpus(InventoryTask *task, const Settings *settings, Component *component, Error *error) {
    Inventory *machine = task->machine;
    const int first = settings->gpus == GPUS_ONE ? settings->gpu : 0;
    bool works = false;
    if (!ask_worker(task, REQUEST_SURVEY, (Point){KIND_CEILING, DEVICE_GPU, first}, &works, error)) return false;
    component->why_not = task->reply.error;
    if (!works) return true;
    machine->survey = task->reply.survey;
    if (first >= machine->survey.count)
        return fail(error, EXIT_MISSING, "there is no GPU %d: this machine's are numbered 0 to %d (see `gemmlab info`)",
                    first, machine->survey.count - 1);

    for (int gpu = first; gpu < (settings->gpus == GPUS_ALL ? machine->survey.count : first + 1); gpu++) {
        if (!ask_worker(task, REQUEST_OPEN, (Point){KIND_CEILING, DEVICE_GPU, gpu}, &works, error)) return false;
        if (works) {
            APPEND(&machine->gpus, gpu);
        } else {
            component->why_not = task->reply.error;
            APPEND(&machine->failed_gpus, component->why_not);
        }
    }
    component->works = machine->gpus.count > 0;
    if (!component->works) machine->failed_gpus.count = 0;
    return true;
}

bool inventory_take(Inventory *machine, Supervisor *supervisor, const Registry *registry, const Settings *settings,
                    Error *error) {
    *machine = (Inventory){.host = host_describe()};
    InventoryTask task = {machine, supervisor, registry};
    // The GPU comes last, so that its worker, which is slow to start, is still there for the first point.
    if (!try_libraries(&task, DEVICE_CPU, settings->filters, error)) return false;

    Component gpu = {DEVICE_GPU, .why_not = {.language = error->language}};
    if (settings->gpus == GPUS_NONE)
        error_set(&gpu.why_not, EXIT_USAGE, "--device none leaves the GPU out: drop it, or choose CPU variants");
    else if (!try_gpus(&task, settings, &gpu, error))
        return false;
    APPEND(&machine->components, gpu);
    if (!gpu.works && settings->gpus == GPUS_ONE)
        return fail(error, EXIT_MISSING, "GPU %d cannot be used: %s", settings->gpu, gpu.why_not.message);
    return !gpu.works || try_libraries(&task, DEVICE_GPU, settings->filters, error);
}

// Each is asked about a problem that is small enough for any variant.
static bool ask_gpu_variants(InventoryTask *task, Error *error) {
    Inventory *machine = task->machine;
    for (size_t index = 0; index < task->registry->count && machine->gpus.count; index++) {
        const Variant *variant = &task->registry->items[index];
        if (variant->family->device != DEVICE_GPU || inventory_obstacle(machine, variant->family)) continue;
        Point point = {KIND_POINT, DEVICE_GPU,    machine->gpus.items[0],
                       index,      {variant->op}, operation(variant->op)->default_block};
        if (!operation_shape(variant->op, (Size){{64}, 1}, &point.problem.shape, error)) return false;
        for (point.problem.type = TYPE_F32; point.problem.type < TYPE_COUNT; point.problem.type++) {
            bool works = false;
            if (!(variant->types & SET(point.problem.type))) continue;
            if (!ask_worker(task, REQUEST_OPEN, point, &works, error)) return false;
            if (works && task->reply.outcome.reason == REASON_UNSUPPORTED)
                APPEND(&machine->refusals, (Refusal){index, point.problem.type, task->reply.error});
        }
    }
    return true;
}

bool inventory_take_all(Registry *registry, Inventory *machine, Error *error) {
    *registry = (Registry){0};
    *machine = (Inventory){0};
    const Settings everything = {.filters = &(Filters){0}, .gpus = GPUS_ALL};
    Supervisor supervisor;
    const bool ok = supervisor_open(&supervisor, error) && registry_load(registry, error) &&
                    inventory_take(machine, &supervisor, registry, &everything, error) &&
                    ask_gpu_variants(&(InventoryTask){machine, &supervisor, registry}, error);
    supervisor_close(&supervisor);
    if (supervisor.interrupted_by) raise(supervisor.interrupted_by);
    return ok;
}

static const Component *first_to_fail_like(const Inventory *machine, const Component *component) {
    const Component *first = machine->components.items;
    while (first < component && (first->works || strcmp(first->why_not.message, component->why_not.message) != 0))
        first++;
    return first;
}

const Component *inventory_obstacle(const Inventory *machine, const Family *family) {
    const Component *device = find_component(machine, family->device, NULL);
    if (device && !device->works) return device;
    const Component *library = find_component(machine, family->device, family->library);
    return library && !library->works ? first_to_fail_like(machine, library) : NULL;
}

bool inventory_is_obstacle(const Inventory *machine, const Component *component) {
    return !component->works && first_to_fail_like(machine, component) == component;
}

const Component *inventory_lacks(const Inventory *machine, const Family *family) {
    const Component *obstacle = inventory_obstacle(machine, family);
    return obstacle && !obstacle->falls_back ? obstacle : NULL;
}

const char *inventory_lacks_wgmma(Language language) {
    if (!BUILD_HAS_CUDA || BUILD_HAS_WGMMA) return NULL;
    return tr(language, "this build's toolkit cannot compile the wgmma kernels, so on an H100 or H200 `tensor` and "
                        "`split` take slower paths: build with CUDA 12 or later");
}

const char *inventory_lacks_nvtx(Language language) {
    if (!BUILD_HAS_CUDA || BUILD_HAS_NVTX) return NULL;
    return tr(language, "this build's toolkit has no NVTX headers, which --counters and --once's ranges need: install "
                        "them (cuda-nvtx-dev in conda), and run ./bootstrap again");
}

void inventory_free(Inventory *machine) {
    free(machine->refusals.items);
    free(machine->gpus.items);
    free(machine->failed_gpus.items);
    free(machine->components.items);
}
