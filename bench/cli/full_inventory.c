#include "bench/cli/full_inventory.h"

bool full_inventory(Registry *registry, Inventory *machine, Error *error) {
    *registry = (Registry){0};
    *machine = (Inventory){0};
    const Settings everything = {.filters = &(Filters){0}, .gpus = GPUS_ALL};
    Supervisor supervisor;
    const bool ok = supervisor_open(&supervisor, error) && registry_load(registry, error) &&
                    inventory_take(machine, &supervisor, registry, &everything, error);
    supervisor_close(&supervisor);
    if (supervisor.interrupted_by) raise(supervisor.interrupted_by);
    return ok;
}
