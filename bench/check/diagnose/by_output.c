// Causes that follow from the output and from how the run ended. They serve for CPU functions, library calls, and
// whatever else the simulator cannot follow.
#include <string.h>

#include "bench/check/diagnose/causes.h"
#include "bench/user/host_run.h"
#include "core/type_facts.h"

static const SourceLine FUNCTION = {0};

typedef struct {
    String names, layouts;
} Transposed;

static Transposed transposed_operands(const UserKernel *kernel, Transposes transposes) {
    const Product product = problem_product(kernel_problem(kernel, shape_for(kernel->op, 2, 2, 2)));
    Transposed text = {{""}, {""}};
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++) {
        const bool is_transposed = transposes & (operand == OPERAND_OUT            ? TRANSPOSE_OUT
                                                 : operand == product.left.operand ? TRANSPOSE_LEFT
                                                                                   : TRANSPOSE_RIGHT);
        string_join(&text.names, ", ", is_transposed ? operation(kernel->op)->operands[operand] : "");
        const bool is_column_major = is_transposed != ((kernel_file_column_major(kernel->file) & SET(operand)) != 0);
        string_join(&text.layouts, ",", is_column_major ? "col" : "row");
    }
    if (!strstr(text.layouts.text, "row") || !strstr(text.layouts.text, "col")) text.layouts.text[strlen("row")] = '\0';
    return text;
}

void print_layout(const Diagnosis *diag, const Case *one) {
    const Transposes transposes = one->run.seen.pattern.transposes;
    if (!transposes || __builtin_ctz(one->faults) < FAULT_TRANSPOSED) return;
    print_line(diag,
               one->run.seen.reads_output ? TR("At this size it is right with --layout %s and a zeroed output.")
                                          : TR("At this size it is right with --layout %s."),
               transposed_operands(&diag->entry->kernel, transposes).layouts.text);
}

static void tell_mismatch(const Diagnosis *diag, const Case *one) {
    const Problem problem = kernel_problem(&diag->entry->kernel, one->shape);
    const ErrorPattern pattern = one->run.seen.pattern;
    const size_t depth = problem_depth(problem);
    if (pattern.mistake) {
        tell_mistake(diag, one, FUNCTION);
    } else if (one->run.seen.fails_on_reals) {
        tell_cause(diag, FUNCTION, "fractions are lost");
        print_line(diag, "Look for an int that should be a float or a double.");
    } else if (pattern.terms == 1 && pattern.first_term > 0 && depth > 2) {
        tell_cause(diag, FUNCTION, "each element holds only the last term of its sum");
        print_line(diag, "Look for = where += is meant.");
    } else if (pattern.terms) {
        tell_cause(diag, FUNCTION, "each sum has only terms %zu to %zu, of 0 to %zu", pattern.first_term,
                   pattern.first_term + pattern.terms - 1, depth - 1);
        print_line(diag, "Check the bounds of the loop, and that the sum is not started again.");
    } else {
        tell_cause(diag, FUNCTION, "its values differ from %s, in no pattern that is known",
                   operation(problem.op)->formula);
        print_line(diag, "--show prints the values of a small case.");
    }
}

// A sum that is kept in a narrower type loses about as many bits as that lacks. A smaller loss is the method's.
static void tell_low_precision(const Diagnosis *diag, const Case *one) {
    const Type type = diag->entry->kernel.type;
    const double bits_lost = log2(one->run.seen.error) + type_precision(type);
    if (type_is_narrow(type)) {
        tell_cause(diag, FUNCTION, "the sum is rounded to %s as it grows", word_name(&type_words, type));
        print_line(diag, "Keep it in a float, and round it once at the end.");
    } else if (bits_lost > 8) {
        tell_cause(diag, FUNCTION, "it loses %.0f bits of %s", bits_lost, word_name(&type_words, type));
        print_line(diag, "Look for a narrower type: in the sum, in a tile, or in a library's TF32 mode.");
    } else {
        tell_cause(diag, FUNCTION, "its rounding error is larger than that of a plain sum in %s",
                   word_name(&type_words, type));
        print_line(diag, "That is too little for a narrower type. A method that adds operands before it multiplies "
                         "them, such as Strassen's, has this error.");
    }
}

static void tell_ending(const Diagnosis *diag, const Case *one, Fault fault) {
    if (one->fills_stack) {
        tell_cause(diag, FUNCTION, "its use of the stack grows with the size, and the stack overflows at %s",
                   size_words(diag, one->shape).text);
        print_line(diag, "Allocate large arrays with malloc.");
    } else if (fault == FAULT_TIMEOUT) {
        tell_cause(diag, FUNCTION, "it runs past its deadline");
        print_line(diag, "Look for a loop that never ends. If it is only slow, raise --timeout.");
    } else {
        tell_cause(diag, FUNCTION, "it stops before it returns");
        print_line(diag, "Look for a failed assertion, a call of exit, a bad pointer, or a vector load from an address "
                         "that is not aligned.");
    }
}

