// What to say of a function that we cannot call: which parameter is in the way, and a wrapper to start from.
#pragma once

#include "bench/user/user_kernel.h"

// These set the error, and return false. `slots` are those in the way.
bool obstacle_refuse(const UserKernel *kernel, Set slots, Error *error);

// For a function that the glue cannot even be compiled with, so that only its text is known.
bool obstacle_refuse_unknown(const UserKernel *kernel, Error *error);

// Asks for the values of a template's parameters, after ours have failed.
bool obstacle_refuse_template(const UserKernel *kernel, Error *error);
