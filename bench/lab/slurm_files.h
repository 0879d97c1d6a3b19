// What a Slurm lab keeps in logs/: the batch script, and for as long as it may have jobs, a record named after them.
#pragma once

#include "bench/lab/lab.h"

// The script's path, which the caller frees. Everything that varies is an argument: MACHINE LOG COMMAND...
char *slurm_script_path(const Lab *lab);

// Writes the script, and the record of the jobs that will have this name.
bool slurm_write_files(const Lab *lab, const char *job_name, Error *error);

void slurm_remove_record(const Lab *lab, const char *job_name);

// The job names that have a record. Those that came with a copy of another folder are passed over.
Lines slurm_recorded_names(const Lab *lab);
