#include "report/model/typed_filters.h"

#include <string.h>

Filters typed_filter(const Row *row, Axis axis) {
    Filters filters = {0};
    const String option = stringf(" --%s ", axis_name(axis));
    const char *found = strstr(row->sweep, option.text);
    if (!found) return filters;
    found += strlen(option.text);
    char *list = new_string("%.*s", (int)strcspn(found, " "), found);
    if (!filters_add(&filters, axis, list, &(Error){0})) filters_free(&filters);
    free(list);
    return filters;
}
