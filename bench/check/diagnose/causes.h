// The sources of a failing case's cause, in the order in which they are asked. Each says whether it has printed one,
// and prints only what was observed.
#pragma once

#include "bench/check/diagnose/diagnosis.h"

// The launch, by running the function again with another.
bool diagnose_by_launch(const Diagnosis *diag, const Case *one, bool *told, Error *error);

// What the simulator's checkers found. A stray access in global memory is left out unless it is a thread past the edge,
// since the trace describes a wrong index better.
bool diagnose_by_findings(const Diagnosis *diag, const Case *one, Departure departure);

// What went into a wrong element.
bool diagnose_by_trace(const Diagnosis *diag, const Case *one, Departure departure, bool *told, Error *error);

// The same for an operation that is no product, from the element's trace.
bool diagnose_by_terms(const Diagnosis *diag, const Case *one, const Observation *traced);

// An access outside the buffers in global memory.
bool diagnose_by_stray_access(const Diagnosis *diag, const Case *one);

// The output alone, for code that the simulator cannot follow. This always prints a cause.
void diagnose_by_output(const Diagnosis *diag, const Case *one, Departure departure);

// Two causes that both the trace and the output can show. A mistake is one of those that the operation lists.
void tell_mistake(const Diagnosis *diag, const Case *one, SourceLine line);
void tell_adding_to_output(const Diagnosis *diag, SourceLine line);

// Says so if a value lies where it would belong, were the output's rows as long as its columns.
bool print_output_step(const Diagnosis *diag, const Case *one, Error *error);

// The options with which a transposed function is right, if there are any.
void print_layout(const Diagnosis *diag, const Case *one);

void print_host_faults(const Diagnosis *diag);
void print_script_finding(const Diagnosis *diag, const ScriptFinding *found);
