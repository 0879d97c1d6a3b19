// Goes after glue.inc and before the user's text in a C++ or CUDA module, where none of the user's macros can
// reach it. Templates let the compiler say what each slot is, and give it its value.
#include <new>
#include <type_traits>
#include <utility>

// CUDA's classes. Their headers take long to compile, and most files need none of them.
struct __half;
struct __half2;
struct __nv_bfloat16;
struct __nv_bfloat162;
struct CUstream_st;

namespace gemmlab {

#ifndef __CUDACC__
struct float2;
struct float4;
struct double2;
struct int2;
struct int4;
#endif

template <typename T, typename... Others>
constexpr bool is_any = (std::is_same_v<T, Others> || ...);

template <typename T>
using Plain = std::remove_cv_t<std::remove_reference_t<T>>;

// A container with its elements in the host's memory, such as std::vector.
template <typename T, typename = void>
constexpr bool is_vector = false;

template <typename T>
constexpr bool is_vector<T, std::void_t<decltype(std::declval<T &>().resize(0))>> =
    std::is_same_v<decltype(std::declval<T &>()[0]), typename T::value_type &>;

template <typename T>
constexpr bool is_real = std::is_floating_point_v<T> || is_any<T, __half, __nv_bfloat16>;

template <typename T>
constexpr GemmlabElement element_of() {
    using Element = std::remove_cv_t<std::remove_all_extents_t<T>>;
#define GEMMLAB_LIST(...) __VA_ARGS__
#define GEMMLAB_MATCH(ID, name, storage, bits, range, summed_in, tensor_from, header, cuda_types, ...)                 \
    if (is_any<Element, GEMMLAB_LIST cuda_types>) return GEMMLAB_##ID;
    GEMMLAB_TYPES(GEMMLAB_MATCH, )
    return std::is_void_v<Element> || std::is_class_v<Element> ? GEMMLAB_UNTYPED : GEMMLAB_UNSUPPORTED;
}

template <typename Object>
GemmlabSlot slot_of() {
    using T = std::decay_t<Object>;
    using Target = std::remove_pointer_t<T>;
    using Innermost = std::remove_pointer_t<Target>;
    GemmlabSlot slot = {GEMMLAB_OTHER, element_of<Innermost>(), std::is_const_v<std::remove_all_extents_t<Innermost>>};
    if (std::is_integral_v<T>) slot.kind = GEMMLAB_INTEGER;
    if (std::is_same_v<T, bool> || std::is_enum_v<T>) slot.kind = GEMMLAB_FLAG;
    if (is_real<T>) slot.kind = GEMMLAB_REAL;
    if (std::is_pointer_v<T>) slot.kind = std::is_pointer_v<Target> ? GEMMLAB_ROWS : GEMMLAB_POINTER;
    if (std::is_same_v<T, CUstream_st *>) slot.kind = GEMMLAB_STREAM;
    if (std::is_same_v<T, cublasContext *>) slot.kind = GEMMLAB_HANDLE;
    if constexpr (std::is_array_v<Target>) slot.width = std::extent_v<Target>;
    if constexpr (std::is_array_v<Object>) slot.capacity = sizeof(Object);
    if constexpr (is_vector<T>) {
        using Item = typename T::value_type;
        if constexpr (is_vector<Item>)
            slot = {GEMMLAB_ROWS, element_of<typename Item::value_type>()};
        else
            slot = {GEMMLAB_POINTER, element_of<Item>()};
        slot.is_vector = true;
    }
    return slot;
}

// Copies `bytes` from our buffer into a vector, or back. A vector that has shrunk leaves the rest unwritten.
template <typename Vector>
void exchange(Vector &vector, char *ours, size_t bytes, size_t rows, bool back) {
    using Item = typename Vector::value_type;
    if constexpr (is_vector<Item>) {
        if (!back) vector.resize(rows);
        for (size_t row = 0; row < gemmlab_smaller(rows, vector.size()); row++)
            exchange(vector[row], ours + row * (bytes / rows), bytes / rows, 1, back);
    } else {
        if (!back) vector.resize(bytes / sizeof(Item));
        bytes = gemmlab_smaller(bytes, vector.size() * sizeof(Item));
        void *theirs = bytes ? &vector[0] : nullptr;
        if (theirs) __builtin_memcpy(back ? ours : theirs, back ? theirs : ours, bytes);
    }
}

template <typename T>
void give(T &place, const GemmlabValue &value) {
    if (!value.is_given) return;
    if constexpr (is_vector<T>)
        gemmlab::exchange(place, static_cast<char *>(value.pointer), value.bytes, value.row_count, false);
    else if constexpr (std::is_pointer_v<std::decay_t<T>>)
        gemmlab_give_array((void *)&place, slot_of<T>(), &value);
    else if constexpr (std::is_enum_v<T>)
        place = static_cast<T>(static_cast<int>(value.number));
    else if constexpr (std::is_arithmetic_v<T> || is_real<T>)
        place = static_cast<T>(value.number);
}

// An input is fetched too if it was copied, so that a change to it is seen.
template <typename T>
void take(T &place, const GemmlabValue &value) {
    if constexpr (is_vector<T>)
        gemmlab::exchange(place, static_cast<char *>(value.pointer), value.bytes, value.row_count, true);
    else if constexpr (std::is_pointer_v<std::decay_t<T>>)
        gemmlab_take_array((const void *)&place, slot_of<T>(), &value);
}

// An object that is never destroyed, since its destructor might free our buffers. One that has no default constructor
// starts as zeros, which is also how an empty std::vector looks.
template <typename T>
T *new_object() {
    void *memory = ::operator new (sizeof(T), std::align_val_t{alignof(T)});
    __builtin_memset(memory, 0, sizeof(T));
    if constexpr (std::is_default_constructible_v<T>) new (memory) T();
    return static_cast<T *>(memory);
}

// What is passed as parameter number INDEX, or kept as the result. A reference to an array is held as a pointer.
template <size_t INDEX, typename Parameter>
struct Argument {
    using Held = std::decay_t<Parameter>;
    using Struct = std::remove_cv_t<std::remove_pointer_t<Held>>;

