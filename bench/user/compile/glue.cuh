// Goes after glue_cpp.inc in a CUDA module. It launches kernels, and watches the launches that a host function makes.
#include <cstdio>

namespace gemmlab {

// The call in progress, for the launches that it makes.
inline GemmlabCall *current = nullptr;

inline cudaStream_t stream() { return static_cast<cudaStream_t>(current->stream); }

template <size_t SIZE>
void note(char (&text)[SIZE], cudaError_t status) {
    if (status != cudaSuccess && !*text)
        std::snprintf(text, SIZE, "%s: %s", cudaGetErrorName(status), cudaGetErrorString(status));
}

inline bool variables_are_queued = false;

// A slot that is a __constant__ or __device__ variable.
template <typename T>
struct OnDevice {
    T &variable;

    explicit OnDevice(T &variable) : variable(variable) {}
    static GemmlabSlot describe() { return slot_of<T>(); }

    void give(const GemmlabValue &value) const {
        if (!value.is_given) return;
        std::decay_t<T> given = {};
        gemmlab::give(given, value);
        const bool array = std::is_array_v<T>;
        note(current->result.failure,
             cudaMemcpyToSymbolAsync(variable, array ? value.pointer : static_cast<const void *>(&given),
                                     array ? gemmlab_smaller(value.bytes, sizeof(T)) : sizeof given, 0,
                                     cudaMemcpyDefault, stream()));
        variables_are_queued = true;
    }

    void take(const GemmlabValue &) const {}
};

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

// A kernel that takes the address of a struct needs it in the GPU's memory.
template <size_t INDEX, typename Parameter>
decltype(auto) for_kernel(Argument<INDEX, Parameter> &argument) {
    using Held = typename Argument<INDEX, Parameter>::Held;
    const auto upload = [&argument](const void *object, size_t bytes) {
        if (!argument.on_device) note(current->result.failure, cudaMalloc(&argument.on_device, bytes));
        note(current->result.failure,
             cudaMemcpyAsync(argument.on_device, object, bytes, cudaMemcpyHostToDevice, stream()));
        return argument.on_device;
    };
    if constexpr (std::is_reference_v<Parameter> && !std::is_array_v<Plain<Parameter>>)
        return *static_cast<Held *>(upload(argument.held, sizeof(Held)));
    else if constexpr (std::is_pointer_v<Parameter>)
        return argument.struct_bytes ? (Held)upload((const void *)*argument.held, argument.struct_bytes)
                                     : Held{*argument.held};
    else
        return argument.passed();
}

struct Launch {
    static void begin(GemmlabCall *call) { gemmlab::begin(call); }

    template <typename Frame>
    static void run(GemmlabCall *call, Frame &frame) {
        const GemmlabShape &shape = call->shape;
        const dim3 grid(shape.grid[0], shape.grid[1], shape.grid[2]);
        const dim3 block(shape.block[0], shape.block[1], shape.block[2]);
        const auto kernel = frame.function;
        if (call->wants_large_shared)
            cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 static_cast<int>(shape.shared_bytes));
        if (call->wants_resources) measure_resources(reinterpret_cast<const void *>(kernel), call);
        const auto launch = [&](auto &&...values) { kernel<<<grid, block, shape.shared_bytes, stream()>>>(values...); };
        frame.apply([&](auto &...arguments) { launch(gemmlab::for_kernel(arguments)...); });
        note(call->result.refusal, cudaGetLastError());
    }
};

// A host function may use any stream, so its work is over only when the whole GPU's is.
struct InvokeAndWait {
    static void begin(GemmlabCall *call) {
        if (call->gpu >= 0) gemmlab::begin(call);
    }

    template <typename Frame>
    static void run(GemmlabCall *call, Frame &frame) {
        if (call->gpu < 0) return frame.run(); // it needs none
        if (call->zeroed.is_given || std::exchange(variables_are_queued, false)) cudaStreamSynchronize(stream());
        frame.run();
        const cudaError_t unheeded = cudaGetLastError();
        note(call->result.failure, cudaDeviceSynchronize());
        if (call->result.launches > 0) note(call->result.refusal, unheeded);
    }
};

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
