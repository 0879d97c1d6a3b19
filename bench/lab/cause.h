// What a machine's log says went wrong. Each of these is empty if the log says no such thing.
#pragma once

#include "report/model/wording.h"

// gemmlab's own error, or the system's reason for not starting it, with the fix.
String cause_of_failure(const char *log, Language language);

// What the run left out for want of a driver or a library.
typedef struct {
    String text;
    bool partial; // some of it is in the build, and the machine ought to run it
} Omissions;

Omissions cause_of_omissions(const char *log);
