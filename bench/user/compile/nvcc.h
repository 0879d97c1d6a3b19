// The nvcc that compiles a user's file, and what its toolkit has. It need not be the one that built the program, so its
// architectures and folders are queried at run time.
#pragma once

#include "core/command_line.h"
#include "core/error.h"
#include "core/string_value.h"

// Starts an empty command with nvcc, and with any flags that it needs to find a host compiler.
bool nvcc_start(CommandLine *line, Error *error);

// The rest take a command that nvcc_start has begun.

// Adds the flag for a GPU's code: machine code, or PTX if the card is newer than the toolkit.
bool nvcc_add_architecture(CommandLine *line, int capability, Error *error);

// Empty where the toolkit is spread over the system's own folders, as Debian's is.
typedef struct {
    String headers, libraries;
} ToolkitFolders;

ToolkitFolders nvcc_folders(const CommandLine *line);

// The linker's flag for one of the toolkit's shared libraries, such as "cublas".
String toolkit_library_flag(const ToolkitFolders *folders, const char *name);

// Writes the headers that every compilation needs under `folder`, and adds the flag that finds them.
bool nvcc_add_headers(CommandLine *line, const char *folder, Error *error);
