// Hashes: of text, of numbers for random inputs, and of memory. It compiles for the GPU too.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

// The `index`-th number of the SplitMix64 sequence that starts at `seed`. It needs no state, so any thread can make
// any part of an input.
static inline ANYWHERE uint64_t mix(uint64_t seed, uint64_t index) {
    uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

// FNV-1a. A study's manifest stores these, so it must not change.
#define HASH_START UINT64_C(0xcbf29ce484222325)
static inline uint64_t hash_byte(uint64_t hash, unsigned char byte) { return (hash ^ byte) * 0x100000001b3; }

static inline uint64_t hash_text(const char *text) {
    uint64_t hash = HASH_START;
    for (; *text; text++) hash = hash_byte(hash, *text);
    return hash;
}

// A buffer's fingerprint is the sum of this over its 32-bit words. The factor is odd, so a change to any one word
// always changes the sum, and differs from place to place, so that changes to several do not cancel.
static inline ANYWHERE uint64_t fingerprint_term(uint32_t word, size_t index) {
    return word * (index * 0x9e3779b97f4a7c15 | 1);
}
