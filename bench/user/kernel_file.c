#include "bench/user/kernel_file.h"

#include <ctype.h>
#include <string.h>

#include "bench/user/call.h"

enum { MAX_SETTINGS = 256, MAX_VALUE_LENGTH = 512 };

void kernel_files_free(KernelFiles *files) {
    FOR_EACH (file, files) {
        free(file->defines.items);
        free(file->extras.items);
    }
    free(files->items);
    *files = (KernelFiles){0};
}

Strings split_list(const char *list) {
    Strings expressions = {0};
    for (const char *end = list;; list = ++end) {
        for (int depth = 0; *end && (*end != ',' || depth > 0); end++) depth += (*end == '(') - (*end == ')');
        const char *last = end;
        list += strspn(list, " ");
        while (last > list && last[-1] == ' ') last--;
        APPEND(&expressions, stringf("%.*s", (int)(last - list), list));
        if (!*end) return expressions;
    }
}

static bool check_expressions(const char *option, const char *list, size_t most, const char *example, Error *error) {
    if (!list) return true;
    Strings expressions = split_list(list);
    bool ok = expressions.count <= most;
    for (size_t i = 0; ok && i < expressions.count; i++) ok = call_understands(expressions.items[i].text);
    free(expressions.items);
    return ok ||
           fail(error, EXIT_USAGE, "--%s '%s' is not understood: use numbers, m, n, k, block.x and block.y, as in %s",
                option, list, example);
}

static bool check_define(const char *define, Error *error) {
    size_t length = 0;
    while (isalnum((unsigned char)define[length]) || define[length] == '_') length++;
    bool ok = length > 0 && length < 64 && !isdigit((unsigned char)*define) && define[length] == '=';
    Strings values = split_list(define + length + ok);
    for (size_t i = 0; ok && i < values.count; i++) {
        const char *value = values.items[i].text;
        ok = *value && strlen(value) <= MAX_VALUE_LENGTH && !strchr(value, '\n') &&
             (!expression_mentions(value, POINT_NAMES) || call_understands(value));
    }
    free(values.items);
    return ok || fail(error, EXIT_USAGE, "--define '%s' is not understood: write TILE=8,16,32 or N=n", define);
}

static bool read_layout(const char *layout, Set *column_major) {
    Strings items = split_list(layout);
    bool ok = items.count == 1 || items.count == OPERAND_COUNT;
    for (Operand operand = 0; ok && operand < OPERAND_COUNT; operand++) {
        const char *order = items.items[operand % items.count].text;
        if (strcmp(order, "col") == 0)
            *column_major |= SET(operand);
        else
            ok = strcmp(order, "row") == 0;
    }
    free(items.items);
    return ok;
}

Set kernel_file_column_major(const KernelFile *file) {
    Set column_major = 0;
    return file->layout && read_layout(file->layout, &column_major) ? column_major : 0;
}

bool kernel_file_check(const KernelFile *file, Error *error) {
    if (file->layout && !read_layout(file->layout, &(Set){0}))
        return fail(error, EXIT_USAGE,
                    "--layout '%s' is not understood: write col, or row or col for each operand, as in row,col,row",
                    file->layout);
    for (size_t i = 0; i < file->defines.count; i++)
        if (!check_define(file->defines.items[i], error)) return false;
    if (kernel_file_setting_count(file) > MAX_SETTINGS)
        return fail(error, EXIT_USAGE, "--define gives over %d combinations: shorten the lists", MAX_SETTINGS);
    if (file->name && (!*file->name || strchr(file->name, ',') || strlen(file->name) >= 64))
        return fail(error, EXIT_USAGE, "--name takes a short label without commas, not '%s'", file->name);
    return check_expressions("grid", file->grid, AXES, "'(n+15)/16,(m+15)/16'", error) &&
           check_expressions("shared", file->shared, 1, "'2*block.x*block.y*4'", error);
}

bool kernel_ops_check(Set ops, Error *error) {
    return !set_has_several(ops) || fail(error, EXIT_USAGE, "a kernel computes one operation: give one --op");
}

size_t kernel_file_setting_count(const KernelFile *file) {
    size_t settings = 1;
    for (size_t i = 0; i < file->defines.count && settings <= MAX_SETTINGS; i++) {
        Strings values = split_list(strchr(file->defines.items[i], '=') + 1);
        settings *= values.count;
        free(values.items);
    }
    return settings;
}

Defines kernel_file_setting(const KernelFile *file, size_t number) {
    Defines defines = {0};
    for (size_t i = 0; i < file->defines.count; i++) {
        const char *define = file->defines.items[i], *sign = strchr(define, '=');
        Strings values = split_list(sign + 1);
        const String value = values.items[number % values.count];
        APPEND(&defines, (Define){stringf("%.*s", (int)(sign - define), define), value,
                                  expression_mentions(value.text, POINT_NAMES)});
        number /= values.count;
        free(values.items);
    }
    return defines;
}

String kernel_file_label(const KernelFile *file) {
    if (file->name) return stringf("%s", file->name);
    const char *slash = strrchr(file->path, '/'), *name = slash ? slash + 1 : file->path, *dot = strrchr(name, '.');
    const int length = (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name));
    return stringf("%.*s", length < 128 ? length : 128, name);
}
