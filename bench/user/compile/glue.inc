// Goes after module.h in every module, in C or C++. It has the module's two functions, and moves arrays to where a
// user's function will look for them, and back.
#ifdef _OPENACC
#include <openacc.h>
#endif

#ifdef __cplusplus
#define GEMMLAB_LINKAGE extern "C"
#else
#define GEMMLAB_LINKAGE extern
#endif

// Only a module that calls cuBLAS is linked to it.
struct cublasContext;
GEMMLAB_LINKAGE int gemmlab_cublas_create(struct cublasContext **handle) __asm__("cublasCreate_v2")
    __attribute__((weak));

// One handle serves every call, as it would in a program.
static void *gemmlab_handle(void) {
    static struct cublasContext *handle;
    if (!handle && gemmlab_cublas_create) gemmlab_cublas_create(&handle);
    return handle;
}

static void *gemmlab_pointer(GemmlabSlot slot, const GemmlabValue *value) {
    if (slot.kind == GEMMLAB_HANDLE) return gemmlab_handle();
    return slot.kind == GEMMLAB_ROWS ? (void *)value->rows : value->pointer;
}

static size_t gemmlab_smaller(size_t a, size_t b) { return a < b ? a : b; }

// `place` is a pointer, or an array of the slot's capacity.
static void gemmlab_give_array(void *place, GemmlabSlot slot, const GemmlabValue *value) {
    void *pointer = gemmlab_pointer(slot, value);
    if (!slot.capacity)
        __builtin_memcpy(place, &pointer, sizeof pointer);
    else if (pointer)
        __builtin_memcpy(
            place, pointer,
            gemmlab_smaller(slot.capacity, value->rows ? value->row_count * sizeof pointer : value->bytes));
}

// A function may have allocated the output, or its rows, afresh.
static void gemmlab_take_array(const void *place, GemmlabSlot slot, const GemmlabValue *value) {
    const void *now = slot.capacity ? place : *(const void *const *)place;
    if (!now || !value->pointer || !(value->is_host_output || slot.capacity)) return;
    const size_t count = value->rows ? value->row_count : 1;
    const size_t bytes =
        value->rows || !slot.capacity ? value->bytes / count : gemmlab_smaller(slot.capacity, value->bytes);
    for (size_t i = 0; i < count; i++) {
        char *ours = (char *)value->pointer + i * bytes;
        const void *theirs = value->rows ? ((const void *const *)now)[i] : now;
        if (theirs && theirs != ours) __builtin_memmove(ours, theirs, bytes);
        if (value->rows) value->rows[i] = ours;
    }
}

// Describes the slots if `signature` is not NULL, and otherwise makes the call. It is written for each function.
static void gemmlab_enter(GemmlabSignature *signature, GemmlabCall *call);

void gemmlab_describe(GemmlabSignature *signature) {
    gemmlab_enter(signature, NULL);
#ifdef _OPENACC
    signature->offloads = acc_get_num_devices(acc_device_nvidia) > 0;
#endif
}

void gemmlab_call(GemmlabCall *call) {
#ifdef _OPENACC
    if (call->gpu >= 0) acc_set_device_num(call->gpu, acc_device_nvidia);
#endif
    gemmlab_enter(NULL, call);
#ifdef _OPENACC
    acc_wait_all();
#endif
}
