// Follows an expression back through macros and variables, until only numbers and the problem's sizes are left.
#pragma once

#include "bench/user/scan/outline.h"

// A name, or a name with a member, that stands for an expression: the variable that a launch passes as `n`, say.
typedef struct {
    Span name;
    String meaning;
} Binding;

typedef LIST(Binding) Bindings;

// Where an expression stands.
typedef struct {
    const Outline *outline;
    const Item *function; // or NULL, outside any
    const Token *at;      // in the outline's code: only what comes before counts
    const Bindings *bindings;
} Scope;

// Fails if it depends on anything that only running the program would tell.
bool resolve_number(Scope scope, Span tokens, String *expression);

// The same for one side of a dim3, or of a number that stands for one: 0 is x.
bool resolve_side(Scope scope, Span tokens, int axis, String *expression);

// The value of an expression that depends on nothing but constants.
bool resolve_constant(Scope scope, Span tokens, double *value);

// The plain name that a variable was last set to, as `N` in `int width = N`; or NULL.
const Token *resolve_alias(Scope scope, const Token *name);
