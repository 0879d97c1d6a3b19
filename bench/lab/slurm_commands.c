#include "bench/lab/slurm_commands.h"

#include <string.h>
#include <unistd.h>

#include "bench/lab/slurm_files.h"
#include "core/prefix.h"

// sbatch takes any unambiguous beginning of a long option, and a short one's value with no space. Short
// options that take no value may come before another, as in -vs.
static bool spells(const char *option, const char *name) {
    return name[1] == '-' ? strncmp(option, name, strcspn(option, "=")) == 0 && option[1] == '-'
                          : option[1 + strspn(option + 1, "HOv")] == name[1];
}

bool slurm_check_option(const char *option, Error *error) {
    static const char *const ours[] = {
        "--array", "-a", "--clusters", "-M", "--job-name", "-J", "--nodefile", "-F",          "--nodelist",
        "-w",      "-N", "--nodes",    "-W", "--wait",     "-Q", "--quiet",    "--test-only", "--wrap",
    };
    if (option[0] != '-' || !option[strspn(option, "-")] || memchr(option, ' ', strcspn(option, "=")))
        return fail(error, EXIT_USAGE, "--sbatch takes one option as one word, such as --partition=gpu, not '%s'",
                    option);
    for (size_t i = 0; i < COUNT(ours); i++)
        if (spells(option, ours[i]))
            return fail(error, EXIT_USAGE,
                        "--sbatch cannot take %s, since gemmlab follows one job on each machine: drop it", option);
    if (spells(option, "--oversubscribe") || spells(option, "-s") ||
        (spells(option, "--exclusive") && strchr(option, '=')))
        return fail(error, EXIT_USAGE,
                    "--sbatch cannot take %s, since other jobs on a machine would spoil its times: drop it", option);
    if (spells(option, "--requeue"))
        return fail(error, EXIT_USAGE,
                    "--sbatch cannot take %s: drop it, and repeat the command to finish a job that was cut short",
                    option);
    return true;
}

CommandLine slurm_environment(void) {
    static const char *const meddling[] = {"SQUEUE_",      "SCANCEL_",          "SINFO_",
                                           "SBATCH_WAIT=", "SBATCH_ARRAY_INX=", "SBATCH_CLUSTERS="};
    CommandLine settings = {0};
    for (char **setting = environ; *setting; setting++)
        for (size_t i = 0; i < COUNT(meddling); i++)
            if (starts_with(*setting, meddling[i]))
                command_add(&settings, "%.*s", (int)strcspn(*setting, "="), *setting);
    return settings;
}

static bool user_gave(const LabSettings *settings, const char *start) {
    for (size_t i = 0; i < settings->sbatch.count; i++)
        if (starts_with(settings->sbatch.items[i], start)) return true;
    return false;
}

static void ask_for_resources(CommandLine *command, const LabSettings *settings) {
    command_add(command, "--exclusive");
    const bool own_gpus = user_gave(settings, "--gres=") || user_gave(settings, "--gpus") || user_gave(settings, "-G");
    if (settings->gpus && !own_gpus) command_add(command, "--gres=gpu:%d", settings->gpus);
    // An exclusive job gets every CPU and GPU of its machine, but only the memory that it asks for. 0 is all of it.
    if (!user_gave(settings, "--mem=") && !user_gave(settings, "--mem-per-")) command_add(command, "--mem=0");
}

CommandLine sbatch_command(const Lab *lab, const Node *node, const char *job_name) {
    const LabSettings *settings = lab->settings;
    CommandLine command = {0};
    command_add_all(&command,
                    (const char *const[]){"sbatch", "--parsable", "--no-requeue", "--output=/dev/null", NULL});
    ask_for_resources(&command, settings);
    command_add_all(&command, command_words(&settings->sbatch));
    command_add(&command, "--nodes=1");
    command_add(&command, "--nodelist=%s", node->name);
    command_add(&command, "--job-name=%s", job_name);

    char *script = slurm_script_path(lab);
    const char *program = settings->program ? settings->program : lab->self;
    command_add_all(&command, (const char *const[]){script, node->name, node->log, program, "run", "--resume",
                                                    node->results, NULL});
    command_add_all(&command, command_words(&settings->sweep));
    free(script);
    return command;
}

CommandLine squeue_command(const char *job_name) {
    CommandLine command = {0};
    command_add_all(&command,
                    (const char *const[]){"squeue", "--all", "--states=all", "--noheader", "--format=%i|%T|%r", NULL});
    command_add(&command, "--user=%u", getuid()); // which spares a large cluster's controller
    command_add(&command, "--name=%s", job_name);
    return command;
}

CommandLine sinfo_command(const Lab *lab) {
    CommandLine command = {0};
    command_add_all(&command,
                    (const char *const[]){"sinfo", "--all", "--Node", "--noheader", "--format=%N|%T|%E", NULL});
    command_add(&command, "--nodes=%s", lab->settings->nodes);
    return command;
}

CommandLine scancel_command(const char *job_name) {
    CommandLine command = {0};
    command_add(&command, "scancel");
    command_add(&command, "--name=%s", job_name);
    return command;
}
