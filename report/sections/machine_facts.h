// What a machine is, and what it can do at best. The caller frees the tables.
#pragma once

#include "report/model/fleet.h"
#include "report/output/table.h"

Table facts_table(const Machine *machine, Language language);
Table ceilings_table(const Machine *machine, Language language);

// Such as "79.2 GiB", or "" for a file that does not say.
String gpu_memory_text(const Machine *machine, Language language);
