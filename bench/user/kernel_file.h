// A user's file, with the KERNEL options that followed it on the command line.
#pragma once

#include "bench/user/scan/macros.h"
#include "core/words.h"

typedef struct {
    const char *path;
    const char *entry, *name, *args, *grid, *shared, *layout; // each NULL unless it was given
    LIST(const char *) defines;                               // as in "TILE=8,16,32"
    LIST(const char *) extras;                                // each --with
    bool host_pointers;
} KernelFile;

typedef LIST(KernelFile) KernelFiles;

void kernel_files_free(KernelFiles *files);

// Refuses what is wrong with the options whatever the file holds.
bool kernel_file_check(const KernelFile *file, Error *error);

// Refuses an --op that names more than one operation.
bool kernel_ops_check(Set ops, Error *error);

// How many ways there are to take one value from each --define.
size_t kernel_file_setting_count(const KernelFile *file);

// One of those ways. Free `items` afterwards.
Defines kernel_file_setting(const KernelFile *file, size_t number);

// The operands that --layout makes column-major.
Set kernel_file_column_major(const KernelFile *file);

// What --name gives, or else the file's name without its folder and ending.
String kernel_file_label(const KernelFile *file);

typedef LIST(String) Strings;

// The items of a list whose brackets may hold commas of their own. Free `items` afterwards.
Strings split_list(const char *list);
