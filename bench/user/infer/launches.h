// How a kernel might be launched: as the options say, or in one of the usual ways.
#pragma once

#include "bench/user/infer/roles.h"

typedef LIST(Block) Blocks;

// Adds the call with each usual launch, the likeliest first. `block` is the only block to use, or {0, 0}.
void launches_guess(const UserKernel *kernel, const Call *call, Block block, Calls *calls);

// The call with the likeliest of those, if it is a kernel's.
Call launches_first(const UserKernel *kernel, const Call *call);

// Where the likeliest takes a constant for a block's share of the output, gives the call the likeliest that has a
// thread for each element. Returns whether it did.
bool launches_plain(const UserKernel *kernel, Call *call);

// The same launch with rows and columns exchanged, which a square size cannot tell from it.
Call launches_mirror(Call call);

// The same launch in terms of n alone.
Call launches_square(Call call);

// Adds blocks that should do as well as `block`, unless a constant fixes its shape.
void launches_neighbours(const UserKernel *kernel, Block block, Blocks *blocks);

// Whether a block is of the family that the kernel is written for.
bool launches_suit(const UserKernel *kernel, Block own, Block block);

// Enough dynamic shared memory for a tile of each input.
String launches_two_tiles(const UserKernel *kernel);

// Puts --grid and --shared in place of the call's own, where they were given.
void launches_pin(const UserKernel *kernel, Call *call);

// A side that every tile and block of the call divides.
size_t launches_unit(const UserKernel *kernel, const Call *call);

// Whether it may well need a launch that we would not guess: it has several tiles, or a third axis.
bool launches_are_unusual(const UserKernel *kernel, const Call *call);

// The side of its only tile, if that has shared memory and more elements than a block has threads; or 0.
size_t launches_oversized_tile(const UserKernel *kernel, const Call *call);

// A thread for each element of a square tile, and a block for each tile.
void launches_cover_with_tile(Call *call, size_t tile);

// Whether the block's threads grow in number with the size.
bool launches_block_follows_size(const Launch *launch);
