// A file's own launch, as a call that can be tried at other sizes.
#pragma once

#include "bench/user/user_kernel.h"

// The sizes at which a file's own launch says how the kernel is meant to be run.
typedef enum { OWN_NONE, OWN_ANY_SIZE, OWN_SQUARES, OWN_ONE_SIZE } OwnScope;

typedef struct {
    OwnScope scope;
    Launch launch;
    Shape size; // that the file uses, or all zeros if only running it would tell
} OwnLaunch;

// It depends on the call's roles, which say what the launch's variables stand for.
OwnLaunch own_launch(const UserKernel *kernel, const Call *call);
