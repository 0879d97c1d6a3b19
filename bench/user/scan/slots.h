// The places through which a function gets its operands and numbers. Each is called a slot, and the compiler will say
// what type it has.
#pragma once

#include "bench/user/scan/dependencies.h"

typedef enum {
    SLOT_PARAMETER, // for a matrix in a struct, the member that has its elements
    SLOT_MEMBER,    // another member of such a struct
    SLOT_DEVICE,    // a __constant__ or __device__ variable
    SLOT_GLOBAL,    // a number, a handle or an array that the rest of the program would have set
    SLOT_RESULT,    // a matrix, or a sum, that the function returns
} SlotKind;

typedef struct {
    SlotKind kind;
    const char *namespaces; // of a variable
    const Token *name;      // of a variable, or of the parameter if it has one
    size_t parameter;       // its place among them
    const Token *member;    // or NULL
    bool is_sole;           // it is the only member of its struct that is a number
    bool is_array;          // it is a global that has elements
    bool is_stored_to;      // likewise, and the function assigns to them
    bool is_number;         // it is a result, and a single number
    bool is_optional;       // it need not be given a value
} Slot;

typedef LIST(Slot) Slots;

// The parameters come first, in their order. `named` has the variables that options give values to. The search stops
// once there are over `most`. Free `items` afterwards.
Slots slots_of(const Outline *outline, const Item *function, const Dependencies *needs, const StringSet *named,
               size_t most);

// As messages and --args spell it: `n`, `a.rows`, `lab::weights` or `return`.
String slot_name(const Slot *slot);

// Whether a function's return type looks like a matrix: a pointer, a vector, or a struct with elements.
bool returns_elements(const Outline *outline, const Item *function);

// Whether its return type looks like a number.
bool returns_number(const Item *function);
