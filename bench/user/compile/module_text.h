// The whole text of a module: our glue, the user's code, and the few lines that join them.
#pragma once

#include "bench/user/compile/toolchain.h"
#include "bench/user/scan/slots.h"

typedef struct {
    const Outline *outline;
    const Toolchain *toolchain;
    const Defines *defines; // with plain values

    // With needs and no function, the module is the program itself. With neither, the text is the user's whole file,
    // which is compiled only to see its errors.
    const Item *function;
    const Dependencies *needs;
    String template_arguments; // with their brackets, or ""
    const Slots *slots;
} ModuleText;

// The file that a compiler blames for an error in the joining lines.
#define GLUE_NAME "gemmlab-glue"

// The texts, as rewrite.h describes them.
Lines module_texts(const ModuleText *parts);
