// Goes after glue.inc and before the user's text in a C module. C cannot take a function's type apart, so the
// glue declares a relay with the same parameters, and _Generic says what each is.

// clang-format off
#define GEMMLAB_IS_POINTER(x) (__builtin_classify_type(x) == __builtin_classify_type((void *)0))
#define GEMMLAB_IS_ARRAY(x) (!__builtin_types_compatible_p(__typeof__(x), __typeof__((0, x))))
#define GEMMLAB_AS_POINTER(x) __builtin_choose_expr(GEMMLAB_IS_POINTER(x), x, &(x))

// The length of a variable-length array is no constant.
#define GEMMLAB_ROW_BYTES(x) (__builtin_constant_p(sizeof *GEMMLAB_AS_POINTER(x)) ? sizeof *GEMMLAB_AS_POINTER(x) : 0)

#define GEMMLAB_POINTERS_TO(x, type, element, is_const) \
    type *: (GemmlabSlot){GEMMLAB_POINTER, element, is_const}, \
    type (*)[]: (GemmlabSlot){GEMMLAB_POINTER, element, is_const, GEMMLAB_ROW_BYTES(x) / sizeof(type)}, \
    type **: (GemmlabSlot){GEMMLAB_ROWS, element, is_const}, \
    type *const *: (GemmlabSlot){GEMMLAB_ROWS, element, is_const}

#define GEMMLAB_POINTERS(x, type, element) \
    GEMMLAB_POINTERS_TO(x, type, element, 0), GEMMLAB_POINTERS_TO(x, const type, element, 1)

#define GEMMLAB_INTEGERS(result) \
    short: result, int: result, long: result, long long: result, \
    unsigned short: result, unsigned: result, unsigned long: result, unsigned long long: result

#define GEMMLAB_SLOT(x) _Generic((x), \
    GEMMLAB_POINTERS(x, float, GEMMLAB_F32), GEMMLAB_POINTERS(x, double, GEMMLAB_F64), \
    GEMMLAB_POINTERS(x, int, GEMMLAB_I32), GEMMLAB_POINTERS(x, unsigned, GEMMLAB_I32), \
    void *: (GemmlabSlot){GEMMLAB_POINTER, GEMMLAB_UNTYPED, 0}, \
    const void *: (GemmlabSlot){GEMMLAB_POINTER, GEMMLAB_UNTYPED, 1}, \
    struct cublasContext *: (GemmlabSlot){GEMMLAB_HANDLE}, \
    GEMMLAB_INTEGERS((GemmlabSlot){GEMMLAB_INTEGER}), _Bool: (GemmlabSlot){GEMMLAB_FLAG}, \
    float: (GemmlabSlot){GEMMLAB_REAL}, double: (GemmlabSlot){GEMMLAB_REAL}, \
    default: (GemmlabSlot){GEMMLAB_IS_POINTER(x) ? GEMMLAB_POINTER : GEMMLAB_OTHER, GEMMLAB_UNSUPPORTED})

// For what is not a parameter, and so may really be an array.
#define GEMMLAB_OBJECT_SLOT(x) gemmlab_with_capacity(GEMMLAB_SLOT(x), GEMMLAB_IS_ARRAY(x) ? sizeof(x) : 0)

// `if_number` where `x` is one.
#define GEMMLAB_IF_NUMBER(x, if_number, otherwise) _Generic((x), \
    GEMMLAB_INTEGERS(if_number), _Bool: if_number, float: if_number, double: if_number, default: otherwise)

#define GEMMLAB_VALUE(x, index) GEMMLAB_IF_NUMBER(x, gemmlab_number(gemmlab_in, index), \
    __builtin_choose_expr(GEMMLAB_IS_POINTER(x), gemmlab_pointer(GEMMLAB_SLOT(x), gemmlab_value(gemmlab_in, index)), x))

// A struct parameter is given an object of ours, or the address of one.
#define GEMMLAB_STRUCT(x, object) static __typeof__((0, *GEMMLAB_AS_POINTER(x))) object
#define GEMMLAB_STRUCT_VALUE(x, object) __builtin_choose_expr(GEMMLAB_IS_POINTER(x), &(object), object)

// A number that the function returns is kept as an array of one.
#define GEMMLAB_RETURNED(x, array) __typeof__(_Generic((x), float: 0.f, double: 0., long double: 0., default: 0)) array[1]

#define GEMMLAB_GIVE(x, index) \
    if (gemmlab_is_given(gemmlab_in, index)) \
        GEMMLAB_IF_NUMBER(x, (void)(GEMMLAB_IF_NUMBER(x, x, (double){0}) = gemmlab_number(gemmlab_in, index)), \
                          gemmlab_give_array((void *)&(x), GEMMLAB_OBJECT_SLOT(x), gemmlab_value(gemmlab_in, index)))

#define GEMMLAB_TAKE(x, index) \
    GEMMLAB_IF_NUMBER(x, (void)0, gemmlab_take_array(&(x), GEMMLAB_OBJECT_SLOT(x), gemmlab_value(gemmlab_in, index)))
// clang-format on

// The macros are expanded after the user's own, which might rename a member. So they go through these.
static const GemmlabValue *gemmlab_value(const GemmlabCall *call, int index) { return &call->values[index]; }
static double gemmlab_number(const GemmlabCall *call, int index) { return call->values[index].number; }
static int gemmlab_is_given(const GemmlabCall *call, int index) { return call->values[index].is_given; }

static GemmlabSlot gemmlab_with_capacity(GemmlabSlot slot, size_t capacity) {
    slot.capacity = capacity;
    return slot;
}

static GemmlabSlot *gemmlab_slot(GemmlabSignature *signature, int index) { return &signature->slots[index]; }
