// Puts what was found in a Numba script into words.
#include <string.h>

#include "bench/check/diagnose/causes.h"
#include "bench/user/host_run.h"
#include "bench/user/infer/seen_launch.h"

void print_script_finding(const Diagnosis *diag, const ScriptFinding *found) {
    SourceLine line = kernel_line_of(&diag->entry->kernel, diag->entry->kernel.function->name);
    line.line = found->line;
    const String place = cite(diag, line);
    const char *name = found->name.text, *given = found->given.text, *wanted = found->wanted.text;
    switch (found->kind) {
    case SCRIPT_FRACTIONAL_GRID:
    case SCRIPT_FRACTIONAL_BLOCK:
        tell_cause(diag, line,
                   found->kind == SCRIPT_FRACTIONAL_GRID
                       ? TR("the grid is not a whole number, so Numba refuses the launch")
                       : TR("the block is not a whole number, so Numba refuses the launch"));
        print_line(diag, "In Python, / and np.ceil give a float. Divide with //, as in (n + 255) // 256.");
        break;
    case SCRIPT_NO_CONFIGURATION:
        tell_cause(diag, line, "the launch has no grid and no block, so Numba refuses it");
        print_line(diag, "Write %s[grid, block](...).", found->kernel.text);
        break;
    case SCRIPT_NOT_AN_ARRAY:
        tell_cause(diag, line, "`%s` is given a Python %s, so Numba refuses the launch", name, given);
        print_line(diag, "Make an array of it with np.array.");
        break;
    case SCRIPT_OTHER_SIGNATURE:
        tell_cause(diag, line, "`%s` is given %s, and the kernel's signature says %s", name, given, wanted);
        print_line(diag, "Numba converts no array. Give it that dtype and shape, or remove the signature.");
        break;
    case SCRIPT_INTEGER_OUTPUT:
        tell_cause(diag, line, "`%s` is an array of %s, so the fractions of its results are lost", name, given);
        print_line(diag, "Make it with dtype=np.%s, as the inputs are.", wanted);
        break;
    case SCRIPT_CONVERTED:
        print_line(diag, "Note: `%s` is given an array of %s (%s), and was checked with one of %s.", name, given,
                   place.text, wanted);
        break;
    case SCRIPT_WIDE_SUM:
        print_line(diag,
                   "Note: `%s` starts as a Python number, so it is summed in f64, which is slower (%s). Start it as "
                   "float32(0).",
                   name, place.text);
        break;
    case SCRIPT_NOT_CALLED:
        print_line(diag, "Warning: `%s` is named and not called, so it does nothing (%s). Add () after it.", name,
                   place.text);
        break;
    default:
        print_line(diag, "Warning: what %s.copy_to_host() returns is thrown away (%s). Assign it, or pass an array.",
                   name, place.text);
    }
}

void print_script_notes(const Diagnosis *diag) {
    const UserKernel *kernel = &diag->entry->kernel;
    FOR_EACH (found, &kernel->program->script_findings)
        if (!script_finding_is_fault(found->kind) && strcmp(found->kernel.text, kernel_name(kernel).text) == 0)
            print_script_finding(diag, found);
}

void print_mismatched_arrays(const Diagnosis *diag) {
    const UserKernel *kernel = &diag->entry->kernel;
    const Call *call = &diag->entry->inferred.call;
    const HostCall *launch = host_calls_launch(kernel);
    if (!launch || !program_is_script(kernel->program) || !call->asked_sizes ||
        !expression_mentions(call->asked_sizes, "m") || seen_launch_size(kernel, launch, call).n)
        return;
    char shapes[MESSAGE_SIZE] = "";
    for (size_t i = 0; i < kernel->parameters; i++) {
        const HostCall *array = host_calls_allocation(&kernel->program->main_run, launch, launch->arguments[i]);
        if (!array || !array->rows) continue;
        append_text(shapes, sizeof shapes, "%s`%s` %zu", *shapes ? ", " : "", kernel->names[i].text, array->rows);
        if (array->elements > array->rows) append_text(shapes, sizeof shapes, "x%zu", array->elements / array->rows);
    }
    print_line(diag, "Warning: its arrays do not fit each other: %s (%s). Check their order and their shapes.", shapes,
               cite(diag, kernel_launch_line(kernel)).text);
}
