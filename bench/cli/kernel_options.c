#include "bench/cli/kernel_options.h"

#include <string.h>

const Option kernel_options[KERNEL_OPTION_COUNT] = {
    [KERNEL_ENTRY] = {"entry", "FUNCTION", TR("the kernel or function to call, where the file has several")},
    [KERNEL_NAME] = {"name", "LABEL", TR("its name in tables and charts; by default, the file's")},
    [KERNEL_ARGS] = {"args", "ROLES", TR("its parameters in order, as in a,b,c,m,n,k or a,y,m,n,x=@weights")},
    [KERNEL_GRID] = {"grid", "X,Y", TR("its grid, as in '(n+15)/16,(m+15)/16'")},
    [KERNEL_SHARED] = {"shared", "BYTES", TR("its dynamic shared memory, as in '2*block.x*block.y*4'")},
    [KERNEL_LAYOUT] = {"layout", "row|col", TR("how its matrices are stored; or one for each, as in row,col,row")},
    [KERNEL_DEFINE] = {"define", "NAME=LIST", TR("values for a macro, as in TILE=8,16,32, N=n or TILE=block.x")},
    [KERNEL_WITH] = {"with", "FILE|-ARG",
                     TR("a further source file, or an argument for the compiler, as in -lopenblas"), .passed_on = true},
    [KERNEL_HOST_POINTERS] = {"host-pointers", NULL, TR("give a host function pointers to host memory")},
};

// As with any other option, a later value for a name replaces the earlier.
static void give_define(KernelFile *file, const char *define) {
    const size_t name_and_sign = strcspn(define, "=") + 1;
    for (size_t i = 0; i < file->defines.count; i++) {
        if (strncmp(file->defines.items[i], define, name_and_sign) != 0) continue;
        file->defines.items[i] = define;
        return;
    }
    APPEND(&file->defines, define);
}

static void give(KernelFile *file, KernelOption option, const char *value) {
    const char **const texts[] = {&file->entry, &file->name, &file->args, &file->grid, &file->shared, &file->layout};
    if (option == KERNEL_DEFINE)
        give_define(file, value);
    else if (option == KERNEL_WITH)
        APPEND(&file->extras, value);
    else if (option == KERNEL_HOST_POINTERS)
        file->host_pointers = true;
    else
        *texts[option] = value;
}

static KernelFile file_like(const KernelFile *common, const char *path) {
    KernelFile file = *common;
    file.path = path;
    file.defines = (__typeof__(file.defines)){0};
    for (size_t i = 0; i < common->defines.count; i++) APPEND(&file.defines, common->defines.items[i]);
    file.extras = (__typeof__(file.extras)){0};
    for (size_t i = 0; i < common->extras.count; i++) APPEND(&file.extras, common->extras.items[i]);
    return file;
}

bool kernel_files_read(const Arguments *arguments, size_t first, size_t naming, KernelFiles *files, Error *error) {
    KernelFile common = {0};
    const char *stray = NULL;
    FOR_EACH (given, &arguments->given) {
        if (given->option == naming) APPEND(files, file_like(&common, given->value));
        if (given->option < first || given->option >= first + KERNEL_OPTION_COUNT) continue;
        give(files->count ? &files->items[files->count - 1] : &common, (KernelOption)(given->option - first),
             given->value);
        stray = kernel_options[given->option - first].name;
    }
    free(common.defines.items);
    free(common.extras.items);
    if (stray && files->count == 0 && naming != GIVEN_OPERAND)
        return fail(error, EXIT_USAGE, "--%s belongs to a file: put --kernel FILE before it", stray);
    FOR_EACH (file, files)
        if (!kernel_file_check(file, error)) return false;
    return true;
}
