// Goes after module.h and before the user's text in a C module. C cannot take a function's type apart, so the glue
// declares a relay with the same parameters, and _Generic says what each is.
#ifdef _OPENACC
#include <openacc.h>
#endif

// clang-format off
#define GEMMLAB_POINTERS(type, element) \
    type *: (GemmlabSlot){GEMMLAB_POINTER, element, 0, 0}, \
    type (*)[]: (GemmlabSlot){GEMMLAB_POINTER, element, 0, 0}, \
    type **: (GemmlabSlot){GEMMLAB_ROWS, element, 0, 0}, \
    type *const *: (GemmlabSlot){GEMMLAB_ROWS, element, 0, 0}, \
    const type *: (GemmlabSlot){GEMMLAB_POINTER, element, 1, 0}, \
    const type (*)[]: (GemmlabSlot){GEMMLAB_POINTER, element, 1, 0}, \
    const type **: (GemmlabSlot){GEMMLAB_ROWS, element, 1, 0}, \
    const type *const *: (GemmlabSlot){GEMMLAB_ROWS, element, 1, 0}

#define GEMMLAB_INTEGERS(result) \
    short: result, int: result, long: result, long long: result, \
    unsigned short: result, unsigned: result, unsigned long: result, unsigned long long: result, _Bool: result

#define GEMMLAB_SLOT(parameter) _Generic((parameter), \
    GEMMLAB_POINTERS(float, GEMMLAB_F32), GEMMLAB_POINTERS(double, GEMMLAB_F64), \
    GEMMLAB_POINTERS(int, GEMMLAB_I32), GEMMLAB_POINTERS(unsigned, GEMMLAB_I32), \
    void *: (GemmlabSlot){GEMMLAB_POINTER, GEMMLAB_UNTYPED, 0, 0}, \
    const void *: (GemmlabSlot){GEMMLAB_POINTER, GEMMLAB_UNTYPED, 1, 0}, \
    GEMMLAB_INTEGERS((GemmlabSlot){GEMMLAB_INTEGER}), \
    float: (GemmlabSlot){GEMMLAB_REAL}, double: (GemmlabSlot){GEMMLAB_REAL}, \
    default: (GemmlabSlot){GEMMLAB_POINTER, GEMMLAB_UNSUPPORTED, 0, 0})

#define GEMMLAB_VALUE(parameter, index) _Generic((parameter), \
    GEMMLAB_INTEGERS(gemmlab_number(gemmlab_in, index)), \
    float: gemmlab_number(gemmlab_in, index), double: gemmlab_number(gemmlab_in, index), \
    default: gemmlab_pointer(gemmlab_in, index))
// clang-format on

static double gemmlab_number(const GemmlabCall *call, int index) { return call->values[index].number; }
static void *gemmlab_pointer(const GemmlabCall *call, int index) { return call->values[index].pointer; }

// Gives each parameter's slot if `slots` is not NULL, and otherwise makes the call.
static void gemmlab_enter(GemmlabSlot *slots, const GemmlabCall *call);

void gemmlab_describe(GemmlabSignature *signature) {
    gemmlab_enter(signature->slots, NULL);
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
