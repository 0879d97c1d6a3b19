// Goes after module.h and before the user's text in a CUDA module, where none of the user's macros can reach it.
// Templates let the compiler say what each parameter is, and give it its value.
#include <cstdio>
#include <type_traits>
#include <utility>

// The classes in core/types.h. Their headers take long to compile, and most files need none of them.
struct __half;
struct __half2;
struct __nv_bfloat16;
struct __nv_bfloat162;

namespace gemmlab {

template <typename T, typename... Others>
constexpr bool is_any = (std::is_same_v<T, Others> || ...);

template <typename T>
constexpr GemmlabElement element_of() {
    using Plain = std::remove_cv_t<std::remove_all_extents_t<T>>;
#define GEMMLAB_LIST(...) __VA_ARGS__
#define GEMMLAB_MATCH(ID, name, storage, bits, range, summed_in, tensor_from, header, cuda_types, ...)                 \
    if (is_any<Plain, GEMMLAB_LIST cuda_types>) return GEMMLAB_##ID;
    GEMMLAB_TYPES(GEMMLAB_MATCH, )
    return std::is_void_v<Plain> || std::is_class_v<Plain> ? GEMMLAB_UNTYPED : GEMMLAB_UNSUPPORTED;
}

template <typename T>
GemmlabSlot slot_of(size_t capacity = 0) {
    using Target = std::remove_pointer_t<T>;
    using Innermost = std::remove_pointer_t<Target>;
    GemmlabKind kind = GEMMLAB_OTHER;
    if (std::is_arithmetic_v<T>) kind = std::is_integral_v<T> ? GEMMLAB_INTEGER : GEMMLAB_REAL;
    if (std::is_pointer_v<T>) kind = std::is_pointer_v<Target> ? GEMMLAB_ROWS : GEMMLAB_POINTER;
    if (std::is_same_v<T, cudaStream_t>) kind = GEMMLAB_STREAM;
    return {kind, element_of<Innermost>(), std::is_const_v<std::remove_all_extents_t<Innermost>>, capacity};
}

template <typename Result, typename... Parameters, typename... Variables>
void describe(GemmlabSignature *signature, Result (*)(Parameters...), Variables &...) {
    GemmlabSlot *slot = signature->slots;
    ((*slot++ = slot_of<std::decay_t<Parameters>>()), ...);
    ((*slot++ = slot_of<std::decay_t<Variables>>(sizeof(Variables))), ...);
}

template <typename T>
T value_as(const GemmlabValue &value) {
    if constexpr (std::is_pointer_v<T>) return static_cast<T>(value.pointer);
    if constexpr (std::is_arithmetic_v<T>) return static_cast<T>(value.number);
    if constexpr (!std::is_pointer_v<T> && !std::is_arithmetic_v<T>) return T{};
}

// The call in progress, for the launches that it makes.
inline GemmlabCall *current = nullptr;

inline cudaStream_t stream() { return static_cast<cudaStream_t>(current->stream); }

template <size_t SIZE>
void note(char (&text)[SIZE], cudaError_t status) {
    if (status != cudaSuccess && !*text)
        std::snprintf(text, SIZE, "%s: %s", cudaGetErrorName(status), cudaGetErrorString(status));
}

template <typename T>
void set_variable(T &variable, const GemmlabValue &value) {
    if (!value.is_given) return;
    const auto given = value_as<std::decay_t<T>>(value);
    const bool array = std::is_array_v<T>;
    note(current->result.failure,
         cudaMemcpyToSymbolAsync(variable, array ? value.pointer : static_cast<const void *>(&given),
                                 array ? value.bytes : sizeof given, 0, cudaMemcpyDefault, stream()));
}

inline void begin(GemmlabCall *call) {
    current = call;
    cudaDeviceGetAttribute(&call->result.thread_limit, cudaDevAttrMaxThreadsPerBlock, call->gpu);
    if (call->zeroed.is_given) cudaMemsetAsync(call->zeroed.pointer, 0, call->zeroed.bytes, stream());
}

inline void measure_resources(const void *kernel, GemmlabCall *call) {
    const GemmlabShape &shape = call->shape;
    cudaFuncAttributes attributes = {};
    cudaFuncGetAttributes(&attributes, kernel);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&call->result.blocks_per_multiprocessor, kernel,
                                                  static_cast<int>(shape.block[0] * shape.block[1] * shape.block[2]),
                                                  shape.shared_bytes);
    call->result.registers = attributes.numRegs;
    call->result.shared_bytes = attributes.sharedSizeBytes + shape.shared_bytes;
    cudaGetLastError();
}

