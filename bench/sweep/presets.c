#include "bench/sweep/presets.h"

#include <string.h>

// Every preset also measures the score's points, one for the tensor cores, and the usual sweep of each operation that
// has one; plan.c adds those lines.
// Each has a gemm size that is no power of two, since at a power of two the textbook loop's stride defeats the cache.

#define ALL DEVICE_NONE
#define CPU DEVICE_CPU
#define GPU DEVICE_GPU
#define OPENACC "acc,acc-cublas"
#define FAST_ON_CPU "omp-blocked,omp-tuned,openblas"
#define GRID_8_TO_32 "8x4,16x4,32x4,8x8,16x8,32x8,8x16,16x16,32x16,8x32,16x32,32x32"
#define GRID_4_TO_32 "4x4,8x4,16x4,32x4,4x8,8x8,16x8,32x8,4x16,8x16,16x16,32x16,4x32,8x32,16x32,32x32"
#define GRID_EDGES "1x1,2x2,7x5,64x1,64x4,64x16,128x1,128x8,256x1,256x4,1024x1,1x32,1x256,4x64"
#define FLAT_BLOCKS "32,64,128,256,512,1024"

// At the score sizes, it adds only what `tuned` is judged against.
static const PresetLine quick[] = {
    {OP_GEMM, "f32", ALL, "128,250,256"},
    {OP_GEMM, "f32", GPU, "512,1024", .without = OPENACC},
    {OP_GEMM, "f32", GPU, "512", BLOCK_VARIANTS, "8x8,32x8,32x32"},
    {OP_GEMV, "f32", ALL, "256,512"},
    {OP_GEMV, "f32", GPU, "4096", "cublas"},
    {OP_GEMV_T, "f32", ALL, "256,512"},
    {OP_GEMV_T, "f32", GPU, "4096", "cublas"},
    {OP_TRANSFORM, "f32", ALL, "16384,65536"},
    {OP_TRANSFORM, "f32", GPU, "4194304", "cublas"},
    {OP_AXPY, "f32", ALL, "65536,262144"},
    {OP_AXPY, "f32", GPU, "4194304", "cublas"},
};

static const PresetLine standard[] = {
    {OP_GEMM, "f32", ALL, "128:512:x2,1000,1024"},
    {OP_GEMM, "f32", GPU, "2048,4096"},
    {OP_GEMM, "f32", CPU, "2048", FAST_ON_CPU},
    {OP_GEMM, "f64,i32", ALL, "256", .without = OPENACC},
    {OP_GEMM, "f64,i32", GPU, "1024", .without = OPENACC},
    {OP_GEMM, "f64,i32", GPU, "2048"},
    {OP_GEMM, "f16", GPU, "512:4096:x2"},
    {OP_GEMM, "bf16", GPU, "1024,4096"},
    {OP_GEMM, "f64,i32", CPU, "1024", FAST_ON_CPU},
    {OP_GEMM, "i32", CPU, "2048", "omp-tuned"},
    {OP_GEMM, "f32", GPU, "512,1024", BLOCK_VARIANTS, GRID_8_TO_32},
    {OP_GEMM, "f32", CPU, "256", "omp", .thread_sweep = true},
    {OP_GEMM, "f32", CPU, "1024", FAST_ON_CPU, .thread_sweep = true},

    {OP_GEMV, "f32", ALL, "1024:4096:x2,100000x100"},
    {OP_GEMV, "f32", GPU, "8192"},
    {OP_GEMV, "f64", ALL, "512,2048", .without = OPENACC},
    {OP_GEMV, "f32", GPU, "100000x100", BLOCK_VARIANTS, FLAT_BLOCKS},
    {OP_GEMV, "f32", CPU, "4096", "omp", .thread_sweep = true},

    {OP_GEMV_T, "f32", ALL, "1024:4096:x2,100000x100"},
    {OP_GEMV_T, "f32", GPU, "8192"},
    {OP_GEMV_T, "f64", ALL, "512,2048", .without = OPENACC},
    {OP_GEMV_T, "f32", GPU, "100000x100", "tiled", "32x1,32x4,32x32,128x1,128x4,128x8"},

    {OP_TRANSFORM, "f32", ALL, "65536:4194304:x4"},
    {OP_TRANSFORM, "f32", GPU, "16777216"},
    {OP_TRANSFORM, "f64", ALL, "65536,1048576", .without = OPENACC},
    {OP_TRANSFORM, "f32", GPU, "1048576", BLOCK_VARIANTS, "32x4,128x4,256x4,256x1"},

    {OP_AXPY, "f32", ALL, "65536:4194304:x4"},
    {OP_AXPY, "f32", GPU, "16777216"},
    {OP_AXPY, "f64", ALL, "65536,1048576", .without = OPENACC},
    {OP_AXPY, "f32", GPU, "4194304", BLOCK_VARIANTS, FLAT_BLOCKS},
};

