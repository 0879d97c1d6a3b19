"""Watches a Numba script, has Numba compile its kernels, and describes both to gemmlab.

The user's own Python runs this, in a scratch folder. The answer is lines of fields with tabs between them, which
script_answer.c reads, and then a CUDA file with a stub for each kernel. That file keeps the script's line numbers,
and has the kernel's expressions inside USES(...), where the scanner sees them and the compiler does not.
"""
