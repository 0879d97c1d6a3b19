#include "report/output/publish.h"

#include <sched.h>
#include <unistd.h>

#include "core/process.h"
#include "report/output/assets.h"
#include "report/output/staging.h"

static bool write_charts(const Staging *staging, const Document *document, Lines *scripts, Error *error) {
    bool ok = staging_write(staging, "charts/style.gp", asset_text("plots/style.gp"), error) &&
              staging_write(staging, "charts/save.gp", asset_text("plots/save.gp"), error);
    for (size_t i = 0; ok && i < document->parts.count; i++) {
        const Figure *figure = &document->parts.items[i].figure;
        if (!figure->name) continue;
        APPEND(scripts, new_string("%s.gp", figure->name));
        ok = staging_write(staging, stringf("charts/%s.gp", figure->name).text, figure->script, error) &&
             staging_write(staging, stringf("charts/%s.dat", figure->name).text, figure->data, error);
    }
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
    static const char *const dialect =
        "--from=markdown_strict+all_symbols_escapable+backtick_code_blocks+raw_attribute+implicit_figures";
    const String metadata = stringf("--metadata=lang:%s", language_code(language));
    const char *const arguments[] = {"pandoc", dialect, metadata.text, "--output=report.docx", "docx.md", NULL};
    Error error = {.language = language};
    pid_t child = 0;
    const bool ok = write_page(staging, document, "docx.md", document_write_for_pandoc, &error) &&
                    process_start(&(Command){arguments, .folder = staging->folder}, &child, &error) &&
                    process_wait(child) == 0;
    staging_remove(staging, "docx.md");
    if (!ok) {
        staging_remove(staging, "report.docx");
        say(language, "pandoc failed, so there is no report.docx: version 2.0 or later is needed");
    }
    return ok;
}

bool publish(Document *document, const char *appendix, const char *folder, Error *error) {
    Staging staging;
    Lines scripts = {0};
    bool ok = staging_open(&staging, folder, error) && write_charts(&staging, document, &scripts, error);
    const bool drawn = ok && draw_charts(&staging, &scripts, error);
    if (ok) document_explain_undrawn(document, staging.folder);
    ok = ok && write_page(&staging, document, "report.html", document_write_html, error) &&
         write_page(&staging, document, "report.md", document_write_markdown, error) &&
         (!appendix || staging_write(&staging, "points.txt", appendix, error));
    const bool docx = ok && write_docx(&staging, document);
    ok = ok && staging_publish(&staging, error);
    if (ok)
        printf(tr(document->language, "Report: %s/report.html (also report.md%s)\nCharts: %s/charts/\n"), folder,
               docx ? ", report.docx" : "", folder);
    lines_free(&scripts);
    staging_close(&staging);
    return ok && drawn;
}
