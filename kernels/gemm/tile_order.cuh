#pragma once

// A tile of C, counted in tiles.
struct TilePlace {
    unsigned down, across;
};

// Tiles are numbered down bands of a few rows, so that those which run together share rows of A and columns of B
// in the L2 cache. `extent` is the number of tiles each way.
template <unsigned BAND>
__device__ TilePlace place_of_tile(unsigned tile, TilePlace extent) {
    const unsigned band_top = tile / extent.across / BAND * BAND, height = min(BAND, extent.down - band_top);
    const unsigned within = tile - band_top * extent.across;
    return {band_top + within % height, within / height};
}
