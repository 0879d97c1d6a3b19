#include "report/sections/study/variant_notes.h"

// A variant that is not here is described by its lesson in core/families.def. No note names the tensor cores, since
// only a row can tell whether they ran.
typedef struct {
    const char *variant, *description, *gain;
} Note;

static const Note notes[] = {
    {"omp", TR("the textbook loop, shared among OpenMP threads"), TR("the CPU's cores share the work")},
    {"omp-blocked", TR("OpenMP, with loops ordered and blocked for the cache"),
     TR("it reads memory in order, and uses data again while they are in the cache")},
    {"omp-tuned", TR("OpenMP, with packed operands and SIMD instructions"),
     TR("each of its SIMD instructions works on several numbers")},
    {"openblas", TR("the OpenBLAS library")},
    {"naive", TR("the simplest kernel, which works straight from global memory")},
    {"tiled", TR("a kernel whose blocks work through shared memory"),
     TR("the threads of a block cooperate through shared memory, and ask less of global memory")},
    {"register", TR("a kernel that computes several outputs in each thread"),
     TR("a thread keeps several outputs in registers, so each value that it loads is used several times")},
    {"tuned", TR("a kernel tuned for speed, with wide loads and more work for each thread"),
     TR("a thread does more of the work, and loads 16 bytes at a time")},
    {"split", TR("a kernel that cuts each number into narrow parts and multiplies those")},
    {"tensor", TR("a kernel built on a warp's matrix instructions")},
    {"cub", TR("NVIDIA's CUB library")},
    {"cublas", TR("NVIDIA's cuBLAS library")},
    {"cublas-tf32", TR("cuBLAS, allowed to round its inputs to TF32")},
};

static Note note_on(const RowPoint *point) {
    for (size_t i = 0; i < COUNT(notes); i++)
        if (ladder_step_of(notes[i].variant) == point->step) return notes[i];
    return (Note){.description = point_is_user_kernel(point) ? TR("the code under study") : point->step->lesson};
}

String variant_description(const Machine *machine, const RowPoint *point, Language language) {
    String text = stringf("%s", tr(language, note_on(point).description));
    if (machine_ran_on_tensor_cores(machine, point)) string_join(&text, ", ", tr(language, "on the tensor cores"));
    return text;
}

const char *variant_gain(const RowPoint *point, Language language) {
    for (const Gain *own = operation(point->problem.op)->gains; own && own->variant; own++)
        if (ladder_step_of(own->variant) == point->step) return tr(language, own->reason);
    return note_on(point).gain ? tr(language, note_on(point).gain) : "";
}
