// The engine for a room with no scheduler: ClusterShell's clush, which runs the user's ssh.
//
// clush gives all its machines the same input. So one call serves all those that start from nothing, and a machine
// that must be sent its earlier rows has a call of its own.
#pragma once

#include "bench/lab/lab.h"

extern const Engine ssh_engine;
