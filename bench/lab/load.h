// How much of this machine others are using, as a percentage. What cannot be found out counts as 0.
#pragma once

// Over all the CPUs, in the coming second.
double cpu_load(void);

// Of the busiest GPU.
double gpu_load(void);
