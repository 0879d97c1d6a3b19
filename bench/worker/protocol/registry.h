// Every variant and probe that this program knows, including those that it cannot run here.
#pragma once

#include "core/list.h"
#include "core/probe.h"

typedef LIST(Variant) Registry;

// The built-in variants, then those of the shared object that $GEMMLAB_PLUGIN names. Free `items` afterwards.
bool registry_load(Registry *registry, Error *error);

// The device's probes, ending with one that has no name.
const Probe *registry_probes(Device device);
