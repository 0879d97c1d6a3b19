// How the user asked to see the rows.
#pragma once

#include "core/filters.h"

// A source file to print at the end of a study. Both are UTF-8.
typedef struct {
    char *name, *text;
} Listing;

// What the user adds to a study. Start it as {0}.
typedef struct {
    const char *title, *author; // or NULL
    LIST(Listing) listings;
} Authorship;

typedef struct {
    Language language;
    const Filters *filters;
    const char *baseline; // the variant that speed-ups divide by
    bool end_to_end;      // a GPU point's time includes allocation and transfers
    Authorship authorship;
} View;

static inline View view_default(Language language) {
    static const Filters none;
    return (View){language, &none, "serial", false};
}