// This is read from the text, since how such a run ends depends on the driver and on where OpenACC next copies.
static bool lacks_device_pointers(const UserKernel *kernel) {
    static const char *const ways[] = {"host_data", "deviceptr", "acc_malloc", "acc_copyin", "cudaMalloc"};
    bool lacks = kernel->traits.openacc && kernel->traits.cublas;
    for (size_t i = 0; i < COUNT(ways); i++) lacks = lacks && !source_contains(&kernel->program->source, ways[i]);
    return lacks;
}

static void tell_stray(const Diagnosis *diag, const Case *one) {
    const bool may_be_padding =
        diag->entry->inferred.call.widest && one->run.ending == RUN_RETURNED && !one->run.seen.guards_hit;
    tell_cause(diag, FUNCTION,
               may_be_padding ? TR("it reads elements that are no part of its matrices")
                              : TR("it goes outside its arrays"));
    print_line(diag, "Look for <= where < is meant, an index that uses the wrong size, or a last tile that overhangs.");
}

void tell_adding_to_output(const Diagnosis *diag, SourceLine line) {
    tell_cause(diag, line, "it adds to what the output already holds, so it is right only if that is zero");
    print_line(diag, "Sum into a variable that starts at 0, and store that.");
}

void diagnose_by_output(const Diagnosis *diag, const Case *one, Departure departure) {
    const UserKernel *kernel = &diag->entry->kernel;
    const Observation *seen = &one->run.seen;
    const Fault fault = departure == DEPARTURE_NONE && diag->verdict->fault == FAULT_RACE
                            ? FAULT_RACE
                            : (Fault)__builtin_ctz(one->faults);
    if (departure == DEPARTURE_FILLED) {
        tell_adding_to_output(diag, FUNCTION);
    } else if (lacks_device_pointers(kernel) && departure == DEPARTURE_NONE) {
        tell_cause(diag, FUNCTION,
                   "cuBLAS is given host pointers, since nothing in the file asks OpenACC for the device's");
        print_line(diag, "Put the call inside `#pragma acc host_data use_device(...)`.");
    } else if (fault == FAULT_TIMEOUT || fault == FAULT_CRASH) {
        tell_ending(diag, one, fault);
    } else if (fault == FAULT_OUT_OF_BOUNDS) {
        tell_stray(diag, one);
    } else if (fault == FAULT_MODIFIED_INPUT) {
        tell_cause(diag, FUNCTION, "it stores into an input");
        print_line(diag, "Declare the inputs const, and the compiler will show where.");
    } else if (fault == FAULT_UNWRITTEN) {
        tell_cause(diag, FUNCTION,
                   seen->error_map.written_rows ? TR("it never stores those elements")
                                                : TR("it stores nothing at all"));
        if (seen->error_map.written_rows)
            print_line(diag, "Check its bounds, and what is left over after the last whole step.");
    } else if (fault == FAULT_RACE && (kernel->traits.openmp || kernel->traits.openacc)) {
        tell_cause(diag, FUNCTION, "threads share a variable");
        print_line(diag,
                   "Declare counters and sums inside the parallel loop, or make them private, or use a reduction.");
    } else if (fault == FAULT_RACE) {
        tell_cause(diag, FUNCTION, "its results depend on something besides its inputs");
        print_line(diag,
                   kernel->on_gpu
                       ? TR("Look for threads that write one element, or for a missing __syncthreads().")
                       : TR("Look for a variable that is never given a value, or one that is kept between calls."));
    } else if (fault == FAULT_TRANSPOSED) {
        tell_cause(diag, FUNCTION, "rows and columns are exchanged in %s",
                   transposed_operands(kernel, seen->pattern.transposes).names.text);
    } else if (fault == FAULT_SWAPPED && kernel->traits.cublas) {
        tell_cause(diag, FUNCTION, "it computes B·A, because cuBLAS is column-major");
        print_line(diag, "For row-major C = A·B, pass B before A, and n before m.");
    } else if (fault == FAULT_SWAPPED) {
        tell_cause(
            diag, kernel->function->is_global ? FUNCTION : kernel_launch_line(kernel),
            "it computes B·A: the inputs have changed places, or all three matrices are indexed as column-major");
    } else {
        (fault == FAULT_LOW_PRECISION ? tell_low_precision : tell_mismatch)(diag, one);
    }
}
