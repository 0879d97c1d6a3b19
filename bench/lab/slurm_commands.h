// What a lab says to Slurm. All its jobs bear one name that no other job has, and it asks and cancels by that name.
#pragma once

#include "bench/lab/lab.h"

// Refuses an option of the user's that would break "one job on each machine, alone and once".
bool slurm_check_option(const char *option, Error *error);

// The settings, as in Command, that keep the user's variables from hiding jobs or changing their number.
CommandLine slurm_environment(void);

// Prints the job's number.
CommandLine sbatch_command(const Lab *lab, const Node *node, const char *job_name);

// Prints NUMBER|STATE|REASON for each job, including those that ended in the last few minutes.
CommandLine squeue_command(const char *job_name);

// Prints NAME|STATE|REASON for each machine.
CommandLine sinfo_command(const Lab *lab);

CommandLine scancel_command(const char *job_name);