    Held *held = new_object<Held>();
    size_t struct_bytes = 0; // if `held` points to a struct of ours
    void *on_device = nullptr;

    // The struct that the parameter is, or points to.
    auto &as_struct() {
        if constexpr (std::is_pointer_v<Held>) {
            if (!*held) *held = new_object<Struct>(), struct_bytes = sizeof(Struct);
            return *const_cast<Struct *>(*held);
        } else {
            return *held;
        }
    }

    decltype(auto) passed() {
        if constexpr (std::is_array_v<Plain<Parameter>>)
            return *reinterpret_cast<std::remove_reference_t<Parameter> *>(*held);
        else if constexpr (std::is_rvalue_reference_v<Parameter>)
            return std::move(*held);
        else
            return *held;
    }
};

template <typename Result>
using Kept = Argument<GEMMLAB_SLOTS, std::conditional_t<std::is_void_v<Result>, char, Result>>;

template <typename Indices, typename Result, typename... Parameters>
struct Frame;

// A function, with its arguments and its result.
template <size_t... INDEX, typename Result, typename... Parameters>
struct Frame<std::index_sequence<INDEX...>, Result, Parameters...> : Argument<INDEX, Parameters>..., Kept<Result> {
    Result (*function)(Parameters...);

    explicit Frame(Result (*function)(Parameters...)) : function(function) {}

    // Calls `use` with all of the arguments.
    template <typename Use>
    decltype(auto) apply(Use use) {
        return use(static_cast<Argument<INDEX, Parameters> &>(*this)...);
    }

    void run() {
        const auto call = [this](auto &...arguments) -> Result { return function(arguments.passed()...); };
        if constexpr (std::is_void_v<Result>) {
            apply(call);
        } else {
            using Held = typename Kept<Result>::Held;
            Held *result = Kept<Result>::held;
            result->~Held();
            new (result) Held(apply(call));
        }
    }
};

template <typename Result, typename... Parameters>
auto frame_of(Result (*function)(Parameters...)) {
    return Frame<std::index_sequence_for<Parameters...>, Result, Parameters...>(function);
}

template <size_t INDEX, typename Parameter>
auto &at(Argument<INDEX, Parameter> &argument) {
    return *argument.held;
}

template <size_t INDEX, typename Parameter>
auto &struct_at(Argument<INDEX, Parameter> &argument) {
    return argument.as_struct();
}

// The built-in array that a std::array lies in memory as; any other type as it is.
template <typename T, typename = void>
struct Unwrapped {
    using Type = T;
};

template <typename T>
struct Unwrapped<T, std::void_t<decltype(std::tuple_size<T>::value), typename T::value_type>> {
    using Type = typename Unwrapped<typename T::value_type>::Type[std::tuple_size<T>::value];
};

// A slot in the host's memory. glue.cuh has the other kind.
template <typename Object>
struct OnHost {
    using T = typename Unwrapped<Object>::Type;

    T &place;
    const void *owner; // the struct that it is a member of

    explicit OnHost(Object &object, const void *owner = nullptr) : place(reinterpret_cast<T &>(object)), owner(owner) {}

    GemmlabSlot describe() const {
        GemmlabSlot slot = slot_of<T>();
        if (owner) slot.offset = (const char *)&place - static_cast<const char *>(owner);
        return slot;
    }
    void give(const GemmlabValue &value) const { gemmlab::give(place, value); }
    void take(const GemmlabValue &value) const { gemmlab::take(place, value); }
};

// A number that the function returns, which is the output's only element.
template <typename T>
struct Returned {
    using Element =
        std::conditional_t<std::is_same_v<T, float>, float, std::conditional_t<std::is_integral_v<T>, int, double>>;

    const T &result;

    explicit Returned(const T &result) : result(result) {}
    static GemmlabSlot describe() { return std::is_arithmetic_v<T> ? slot_of<Element *>() : GemmlabSlot{}; }
    void give(const GemmlabValue &) const {}

    void take(const GemmlabValue &value) const {
        if constexpr (std::is_arithmetic_v<T>) {
            const auto element = static_cast<Element>(result);
            if (value.is_host_output) *static_cast<Element *>(value.pointer) = element;
#ifdef __CUDACC__
            if (value.pointer && !value.is_host_output)
                cudaMemcpy(value.pointer, &element, sizeof element, cudaMemcpyHostToDevice);
#endif
        }
    }
};

struct Invoke {
    static void begin(GemmlabCall *) {}

    template <typename Frame>
    static void run(GemmlabCall *, Frame &frame) {
        frame.run();
    }
};

// Describes the slots if `signature` is not null. Otherwise makes the call, in the way that `Caller` says. Each
// slot comes as a function that finds it, since the members of a result are not where they were before the call.
template <typename Caller, typename Frame, typename... Slots>
void enter(GemmlabSignature *signature, GemmlabCall *call, Frame &frame, Slots... slots) {
    size_t index = 0;
    if (signature) {
        ((signature->slots[index++] = slots().describe()), ...);
        return;
    }
    Caller::begin(call);
    (slots().give(call->values[index++]), ...);
    Caller::run(call, frame);
    index = 0;
    (slots().take(call->values[index++]), ...);
}

} // namespace gemmlab
