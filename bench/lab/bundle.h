// What a machine gets over ssh: a tar archive on its stdin, and a fixed script that unpacks it and starts the agent.
// Whatever the user typed travels in the archive, so none of it meets a shell.
#pragma once

#include "bench/lab/lab.h"

extern const char parcel_script[];

// The script's last line, which it prints after it has cleared up.
#define PARCEL_END "<end>"

// Machines that share a parcel do not know which of them they are. Their rows give this as the host.
#define PARCEL_ANY_HOST "<host>"

// Makes a file with no name, which the caller closes. With a node, it is for that one alone, and holds its rows.
bool parcel_pack(const Lab *lab, const Node *node, int *descriptor, Error *error);
