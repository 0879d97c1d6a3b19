// The options that give a study its heading and listings, which `report` and `run` share.
#pragma once

#include "bench/cli/options.h"
#include "report/model/view.h"

typedef enum { STUDY_TITLE, STUDY_AUTHOR, STUDY_LISTING, STUDY_OPTION_COUNT } StudyOption;

// Their rows in a command's table of options, from the number `first` on.
#define STUDY_OPTIONS(first)                                                                                           \
    [(first) +                                                                                                         \
        STUDY_TITLE] = {"title", "TEXT", TR("the study's title")},                                                     \
        [(first) + STUDY_AUTHOR] = {"author", "TEXT", TR("the line under the title, such as a name and a group")},     \
        [(first) +                                                                                                     \
            STUDY_LISTING] = {"listing", "FILE", TR("a source file to print at the study's end; may be repeated")}

// `folder` is the value of --report, without which they are refused. The texts point into the arguments. Free the
// authorship whether or not this succeeds.
bool authorship_read(const Arguments *arguments, size_t first, const char *folder, Authorship *authorship,
                     Error *error);

void authorship_free(Authorship *authorship);
