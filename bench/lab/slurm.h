// The engine for a cluster: a job on each machine, which writes straight into the shared results folder.
#pragma once

#include "bench/lab/lab.h"

extern const Engine slurm_engine;

// Cancels the jobs that a killed lab left in this folder. Unless the folder is `locked`, that lab may still be running,
// so they are only named.
void slurm_cancel_orphans(const Lab *lab, bool locked);
