// Goes after glue.cuh in the module of a Numba script. Each of its kernels is a host function, which does what nvcc's
// own stub does for a __global__ one: it is registered with the kernel's compiled image, and launches that.
#include <cstring>
#include <vector>

// These are cudart's. nvcc declares them later in the same text, so here they have other names.
extern "C" void **gemmlab_register_image(void *wrapper) __asm__("__cudaRegisterFatBinary");
extern "C" void gemmlab_end_image(void **module) __asm__("__cudaRegisterFatBinaryEnd");
extern "C" void gemmlab_register_kernel(void **module, const void *stub, const char *symbol, const char *name,
                                        int thread_limit, void *, void *, void *, void *,
                                        void *) __asm__("__cudaRegisterFunction");
extern "C" int gemmlab_pop_launch(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                  cudaStream_t *stream) __asm__("__cudaPopCallConfiguration");

namespace gemmlab {

// An image is the kernel's name, a NUL, and a fatbin, which must be aligned.
inline bool register_image(const void *stub, const char *image, size_t bytes) {
    struct Wrapper {
        int magic, version;
        void *fatbin, *unused;
    };
    const size_t skipped = std::strlen(image) + 1;
    void *fatbin = std::memcpy(::operator new(bytes), image + skipped, bytes - skipped);
    void **module = gemmlab_register_image(new Wrapper{0x466243b1, 1, fatbin, nullptr});
    gemmlab_register_kernel(module, stub, image, image, -1, nullptr, nullptr, nullptr, nullptr, nullptr);
    gemmlab_end_image(module);
    return true;
}

template <auto STUB, auto &IMAGE>
inline const bool is_registered = register_image(reinterpret_cast<const void *>(STUB), IMAGE, sizeof IMAGE);

struct Array {
    const void *data;
    size_t element_bytes;
    bool is_matrix;
};

template <typename T>
Array Vector(const T *data) {
    return {data, sizeof(T), false};
}

template <typename T>
Array Matrix(const T *data) {
    return {data, sizeof(T), true};
}

// Each of a kernel's parameters is at most a word.
using Words = std::vector<size_t>;

// Numba passes an array as two null pointers, its count of elements, an element's bytes, its address, its shape, and
// its strides in bytes.
inline void add_words(Words &words, Array array, const GemmlabValue &value) {
    const size_t bytes = array.element_bytes, count = value.bytes / bytes;
    const size_t columns = value.row_count ? count / value.row_count : 0;
    words.insert(words.end(), {0, 0, count, bytes, reinterpret_cast<size_t>(array.data)});
    if (array.is_matrix)
        words.insert(words.end(), {value.row_count, columns, columns * bytes, bytes});
    else
        words.insert(words.end(), {count, bytes});
}

template <typename Number>
void add_words(Words &words, Number number, const GemmlabValue &) {
    std::memcpy(&words.emplace_back(), &number, sizeof number);
}

template <auto STUB, auto &IMAGE, typename... Values>
void launch_image(Values... values) {
    dim3 grid, block;
    size_t shared_bytes = 0, slot = 0;
    cudaStream_t stream = nullptr;
    if (gemmlab_pop_launch(&grid, &block, &shared_bytes, &stream) != 0 || !is_registered<STUB, IMAGE>) return;
    Words words;
    (add_words(words, values, current->values[slot++]), ...);
    std::vector<void *> arguments;
    for (size_t &word : words) arguments.push_back(&word);
    cudaLaunchKernel(reinterpret_cast<const void *>(STUB), grid, block, arguments.data(), shared_bytes, stream);
}

} // namespace gemmlab

#undef __global__
#define __global__ // NOLINT(bugprone-reserved-identifier)
#define USES(...)
