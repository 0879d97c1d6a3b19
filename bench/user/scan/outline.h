// A file as a list of its functions and other declarations. It follows only brackets and semicolons, so code that
// would not compile has an outline too.
#pragma once

#include "bench/user/scan/macros.h"

typedef struct {
    Span whole;
    String namespaces; // the namespaces around it, as in "lab::"
    const Token *name; // of a function with a body; the rest is empty for any other declaration
    Span template_parameters, parameters, body;
    bool is_global; // it is __global__
} Item;

typedef struct {
    const char *text;
    const Defines *defines;
    Tokens all;     // as they were cut
    Tokens code;    // without the directives, and without the branches of #if that are not taken
    Tokens pragmas; // those in the branches that are
    Macros macros;
    char *predefined;
    LIST(Item) items;
} Outline;

// The text and the defines must outlast the outline.
Outline outline_make(const char *text, bool cuda, const Defines *defines);

// The name that a parameter declares, or NULL.
const Token *parameter_name(Span parameter);

// Whether a template's parameter stands for a type.
bool parameter_is_type(Span parameter);

typedef LIST(const Token *) Names;

// The names that an item declares. Free `items` afterwards.
Names item_names(const Item *item);

// Whether a token of the file's text lies within the item.
bool item_holds(const Item *item, const Token *token);

void outline_free(Outline *outline);
