#include "report/closing_table.h"

#include "report/table.h"
#include "report/wording.h"

void closing_table_print(FILE *stream, Language language, const RowSet *run) {
    Table table = {0};
    table_column(&table, ALIGN_LEFT, "status");
    table_column(&table, ALIGN_RIGHT, "points");
    for (Status status = STATUS_OK; status < STATUS_COUNT; status++) {
        double count = 0;
        for (size_t i = 0; i < run->rows.count; i++)
            count += run->rows.items[i].kind == KIND_POINT && run->rows.items[i].status == status;
        table_text(&table, word_name(&status_words, status));
        table_text(&table, number_text(language, count).text);
    }
    table_print(&table, stream);
    table_free(&table);
}
