// The scripts, prose and reference run that are compiled into the program.
#pragma once

// By its path in the source tree.
__attribute__((format(printf, 1, 2))) const char *asset_text(const char *path_format, ...);
