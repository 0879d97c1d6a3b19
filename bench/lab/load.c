#include "bench/lab/load.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "bench/lab/tail.h"
#include "bench/lab/tool.h"

typedef struct {
    double all, idle;
} Ticks;

static Ticks read_ticks(void) {
    enum { USER, NICE, SYSTEM, IDLE, IO_WAIT, INTERRUPTS, SOFT_INTERRUPTS, STOLEN, FIELD_COUNT };
    Ticks ticks = {0};
    Tail file = tail_open("/proc/stat");
    char *line = tail_line(&file), *next = line ? strchr(line, ' ') : NULL;
    for (int field = USER; next && field < FIELD_COUNT; field++) {
        const double count = strtod(next, &next);
        ticks.all += count;
        if (field == IDLE || field == IO_WAIT) ticks.idle += count;
    }
    tail_close(&file);
    return ticks;
}

double cpu_load(void) {
    const Ticks before = read_ticks();
    sleep(1);
    const Ticks after = read_ticks();
    return after.all > before.all ? 100 * (1 - (after.idle - before.idle) / (after.all - before.all)) : 0;
}

// nvidia-smi is asked rather than NVML, so that a driver that hangs takes only that process with it.
double gpu_load(void) {
    CommandLine command = {0};
    command_add_all(&command, (const char *const[]){"nvidia-smi", "--query-gpu=utilization.gpu",
                                                    "--format=csv,noheader,nounits", NULL});
    Lines lines = {0};
    double load = 0;
    tool_run(&command, NULL, (Watcher){0}, &lines, &(Error){0});
    for (size_t i = 0; i < lines.count; i++) load = fmax(load, strtod(lines.items[i], NULL));
    lines_free(&lines);
    lines_free(&command);
    return load;
}
