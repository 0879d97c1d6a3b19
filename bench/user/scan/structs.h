// The data members of a struct or class that holds a matrix. Base classes are not followed.
//
//   struct = ("struct" | "class") ... "{" (label ":" | function | declaration)* "}"
#pragma once

#include "bench/user/scan/outline.h"

typedef enum { MEMBER_SCALAR, MEMBER_POINTER, MEMBER_ARRAY } MemberKind; // a std::vector counts as a pointer

typedef struct {
    const Token *name;
    MemberKind kind;
} Member;

typedef LIST(Member) Members;

// The members of the struct that `type` is, or points or refers to, through any typedefs. There are none if it is
// another type, or a struct that the file does not define. Free `items` afterwards.
Members struct_members(const Outline *outline, Span type);

// Whether `type` is a pointer or a std::vector, through any typedefs.
bool type_holds_elements(const Outline *outline, Span type);
