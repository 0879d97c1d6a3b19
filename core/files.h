// Folders and whole writes, with errors that name the path.
#pragma once

#include <sys/types.h>

#include "core/error.h"

// Like `mkdir -p`, and checks that files can be made there.
bool make_folder(const char *path, Error *error);

// Writes every byte, or leaves the cause in errno.
bool write_all(int descriptor, const void *bytes, size_t size);

// Opens the file with `flags` such as O_TRUNC or O_EXCL, creating it with `mode` if need be, and writes the text.
bool write_file(const char *path, int flags, mode_t mode, const char *text, Error *error);

// Reads every byte. Fails at the end of the input too.
bool read_all(int descriptor, void *bytes, size_t size);

// Reads to the end of the input, or until it has over `limit` bytes, and adds a NUL that `size` does not count. Leaves
// the cause of a failure in errno. The caller frees the bytes even then.
bool read_file(const char *path, size_t limit, char **bytes, size_t *size);

// Takes the file's exclusive lock, or leaves the cause in errno: EWOULDBLOCK if another process keeps it. A holder gets
// a second to let go, since a child that a killed process had just forked shares its lock until it dies too.
bool lock_file(int descriptor);

// Sets the error from errno after a failure to create or write `path`, and returns false.
bool fail_to_write(const char *path, Error *error);

// Removes a folder and all that is in it, as far as it can.
void remove_folder(const char *path);
