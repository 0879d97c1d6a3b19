#include "bench/user/compile/stand_ins.h"

#include <string.h>

// `definition` is a printf format, which is given the one of `names` that the file uses.
typedef struct {
    const char *names, *definition;
} StandIn;

// From courses' headers, older toolkits and other compilers.
static const StandIn macros[] = {
    {"checkCudaErrors HANDLE_ERROR CHECK CUDA_CHECK CHECK_CUDA CUDA_CALL CUDA_SAFE_CALL cudaCheck gpuErrchk wbCheck "
     "cutilSafeCall",
     "#define %s(...) (void)(__VA_ARGS__)\n"},
    {"getLastCudaError wbLog wbTime_start wbTime_stop", "#define %s(...) (void)0\n"},
    {"getch _getch getche _getche", "#define %s() 0\n"},
    {"scanf_s", "#define %s scanf\n"},
    {"printf_s", "#define %s printf\n"},
    {"cudaThreadSynchronize", "#define %s cudaDeviceSynchronize\n"},
    {"__int64", "#define %s long long\n"},
    {"bool", "#ifndef __cplusplus\n#define %s _Bool\n#endif\n"},
    {"true", "#ifndef __cplusplus\n#define %s 1\n#endif\n"},
    {"false", "#ifndef __cplusplus\n#define %s 0\n#endif\n"},
};

// The standard headers that a missing one is likely to have included.
static const StandIn headers[] = {
    {"int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t", "#include <stdint.h>\n"},
    {"ssize_t uint ulong ushort", "#include <sys/types.h>\n"},
    {"FILE printf fprintf stderr", "#include <stdio.h>\n"},
    {"malloc calloc free exit EXIT_FAILURE", "#include <stdlib.h>\n"},
    {"memset memcpy", "#include <string.h>\n"},
    {"ceil ceilf floor fabs fabsf fma fmaf sqrt INFINITY", "#include <math.h>\n"},
    {"INT_MAX", "#include <limits.h>\n"},
    {"FLT_MAX FLT_EPSILON DBL_MAX DBL_EPSILON", "#include <float.h>\n"},
    {"assert", "#include <assert.h>\n"},
    {"clock_t time_t", "#include <time.h>\n"},
    {"vector", "#ifdef __cplusplus\n#include <vector>\n#endif\n"},
    {"cout cerr string", "#ifdef __cplusplus\n#include <iostream>\n#endif\n"},
    {"half __half half2 __half2", "#ifdef __CUDACC__\n#include <cuda_fp16.h>\n#endif\n"},
    {"nv_bfloat16 __nv_bfloat16 nv_bfloat162 __nv_bfloat162", "#ifdef __CUDACC__\n#include <cuda_bf16.h>\n#endif\n"},
    {"cublasHandle_t", "#if defined __CUDACC__ && !defined CUBLAS_V2_H_\n#include <cublas_v2.h>\n#endif\n"},
};

// With `all_or_none`, a row is skipped if the file declares any of its names, since the header would declare it again.
static void write_rows(FILE *out, const Outline *outline, const StandIn *rows, size_t count, bool all_or_none) {
    for (const StandIn *row = rows; row < rows + count; row++) {
        Tokens tokens = tokenize(row->names, strlen(row->names));
        const Span names = tokens_span(&tokens);
        bool ruled_out = false;
        for (const Token *name = names.begin; name < names.end && all_or_none; name++)
            ruled_out |= outline_declares(outline, name);
        for (const Token *name = names.begin; name < names.end && !ruled_out; name++)
            if (source_contains(outline->source, token_string(name).text) && !outline_declares(outline, name))
                fprintf(out, row->definition, token_string(name).text);
        free(tokens.items);
    }
}

void stand_ins_write(FILE *out, const Outline *outline) { write_rows(out, outline, macros, COUNT(macros), false); }

char *stand_in_header(const Outline *outline) {
    TextBuffer buffer;
    FILE *out = text_open(&buffer);
    write_rows(out, outline, headers, COUNT(headers), true);
    return text_close(&buffer);
}