template <typename... Parameters, size_t... INDEX>
void launch_with(const GemmlabCall *call, void (*kernel)(Parameters...), std::index_sequence<INDEX...>) {
    const GemmlabShape &shape = call->shape;
    const dim3 grid(shape.grid[0], shape.grid[1], shape.grid[2]), block(shape.block[0], shape.block[1], shape.block[2]);
    kernel<<<grid, block, shape.shared_bytes, stream()>>>(value_as<Parameters>(call->values[INDEX])...);
}

template <typename... Parameters, typename... Variables>
void launch(GemmlabCall *call, void (*kernel)(Parameters...), Variables &...variables) {
    begin(call);
    const GemmlabValue *value = call->values + sizeof...(Parameters);
    (set_variable(variables, *value++), ...);
    if (call->wants_large_shared)
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(call->shape.shared_bytes));
    if (call->wants_resources) measure_resources(reinterpret_cast<const void *>(kernel), call);
    launch_with(call, kernel, std::index_sequence_for<Parameters...>{});
    note(call->result.refusal, cudaGetLastError());
}

template <typename Result, typename... Parameters, size_t... INDEX>
void invoke_with(const GemmlabCall *call, Result (*function)(Parameters...), std::index_sequence<INDEX...>) {
    function(value_as<std::decay_t<Parameters>>(call->values[INDEX])...);
}

// A host function may use any stream, so its work is over only when the whole GPU's is.
template <typename Result, typename... Parameters, typename... Variables>
void invoke(GemmlabCall *call, Result (*function)(Parameters...), Variables &...variables) {
    if (call->gpu < 0) return invoke_with(call, function, std::index_sequence_for<Parameters...>{}); // it needs none
    begin(call);
    const GemmlabValue *value = call->values + sizeof...(Parameters);
    (set_variable(variables, *value++), ...);
    if (call->zeroed.is_given || sizeof...(Variables) > 0) cudaStreamSynchronize(stream());
    invoke_with(call, function, std::index_sequence_for<Parameters...>{});
    const cudaError_t unheeded = cudaGetLastError();
    note(call->result.failure, cudaDeviceSynchronize());
    if (call->result.launches > 0) note(call->result.refusal, unheeded);
}

} // namespace gemmlab

// nvcc turns <<<...>>> into a call of this function, and skips the launch unless it returns 0. The linker's --wrap
// sends that call here, so that a host function's launches are seen too. NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" unsigned __real___cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, void *stream);

extern "C" unsigned __wrap___cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, void *stream) {
    if (!gemmlab::current) return __real___cudaPushCallConfiguration(grid, block, shared_bytes, stream);
    GemmlabResult &result = gemmlab::current->result;
    if (*result.refusal) return 1;
    if (gemmlab::current->exchanges_grid) std::swap(grid.x, grid.y);
    result.shape = {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes};
    result.launches++;
    if (size_t{block.x} * block.y * block.z > static_cast<size_t>(result.thread_limit))
        gemmlab::note(result.refusal, cudaErrorInvalidConfiguration);
    const bool empty = grid.x == 0 || grid.y == 0 || grid.z == 0;
    return empty || *result.refusal ? 1 : __real___cudaPushCallConfiguration(grid, block, shared_bytes, stream);
}
// NOLINTEND(bugprone-reserved-identifier)
