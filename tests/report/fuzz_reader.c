// A libFuzzer target: any bytes must be read or refused, and whatever is read must make a study.
// docs/report.md says how to run it.
#include <stdint.h>
#include <stdlib.h>

#include "core/results_read.h"
#include "report/model/view_check.h"
#include "report/study.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void make_study(const RowSet *set, bool end_to_end) {
    Fleet fleet = {.view = view_default(end_to_end ? LANGUAGE_RU : LANGUAGE_EN)};
    fleet.view.end_to_end = end_to_end;
    fleet_add(&fleet, set->rows.items, set->rows.count, NULL);
    fleet_label(&fleet);
    Document study = {.language = fleet.view.language}, appendix = study;
    if (view_check(&fleet, &(Error){0})) free(study_compose(&fleet, &(Lines){0}, &study, &appendix));
    document_free(&study);
    document_free(&appendix);
    fleet_free(&fleet);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    RowSet set = {0};
    Error error = {0};
    if (results_read("input", (const char *)bytes, size, &set, &error))
        make_study(&set, size % 2);
    else if (set.rows.count || !*error.message)
        abort();
    row_set_free(&set);
    return 0;
}
