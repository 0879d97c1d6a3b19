// What a machine gets over ssh: a tar archive on its stdin, and a fixed script that unpacks it and starts the agent.
// Whatever the user typed travels in the archive, so none of it meets a shell.
#pragma once

#include "bench/lab/lab.h"

extern const char bundle_script[];

// The script's last line, which it prints after it has cleared up.
#define BUNDLE_END "<end>"

// Machines that share a bundle do not know which of them they are. Their rows give this as the host.
#define BUNDLE_ANY_HOST "<host>"

// Makes a file with no name, which the caller closes. With a node, it is for that one alone, and holds its rows.
bool bundle_pack(const Lab *lab, const Node *node, int *descriptor, Error *error);
