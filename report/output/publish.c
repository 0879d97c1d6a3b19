#include "report/output/publish.h"

#include <sched.h>
#include <string.h>
#include <unistd.h>

#include "core/embedded.h"
#include "core/process.h"
#include "report/output/assets.h"
#include "report/output/staging.h"

// What pandoc takes the page and the styles from: report/output/docx/word/, zipped.
extern const Embedded reference_docx[];

// A chart whose name is taken is passed over.
static bool write_chart(const Staging *staging, const Figure *figure, Lines *scripts, Error *error) {
    if (!figure->name) return true;
    const String script = stringf("%s.gp", figure->name);
    FOR_EACH (known, scripts)
        if (strcmp(*known, script.text) == 0) return true;
    APPEND(scripts, new_string("%s", script.text));
    return staging_write(staging, stringf("charts/%s", script.text).text, figure->script, error) &&
           staging_write(staging, stringf("charts/%s.dat", figure->name).text, figure->data, error);
}

static bool write_charts(const Staging *staging, const Document *document, Lines *scripts, Error *error) {
    bool ok = true;
    FOR_EACH (part, &document->parts) ok = ok && write_chart(staging, &part->figure, scripts, error);
    FOR_EACH (figure, &document->unshown) ok = ok && write_chart(staging, figure, scripts, error);
    return ok;
}

// Starting gnuplot and loading its fonts costs more than a chart, so each process draws every `stride`-th script.
static bool start_gnuplot(const char *folder, const Lines *scripts, size_t first, size_t stride, pid_t *child,
                          Error *error) {
    LIST(const char *) arguments = {0};
    APPEND(&arguments, "gnuplot");
    APPEND(&arguments, "--default-settings");
    for (size_t i = first; i < scripts->count; i += stride) APPEND(&arguments, scripts->items[i]);
    APPEND(&arguments, NULL);
    static const char *const settings[] = {"LC_ALL=C.UTF-8", "GNUTERM=unknown", NULL};
    const bool ok = process_start(&(Command){arguments.items, settings, folder, .output = STDERR_FILENO}, child, error);
    free(arguments.items);
    return ok;
}

static size_t usable_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

// A gnuplot that fails costs its charts and not the report, so this leaves the error for the caller to raise last.
static bool draw_charts(const Staging *staging, const Lines *scripts, Error *error) {
    if (scripts->count && !program_exists("gnuplot")) {
        say(error->language, "No gnuplot, so the charts are written as scripts but not drawn: install gnuplot-nox");
        return true;
    }
    char *folder = new_string("%s/charts", staging->folder);
    pid_t children[8];
    size_t jobs = usable_cores(), started = 0;
    if (jobs > COUNT(children)) jobs = COUNT(children);
    if (jobs > scripts->count) jobs = scripts->count;
    while (started < jobs && start_gnuplot(folder, scripts, started, jobs, &children[started], error)) started++;
    bool ok = started == jobs;
    for (size_t i = 0; i < started; i++) {
        const int status = process_wait(children[i]);
        if (status != 0)
            ok =
                fail(error, EXIT_INTERNAL, "gnuplot failed (%s), so charts are missing: version 5.2 or later is needed",
                     process_status_text(status).text);
    }
    free(folder);
    return ok;
}

typedef void Writer(const Document *document, const char *folder, FILE *stream);

static bool write_page(const Staging *staging, const Document *document, const char *name, Writer *writer,
                       Error *error) {
    TextBuffer buffer;
    FILE *stream = text_open(&buffer);
    writer(document, staging->folder, stream);
    char *text = text_close(&buffer);
    const bool ok = staging_write(staging, name, text, error);
    free(text);
    return ok;
}

static bool write_docx(const Staging *staging, const Document *document) {
    const Language language = document->language;
    if (!program_exists("pandoc")) {
        say(language, "No pandoc, so there is no report.docx: install pandoc");
        return false;
    }
    static const char *const dialect = "--from=markdown_strict+all_symbols_escapable+backtick_code_blocks+raw_"
                                       "attribute+implicit_figures+link_attributes";
    const String metadata = stringf("--metadata=lang:%s", language_code(language));
    const char *const arguments[] = {
        "pandoc", dialect, metadata.text, "--reference-doc=reference.docx", "--output=report.docx", "docx.md", NULL};
    Error error = {.language = language};
    pid_t child = 0;
    const bool ok =
        write_page(staging, document, "docx.md", document_write_for_pandoc, &error) &&
        staging_write_bytes(staging, "reference.docx", reference_docx->bytes, reference_docx->size, &error) &&
        process_start(&(Command){arguments, .folder = staging->folder}, &child, &error) && process_wait(child) == 0;
    staging_remove(staging, "docx.md");
    staging_remove(staging, "reference.docx");
    if (!ok) {
        staging_remove(staging, "report.docx");
        say(language, "pandoc failed, so there is no report.docx: version 2.0 or later is needed");
    }
    return ok;
}

bool publish(Document *study, Document *appendix, const char *points, const char *folder, Error *error) {
    Staging staging;
    Lines scripts = {0};
    bool ok = staging_open(&staging, folder, error) &&
              staging_write(&staging, "charts/style.gp", asset_text("plots/style.gp"), error) &&
              staging_write(&staging, "charts/save.gp", asset_text("plots/save.gp"), error) &&
              write_charts(&staging, study, &scripts, error) && write_charts(&staging, appendix, &scripts, error);
    const bool drawn = ok && draw_charts(&staging, &scripts, error);
    if (ok) {
        document_explain_undrawn(study, staging.folder);
        document_explain_undrawn(appendix, staging.folder);
    }
    ok = ok && write_page(&staging, study, "report.html", document_write_html, error) &&
         write_page(&staging, study, "report.md", document_write_markdown, error) &&
         write_page(&staging, appendix, "appendix.html", document_write_html, error) &&
         (!points || staging_write(&staging, "points.txt", points, error));
    const bool docx = ok && write_docx(&staging, study);
    ok = ok && staging_publish(&staging, error);
    if (ok)
        printf(
            tr(study->language, "Report: %s/report.html (also report.md%s, and appendix.html)\nCharts: %s/charts/\n"),
            folder, docx ? ", report.docx" : "", folder);
    lines_free(&scripts);
    staging_close(&staging);
    return ok && drawn;
}
