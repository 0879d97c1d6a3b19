// How the user asked to see the rows.
#pragma once

#include "core/filters.h"

typedef struct {
    Language language;
    const Filters *filters;
    const char *baseline; // the variant that speed-ups divide by
    bool end_to_end;      // a GPU point's time includes allocation and transfers
} View;

static inline View view_default(Language language) {
    static const Filters none;
    return (View){language, &none, "serial", false};
}
