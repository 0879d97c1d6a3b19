#include "report/study.h"

#include "core/files.h"

// Makes only the folder so far.
bool study_write_run(const RowSet *run, const char *folder, bool borrow_gpu, Error *error) {
    (void)run, (void)borrow_gpu;
    return make_folder(folder, error);
}
