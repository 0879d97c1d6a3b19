// Puts the faults around a kernel into words.
#include <string.h>

#include "bench/check/diagnose/causes.h"

static void advise_bytes(const Diagnosis *diag, const HostFault *fault) {
    const UserKernel *kernel = &diag->entry->kernel;
    const Problem any = kernel_problem(kernel, shape_for(kernel->op, 1, 1, 1));
    const size_t element = type_size(kernel_storage(kernel, &diag->entry->inferred.call, any, fault->operand).type);
    if (fault->bytes * element == fault->needed)
        print_line(diag,
                   "That is its number of elements. CUDA counts bytes, so multiply by the size of one, which is %zu.",
                   element);
}

static void print_warning(const Diagnosis *diag, const HostFault *fault) {
    const String line = cite(diag, fault->line);
    if (fault->kind == HOST_SAMPLE_COPY)
        print_line(diag, "Warning: only %zu of the output's %zu bytes are copied back (%s).", fault->bytes,
                   fault->needed, line.text);
    else if (fault->kind == HOST_NO_COPIES)
        print_line(
            diag,
            "Warning: nothing is copied to the GPU or back, so this launch works on values that nobody wrote (%s).",
            line.text);
    else
        print_line(
            diag,
            "Warning: the clock is read before the kernel can have finished (%s). Call cudaDeviceSynchronize() first.",
            line.text);
}

static void print_buffer_fault(const Diagnosis *diag, const HostFault *fault, const char *name) {
    const bool is_output = fault->operand == OPERAND_OUT;
    switch (fault->kind) {
    case HOST_SMALL_BUFFER:
        tell_cause(diag, fault->line, "the buffer for %s has %zu bytes, and needs %zu", name, fault->bytes,
                   fault->needed);
        advise_bytes(diag, fault);
        break;
    case HOST_SHORT_COPY:
        tell_cause(diag, fault->line,
                   is_output ? TR("only %zu of the %zu bytes of %s are copied back")
                             : TR("only %zu of the %zu bytes of %s are uploaded"),
                   fault->bytes, fault->needed, name);
        advise_bytes(diag, fault);
        break;
    case HOST_FAILED_COPY:
        if (fault->needed && fault->bytes > fault->needed)
            tell_cause(diag, fault->line, "a copy of %zu bytes fails, since the buffer on the GPU has %zu",
                       fault->bytes, fault->needed);
        else
            tell_cause(diag, fault->line,
                       "a copy fails with \"%s\", since its pointer for the GPU is not in any buffer there",
                       fault->text.text);
        print_line(diag,
                   "cudaMemcpy takes the destination, the source, the bytes and the direction. A buffer lasts from "
                   "cudaMalloc to cudaFree. Test what each call returns.");
        break;
    case HOST_NO_COPY:
        tell_cause(diag, fault->line,
                   is_output ? TR("%s is never copied back after this launch")
                             : TR("%s is never uploaded before this launch"),
                   name);
        break;
    case HOST_NOT_ZEROED:
        if (fault->bytes)
            tell_cause(diag, fault->line, "the kernel adds to %s, and only %zu of its %zu bytes are set first", name,
                       fault->bytes, fault->needed);
        else
            tell_cause(diag, fault->line, "the kernel adds to %s, which is never zeroed before this launch", name);
        print_line(diag,
                   program_is_script(diag->entry->kernel.program)
                       ? TR("cuda.device_array does not clear memory. Upload np.zeros with cuda.to_device.")
                       : TR("cudaMalloc does not clear memory. Zero all of it with cudaMemset before the launch."));
        break;
    default: print_warning(diag, fault);
    }
}

static void print_host_fault(const Diagnosis *diag, const HostFault *fault) {
    const char *name =
        fault->operand < OPERAND_COUNT ? operation(diag->entry->kernel.op)->operands[fault->operand] : "";
    switch (fault->kind) {
    case HOST_SCRIPT: print_script_finding(diag, fault->finding); break;
    case HOST_POINTER:
        tell_cause(diag, fault->line, "the kernel's `%s` is given an address on the host, which the GPU cannot reach",
                   fault->text.text);
        print_line(diag, "Pass the pointer that cudaMalloc gave for %s.", name);
        break;
    case HOST_NULL:
        tell_cause(diag, fault->line, "the kernel's `%s` is given a null pointer", fault->text.text);
        print_line(diag, "cudaMalloc sets only the pointer whose address it gets, and not a copy of that.");
        break;
    case HOST_WRONG_SIZES:
        tell_cause(diag, fault->line, "the launch passes the size %s, and its buffers are for %s",
                   size_words(diag, fault->passed).text, size_words(diag, fault->held).text);
        print_line(diag, "Compare its arguments, and their order, with the kernel's parameters.");
        break;
    case HOST_LATER_LAUNCH:
        tell_cause(diag, fault->line,
                   "this last launch has another shape than the earlier one, and its output is wrong");
        break;
    case HOST_TOUCH:
        tell_cause(diag, fault->line, "the host follows a pointer into the GPU's memory, which crashes it");
        print_line(diag, "Use cudaMemcpy, and an array on the host.");
        break;
    case HOST_EARLY_READ:
        tell_cause(diag, fault->line, "the host uses %s while the kernel may still be running", name);
        print_line(diag, "Call cudaDeviceSynchronize() after the launch.");
        break;
    case HOST_EXCHANGED:
        tell_cause(diag, fault->line, "the grid and the block are exchanged");
        print_line(diag, "The grid comes first: <<<grid, block>>>.");
        break;
    case HOST_PASS_SIZE:
        tell_cause(diag, fault->line, "this pass is given the size %zu, and the one before it left %zu partial sums",
                   fault->bytes, fault->needed);
        break;
    case HOST_LATER_PASS:
        tell_cause(diag, fault->line, "with this pass's grid and block, the sum of %zu elements is wrong",
                   fault->bytes);
        break;
    default: print_buffer_fault(diag, fault, name);
    }
}

void print_host_faults(const Diagnosis *diag) {
    const Verdict *verdict = diag->verdict;
    if (verdict->host_faults.count) putchar('\n');
    FOR_EACH (fault, &verdict->host_faults) print_host_fault(diag, fault);
    if (verdict->fault == FAULT_HOST_CODE && diag->entry->kernel.function->is_global &&
        (!verdict->counterexample || host_faults_blame_launch(&verdict->host_faults)))
        print_line(diag, "The kernel itself is right.");
}
