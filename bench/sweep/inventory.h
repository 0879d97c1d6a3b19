// What this machine has, and what it lacks. Workers find out, so that the parent never loads a driver or a library.
#pragma once

#include "bench/host/host.h"
#include "bench/sweep/settings.h"
#include "bench/worker/supervisor.h"

// Whether a library, or a device's own code, can run.
typedef struct {
    Device device;
    const Library *library; // or NULL
    bool works;
    bool falls_back;       // it would run on the host: its points are planned, and their rows say so
    ShortText description; // if it works
    Error why_not;         // if it does not
} Component;

// A variant's word that it cannot run a type on the first GPU, or with this build.
typedef struct {
    size_t index; // in the registry
    Type type;
    Error why;
} Refusal;

typedef struct {
    Host host;
    Survey survey;
    LIST(int) gpus;          // those chosen that work
    LIST(Error) failed_gpus; // those chosen that do not, where others do
    LIST(Component) components;
    LIST(Refusal) refusals; // only from inventory_take_all
} Inventory;

// Tries the GPUs that the settings choose, and the libraries of the variants that their filters allow.
// Fails if a GPU that was asked for by number cannot be used. Free the machine even then.
bool inventory_take(Inventory *machine, Supervisor *supervisor, const Registry *registry, const Settings *settings,
                    Error *error);

// The same for every GPU and every library, with a supervisor and a registry of its own. Free both even if it fails.
bool inventory_take_all(Registry *registry, Inventory *machine, Error *error);

// The component that keeps a family of variants from running here, or NULL if it can run. Of several components that
// fail for one cause, the first stands for all.
const Component *inventory_obstacle(const Inventory *machine, const Family *family);

// Whether a component fails, and is the first to fail for its cause.
bool inventory_is_obstacle(const Inventory *machine, const Component *component);

// The family's obstacle, if it leaves the family out of a sweep altogether.
const Component *inventory_lacks(const Inventory *machine, const Family *family);

// What the build's toolkit could not compile, with the way to get it; or NULL.
const char *inventory_lacks_wgmma(Language language);
const char *inventory_lacks_nvtx(Language language);

void inventory_free(Inventory *machine);
