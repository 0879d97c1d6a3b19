// What the name of a parameter, a member or a variable suggests.
#pragma once

#include <stdbool.h>

#include "core/string_value.h"

#define ROW_WORDS "rows row nrows numrows height h"
#define COLUMN_WORDS "cols col ncols numcols columns column width w"
#define COUNT_WORDS "total size count elements elems numel len length num"
#define TILE_COUNT_WORDS "tiles ntiles phases blocks nblocks steps"
#define RADIUS_WORDS "radius r rad half halo"
#define FILTER_WORDS "mask filter kernel k ks ksize span " RADIUS_WORDS
#define TILE_WORDS "tile block bs blocksize tilesize"

// Whether one of a name's words is among `words`: d_matA2 has d, mat, a and 2.
bool name_has(const String *name, const char *words);

// Whether it plainly means a side of a matrix.
bool name_is_side(const String *name);