// Checking and transfers take about a second for each gigabyte of a point, and the textbook loops many seconds beyond
// size 512, so few points are of those kinds.
static const PresetLine full[] = {
    {OP_GEMM, "f32", ALL, "32:1024:x2,100,500,1000"},
    {OP_GEMM, "f64,i32", ALL, "64:512:x2", .without = OPENACC},
    {OP_GEMM, "f32", GPU, "2048,4096,4097,64x4096x4096,4096x4096x64"},
    {OP_GEMM, "f64,i32", GPU, "1024,2048,4096"},
    {OP_GEMM, "f32", GPU, "8192", "tuned,split,cublas,cublas-tf32"},
    {OP_GEMM, "f16,bf16", GPU, "256:8192:x2,1000,4097"},
    {OP_GEMM, "f32,f64,i32", CPU, "1024", FAST_ON_CPU},
    {OP_GEMM, "f32,i32", CPU, "2048", FAST_ON_CPU},
    {OP_GEMM, "f32", CPU, "4096", "omp-tuned,openblas"},
    {OP_GEMM, "i32", CPU, "2048", "serial"},
    {OP_GEMM, "f32", GPU, "512,1024", BLOCK_VARIANTS, GRID_4_TO_32 "," GRID_EDGES},
    {OP_GEMM, "i32", GPU, "1024", BLOCK_VARIANTS, GRID_8_TO_32},
    {OP_GEMM, "f32", GPU, "512,1024", "naive,tiled,tuned,cublas", .caches = "cold,warm", .memories = "pageable,pinned"},
    {OP_GEMM, "f32", CPU, "256", "omp", .thread_sweep = true},
    {OP_GEMM, "f32", CPU, "1024", FAST_ON_CPU, .thread_sweep = true},

    {OP_GEMV, "f32", ALL, "256:4096:x2,100000x100,100x100000"},
    {OP_GEMV, "f32", GPU, "4097,8192"},
    {OP_GEMV, "f64", ALL, "512:2048:x2"},
    {OP_GEMV, "f32", GPU, "100000x100", BLOCK_VARIANTS, FLAT_BLOCKS ",8x32,16x16,32x4,32x32"},
    {OP_GEMV, "f32", GPU, "1024,2048", "naive,tuned,cublas", .caches = "cold,warm"},
    {OP_GEMV, "f32", CPU, "4096", "omp,omp-tuned", .thread_sweep = true},

    {OP_GEMV_T, "f32", ALL, "256:4096:x2,100000x100,100x100000"},
    {OP_GEMV_T, "f32", GPU, "4097,8192"},
    {OP_GEMV_T, "f64", ALL, "512:2048:x2"},
    {OP_GEMV_T, "f32", GPU, "100000x100", "tiled", "32x1,32x4,32x32,128x1,128x4,128x8"},
    {OP_GEMV_T, "f32", CPU, "100000x100", "omp-blocked,omp-tuned", .thread_sweep = true},

    {OP_TRANSFORM, "f32", ALL, "4096:4194304:x4"},
    {OP_TRANSFORM, "f32", GPU, "16777216"},
    {OP_TRANSFORM, "f64", ALL, "65536:1048576:x4"},
    {OP_TRANSFORM, "f32", GPU, "1048576", BLOCK_VARIANTS, "8x4,32x4,128x4,256x4,64x1,256x1,1024x1"},
    {OP_TRANSFORM, "f32", CPU, "4194304", "omp", .thread_sweep = true},

    {OP_AXPY, "f32", ALL, "4096:16777216:x4"},
    {OP_AXPY, "f32", GPU, "67108864"},
    {OP_AXPY, "f64", ALL, "65536:1048576:x4"},
    {OP_AXPY, "f32", GPU, "4194304", BLOCK_VARIANTS, FLAT_BLOCKS},
    {OP_AXPY, "f32", GPU, "1048576,4194304", "naive,tuned,cublas", .caches = "cold,warm",
     .memories = "pageable,pinned"},
    {OP_AXPY, "f32", CPU, "4194304", "omp", .thread_sweep = true},
};

// In `standard` a GPU has many more points than the CPU, so a slow one is held to shorter launches.
static const Preset presets[] = {
    {"quick", 0.005, {[CPU] = 0.25, [GPU] = 0.25}, quick, COUNT(quick), EXTENT_QUICK},
    {"standard", 0.05, {[CPU] = 3, [GPU] = 0.5}, standard, COUNT(standard), EXTENT_STANDARD},
    {"full", 0.08, {[CPU] = 180, [GPU] = 180}, full, COUNT(full), EXTENT_FULL},
};

bool preset_find(const char *name, const Preset **preset, Error *error) {
    String names = {""};
    for (*preset = presets; *preset < presets + COUNT(presets); ++*preset) {
        if (strcmp((*preset)->name, name) == 0) return true;
        string_join(&names, ", ", (*preset)->name);
    }
    return fail(error, EXIT_USAGE, "--%s has no '%s': choose from %s", "preset", name, names.text);
}
