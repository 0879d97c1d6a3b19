// A libFuzzer target: any bytes must be parsed or refused with a reason, and any function that is parsed must be
// linked. test_parser.c runs it on mangled PTX, and docs/architecture.md says how to run it under libFuzzer.
#include "sim/link/linker.h"
#include "sim/ptx/parser.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    PtxModule module = {0};
    Error error = {0};
    const bool parsed = ptx_parse((const char *)bytes, size, &module, &error);
    if (parsed == (*error.message != '\0')) abort();
    uint64_t *addresses = allocate(module.symbols.count + 1, sizeof *addresses);
    FOR_EACH (function, &module.functions) {
        Kernel kernel;
        if (!parsed || !function->is_kernel) continue;
        link_kernel(&module, addresses, function, &kernel);
        unlink_kernel(&kernel);
    }
    free(addresses);
    ptx_free(&module);
    return 0;
}
