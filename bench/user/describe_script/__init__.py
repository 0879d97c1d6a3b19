"""Watches a Numba script, has Numba compile its kernels, and describes both to gemmlab.

The user's own Python runs this, in a scratch folder. The answer is lines of fields with tabs between them, which
script_answer.c reads:

    launch   kernel, line, the grid's three sides, the block's, shared bytes, and each argument
    finding  kind, line, kernel, and the details that script_findings.h gives
    trouble  line, and the exception that came before any launch
    unfit    the kernels that cannot be called

The last line is a refusal, or else `cuda`, which a CUDA file follows with a stub for each kernel. That file keeps the
script's line numbers, and has the kernel's expressions inside USES(...), where the scanner sees them and the compiler
does not.
"""
