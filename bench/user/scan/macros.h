// A file's macros, as far as following a launch or an #if needs them. The compiler has the last word on both.
#pragma once

#include "bench/user/scan/expression.h"
#include "bench/user/scan/tokens.h"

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
} Macro;

typedef LIST(Macro) Macros;

// Takes over `words`, which are those of a #define after its #.
void macros_add(Macros *macros, Tokens words);

void macros_remove(Macros *macros, const Token *name);

// The latest definition, or NULL.
const Macro *macros_find(const Macros *macros, const Token *name);

// The span with its macros replaced, except those in `kept`. It is empty if that goes too deep or grows too long.
// Free `items` afterwards.
Tokens macros_expand(const Macros *macros, Span span, const StringSet *kept);

// The value of the condition of an #if.
bool macros_hold(const Macros *macros, Span condition);

void macros_free(Macros *macros);

// Or NULL.
const Define *defines_find(const Defines *defines, const Token *name);
