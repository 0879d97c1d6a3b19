// The builds of one user kernel, which differ in the values of --define.
#pragma once

#include "report/model/slice.h"

// The main track of each build that has a time, in the order of their values. The caller frees the items.
PointList builds_of(const Slice *slice, const RowPoint *variant);

typedef enum { DEFINE_NAMES, DEFINE_VALUES, DEFINE_BOTH } DefinePart;

// Of the defines that are not the same in all the builds, this build's: "TILE", "16" or "TILE=16".
String build_defines(const PointList *builds, const RowPoint *build, DefinePart part);
