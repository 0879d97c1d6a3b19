// A file's own macros, for following a launch back to its numbers. `#` and `##` are not expanded.
#pragma once

#include "bench/user/scan/expression.h"
#include "bench/user/scan/name_index.h"

// One value of a --define. A tied one follows the size or the block, as N=n does.
typedef struct {
    String name, value;
    bool tied;
} Define;

typedef LIST(Define) Defines;

typedef struct {
    Tokens words; // owns what the rest points to
    const Token *name;
    bool takes_arguments;
    Span parameters, body;
    unsigned line;
} Macro;

// Start it as {0}, add the directives in order, and sort the index.
typedef struct {
    LIST(Macro) directives;
    NameIndex index;
} Macros;

// Takes over `words`, which are those of a #define or an #undef after its #.
void macros_add(Macros *macros, Tokens words, unsigned line);

// The definition that holds at the end of the file, or NULL.
const Macro *macros_find(const Macros *macros, const Token *name);

// The span with its macros replaced, except those in `kept`. It is empty if that goes too deep or grows too long.
// Free `items` afterwards.
Tokens macros_expand(const Macros *macros, Span span, const StringSet *kept);

void macros_free(Macros *macros);

// Or NULL.
const Define *defines_find(const Defines *defines, const Token *name);
