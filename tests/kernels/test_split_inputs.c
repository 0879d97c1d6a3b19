// `split` on inputs that a sweep never makes: extreme integers, floats of one sign, and widely ranging exponents.
// It prints the errors that docs/tensor-cores.md quotes, and needs no cmocka, so that it can be copied to a GPU.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/hash.h"
#include "core/list.h"
#include "kernels/common/cublas.h"
#include "kernels/common/cuda_ok.h"

enum { MOST = 1 << 24, SPOTS = 1000, SKIPPED = 77 };

extern const Code gemm_split_f32, gemm_split_i32, gemm_cublas_f32;

typedef union {
    float real;
    uint32_t whole;
} Element;

// An element of A or B: `line` is its row of A or column of B, and `p` its place along k.
typedef struct {
    bool in_a;
    size_t line, p;
    uint64_t random;
} Place;

typedef struct {
    Job job;
    Element *a, *b, *c; // on the host
} Bench;

static void fill(Bench *bench, Shape shape, Element (*make)(Place)) {
    bench->job.m = shape.m, bench->job.n = shape.n, bench->job.k = shape.k;
    for (size_t i = 0; i < shape.m * shape.k; i++)
        bench->a[i] = make((Place){true, i / shape.k, i % shape.k, mix(1, i)});
    for (size_t i = 0; i < shape.k * shape.n; i++)
        bench->b[i] = make((Place){false, i % shape.n, i / shape.n, mix(2, i)});
}

static bool copy(const void *to, const void *from, size_t count, Error *error) {
    return cuda_ok(cudaMemcpy((void *)to, from, count * sizeof(Element), cudaMemcpyDefault), error);
}

static bool multiply(Bench *bench, const Code *code, Error *error) {
    Job job = bench->job;
    const size_t scratch_bytes = 1 + (code->scratch_bytes ? code->scratch_bytes(&job) : 0);
    const bool ok = cuda_ok(cudaMalloc(&job.scratch, scratch_bytes), error) &&
                    cuda_ok(cudaMemset(job.scratch, 0xff, scratch_bytes), error) &&
                    cuda_ok(cudaMemset(job.out, 0xff, job.m * job.n * sizeof(Element)), error) &&
                    copy(job.first, bench->a, job.m * job.k, error) &&
                    copy(job.second, bench->b, job.k * job.n, error) && code->launch(&job, error) &&
                    copy(bench->c, job.out, job.m * job.n, error);
    cudaFree(job.scratch);
    return ok;
}

static Element extremes(Place at) {
    static const uint32_t values[] = {0x80000000, 0x7fffffff, 0xffffffff, 0x80808080, 0x7f7f7f80, 0x00800080, 0, 1};
    return (Element){.whole = values[at.random % COUNT(values)]};
}

// Every digit is −128 or near it, or 127 or near it: the sums of their products are the largest possible, and odd too.
static Element largest_digits(Place at) {
    const uint32_t nudge = at.line < 2 ? 0 : (uint32_t)at.random & 0x01010101;
    return (Element){.whole = at.line % 2 ? 0x7f7f7f7f - nudge : 0x7f7f7f80 + nudge};
}

static bool is_exact(Bench *bench, Shape shape, Element (*make)(Place), Error *error) {
    fill(bench, shape, make);
    if (!multiply(bench, &gemm_split_i32, error)) return false;
    for (size_t at = 0; at < shape.m * shape.n; at++) {
        uint32_t sum = 0;
        for (size_t p = 0; p < shape.k; p++)
            sum += bench->a[at / shape.n * shape.k + p].whole * bench->b[p * shape.n + at % shape.n].whole;
        if (bench->c[at].whole != sum) return fail(error, EXIT_FINDING, "%s: C[%zu]", shape_text(shape).text, at);
    }
    return true;
}

static float unit(Place at) { return 0x1p-31F * (float)(int32_t)at.random; }
static int within(uint64_t random, int most) { return (int)((random >> 32) % (uint64_t)(2 * most + 1)) - most; }

static Element uniform(Place at) { return (Element){unit(at)}; }
static Element positive(Place at) { return (Element){fabsf(unit(at))}; }
static Element scaled_lines(Place at) { return (Element){ldexpf(unit(at), within(mix(at.in_a, at.line), 50))}; }
static Element scaled_elements(Place at) { return (Element){ldexpf(unit(at), within(at.random, 40))}; }
static Element tiny_by_huge(Place at) { return (Element){ldexpf(unit(at), at.in_a ? -130 : 120)}; }

// Every term counts alike, though the elements of one row, and of one column, lie 2^gap apart.
static Element opposed(Place at, int gap) { return (Element){ldexpf(unit(at), at.p % 2 == at.in_a ? -gap : 0)}; }
static Element opposed_24(Place at) { return opposed(at, 24); }
static Element opposed_36(Place at) { return opposed(at, 36); }

