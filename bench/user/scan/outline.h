// A file as a list of its functions and other declarations. It follows only brackets and semicolons, so code that
// would not compile has an outline too. A declaration that a macro expands to is not seen.
//
//   file = (item | "namespace" name? "{" file "}" | "extern" string "{" file "}")*
//   item = ("template" "<" ... ">")? (... name "(" ... ")" ... "{" ... "}" | ... ";")
#pragma once

#include "bench/user/scan/macros.h"
#include "bench/user/scan/source.h"

typedef struct {
    Span whole;
    const char *namespaces; // those around it, as in "lab::"
    const Token *name;      // of a function with a body; the rest is empty for any other declaration
    Span template_parameters, parameters, body;
    bool is_global;       // it is __global__
    bool openmp, openacc; // it holds such a pragma
} Item;

typedef struct {
    const Source *source;
    const Defines *defines;
    Tokens code; // what the preprocessor keeps, less the directives, and with macros as they are written
    Macros macros;
    LIST(Item) items;
    NameIndex declarations; // the items, by the names that they declare
    NameIndex implicit;  // the items that take effect with no mention of a name: device operators and using-directives
    NameIndex operators; // the host's operator functions, outside any class
    NameIndex uploaded;  // the variables that are passed to cudaMemcpyToSymbol
    StringSet strings;
} Outline;

// `active` is the source's tokens that the preprocessor keeps, in its order. The source and the defines must outlast
// the outline.
Outline outline_make(const Source *source, const Spans *active, const Defines *defines);

// Whether the file defines or declares the name, outside any function.
bool outline_declares(const Outline *outline, const Token *name);

// The item that starts `rest`, which may also be the inside of a class.
Item item_read(Span rest);

// Like span_split, but a comma inside a template's brackets parts nothing. Free `items` afterwards.
Spans parameters_split(Span list);

// The name that a parameter declares, or NULL.
const Token *parameter_name(Span parameter);

// Whether a template's parameter stands for a type.
bool parameter_is_type(Span parameter);

typedef LIST(const Token *) Names;

// The names that an item declares. Free `items` afterwards.
Names item_names(const Item *item);

// A token of the outline's code as it stands in its file, with the directives and inactive branches that lie between it
// and the token before.
Span outline_extent(const Outline *outline, const Token *token);

void outline_free(Outline *outline);