// The root mean square, over sampled elements, of the error divided by the size of the terms: each element counts alike
// however it is scaled. With `in_order`, it is the error of the textbook loop in f32, and not that of `c`.
static double error_of(const Bench *bench, bool in_order) {
    const size_t n = bench->job.n, k = bench->job.k;
    double total = 0;
    for (size_t spot = 0; spot < SPOTS; spot++) {
        const size_t at = mix(3, spot) % (bench->job.m * n);
        double sum = 0, squares = 0;
        float plain = 0;
        for (size_t p = 0; p < k; p++) {
            const float a = bench->a[at / n * k + p].real, b = bench->b[p * n + at % n].real;
            const double term = (double)a * (double)b;
            sum += term, squares += term * term, plain = fmaf(a, b, plain);
        }
        total += pow((double)(in_order ? plain : bench->c[at].real) - sum, 2) / fmax(squares, sum * sum);
    }
    return sqrt(total / SPOTS);
}

static const struct {
    const char *name;
    Element (*make)(Place);
    double allowed; // times the textbook loop's error
} patterns[] = {
    {"uniform in [-1, 1]", uniform, 1},
    {"all positive", positive, 1},
    {"rows and columns scaled by 2^-50 to 2^50", scaled_lines, 1},
    {"elements scaled by 2^-40 to 2^40", scaled_elements, 1},
    {"A subnormal, B near 2^120", tiny_by_huge, 1},
    {"small meets large, 2^24 apart", opposed_24, 1},
    {"small meets large, 2^36 apart", opposed_36, 256}, // 8 bits beyond what the parts cover
};

static bool is_accurate(Bench *bench, size_t pattern, Error *error) {
    fill(bench, (Shape){2048, 2048, 4096}, patterns[pattern].make);
    if (!multiply(bench, &gemm_cublas_f32, error)) return false;
    const double library = error_of(bench, false), textbook = error_of(bench, true);
    if (!multiply(bench, &gemm_split_f32, error)) return false;
    const double ours = error_of(bench, false);
    printf("%-42s split %.1e  cublas %.1e  textbook %.1e\n", patterns[pattern].name, ours, library, textbook);
    // Other cards and builds leave the products to cuBLAS, in longer stretches, and are promised less.
    const double allowed = fmax(patterns[pattern].allowed, gemm_split_f32.path(&bench->job) ? 0 : 4);
    return ours <= allowed * textbook || fail(error, EXIT_FINDING, "%s", patterns[pattern].name);
}

static Element odd_rows(Place at) {
    if (at.in_a && at.line == 0) return (Element){0};
    return (Element){at.in_a && at.line == 1 && at.p == 5 ? INFINITY : unit(at)};
}

static bool keeps_odd_rows_apart(Bench *bench, Error *error) {
    enum { SIDE = 1001 }; // a small product would go to `tuned`
    fill(bench, (Shape){SIDE, SIDE, SIDE}, odd_rows);
    if (!multiply(bench, &gemm_split_f32, error)) return false;
    for (size_t at = 0; at < SIDE * SIDE; at++) {
        const float got = bench->c[at].real;
        if (!(at / SIDE == 0 ? got == 0 : at / SIDE == 1 ? isnan(got) : isfinite(got)))
            return fail(error, EXIT_FINDING, "a row of zeros and a row with infinity: C[%zu] is %g", at, (double)got);
    }
    return true;
}

static bool check_all(Bench *bench, Error *error) {
    static const Shape shapes[] = {{33, 35, 7}, {130, 70, 1000}, {6, 5, 16384}, {6, 5, 600001}};
    Job *job = &bench->job;
    bool ok = cuda_ok(cudaMalloc((void **)&job->first, MOST * sizeof(Element)), error) &&
              cuda_ok(cudaMalloc((void **)&job->second, MOST * sizeof(Element)), error) &&
              cuda_ok(cudaMalloc(&job->out, MOST * sizeof(Element)), error) &&
              cublas_library.open(job, &job->library, &(ShortText){""}, error);
    for (size_t i = 0; ok && i < COUNT(shapes); i++)
        ok = is_exact(bench, shapes[i], extremes, error) && is_exact(bench, shapes[i], largest_digits, error);
    if (!ok || !keeps_odd_rows_apart(bench, error)) return false;
    for (size_t i = 0; i < COUNT(patterns); i++) ok = is_accurate(bench, i, error) && ok;
    return ok;
}

int main(void) {
    struct cudaDeviceProp card = {0};
    if (cudaGetDeviceProperties(&card, 0) != cudaSuccess && !getenv("GEMMLAB_REQUIRE_GPU")) return SKIPPED;
    Bench bench = {.job.card = {10 * card.major + card.minor, card.multiProcessorCount}};
    Error error = {0};
    if (card.major && !gemm_split_i32.supports(&bench.job, &error)) return SKIPPED;

    bench.a = allocate(3 * MOST, sizeof(Element)), bench.b = bench.a + MOST, bench.c = bench.b + MOST;
    const bool ok = check_all(&bench, &error);
    free(bench.a);
    return ok ? EXIT_OK : (int)error_print(&error);
}
