#include "bench/user/host_run.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bench/user/compile/cache.h"
#include "bench/user/compile/module_text.h"
#include "bench/user/compile/tool.h"
#include "bench/user/simulate.h"
#include "core/files.h"

static bool make_scratch_folder(Request *request, Error *error) {
    char *path = NULL;
    const bool ok = cache_make_scratch("run", &path, error);
    if (ok) snprintf(request->folder, sizeof request->folder, "%s", path);
    free(path);
    return ok;
}

// Reads the log. The worker is replaced, since the program has changed its working folder and may have corrupted it.
static void collect(CheckContext *context, const Request *request, HostRun *run, Language language) {
    context_replace_worker(context);
    char *path = new_string("%s/" WATCH_FILE, request->folder);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const bool is_sized = file >= 0 && lseek(file, 0, SEEK_END) == sizeof(Watched);
    Watched *watched = is_sized ? mmap(NULL, sizeof *watched, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    if (watched != MAP_FAILED) {
        const HostLog *log = &watched->log;
        for (size_t i = 0; i < log->count && i < MAX_HOST_CALLS; i++) APPEND(&run->calls, log->calls[i]);
        memcpy(run->operands, watched->operands, sizeof run->operands);
        run->is_complete = watched->has_ended && !log->is_full && !log->wanted_input;
        run->wants_input = log->wanted_input;
        if (log->wanted_input) run->trouble = stringf("%s", tr(language, "it reads its input"));
        munmap(watched, sizeof *watched);
    }
    if (file >= 0) close(file);
    free(path);
    remove_folder(request->folder);
}

static const Item *find_main(const Outline *outline) {
    FOR_EACH (item, &outline->items)
        if (item->name && token_is(item->name, "main") && !*item->namespaces) return item;
    return NULL;
}

static String first_error(const char *messages) {
    const char *line = strstr(messages, "error");
    if (!line) line = messages;
    while (line > messages && line[-1] != '\n') line--;
    return stringf("%.*s", (int)strcspn(line, "\n"), line);
}

static bool build_main(Program *program, const Dependencies *needs, HostRun *run, Language language) {
    CompileOptions options = program->options;
    options.toolchain = &toolchains[TOOLCHAIN_SIMULATED];
    Lines texts = module_texts(&(ModuleText){&program->outline, options.toolchain, &program->defines, .needs = needs});
    Error error = {.language = language};
    char *messages = NULL;
    const bool ok = compiler_build(program->context->supervisor, &texts, options, &run->module, &messages, &error);
    if (!ok) run->trouble = messages ? first_error(messages) : stringf("%s", error.message);
    free(messages);
    lines_free(&texts);
    return run->is_built = ok;
}

static void run_main(Program *program, const char *arguments, HostRun *run, Language language) {
    Request request = {REQUEST_MAIN, {.device = DEVICE_CPU}, .language = language};
    Reply reply = {.error.language = language};
    snprintf(request.invocation.module, sizeof request.invocation.module, "%s", run->module);
    snprintf(request.main_arguments, sizeof request.main_arguments, "%s", arguments ? arguments : "");
    const bool has_folder = make_scratch_folder(&request, &reply.error);
    if (!has_folder || context_ask(program->context, &request, &reply) != REQUEST_OK)
        run->trouble = stringf("%s", reply.error.message);
    if (has_folder) collect(program->context, &request, run, language);
    bool has_launched = false;
    FOR_EACH (call, &run->calls) has_launched |= call->kind == SIM_LAUNCH;
    if (!has_launched && !*run->trouble.text) run->trouble = stringf("%s", tr(language, "it launched nothing"));
}

static bool main_launches(const Program *program, const Item *function) {
    Dependencies needs = dependencies_of(&program->outline, function, "");
    const bool launches = traits_of(&program->outline, &needs).launches;
    dependencies_free(&needs);
    return launches;
}

bool host_run_is_ruled_out(const Program *program) {
    const Item *function = find_main(&program->outline);
    return function && is_cuda(program->toolchain) && !program_is_script(program) &&
           defines_mention(&program->defines, POINT_NAMES) && main_launches(program, function);
}

bool host_run_main(Program *program, MainOptions main, Error *error) {
    const Item *function = find_main(&program->outline);
    HostRun *run = &program->main_run;
    if (!function || main.is_skipped || !is_cuda(program->toolchain) || defines_mention(&program->defines, POINT_NAMES))
        return true;
    Dependencies needs = dependencies_of(&program->outline, function, "");
    if (traits_of(&program->outline, &needs).launches && build_main(program, &needs, run, error->language))
        run_main(program, main.arguments, run, error->language);
    dependencies_free(&needs);
    return !context_interrupted(program->context) || fail(error, EXIT_INTERNAL, "interrupted");
}

bool host_run_function(UserKernel *kernel, const Call *call, Shape shape, HostRun *run, Error *error) {
    Request request = {.level = LEVEL_QUICK};
    RunResult result;
    *run = (HostRun){0};
    if (!kernel_can_simulate(kernel) || !make_scratch_folder(&request, &(Error){0})) return true;
    const bool ok = kernel_simulate(kernel, call, shape, &request, &result, error);
    run->module = new_string("%s", request.invocation.module);
    collect(kernel->context, &request, run, error->language);
    return ok;
}

// The host's side of a kernel is a stub, which has the kernel's own lines.
static bool is_in_kernel(const Outline *outline, size_t file, unsigned line) {
    FOR_EACH (item, &outline->items)
        if (item->is_global && item->name && item->name->file == file && item->whole.begin->line <= line &&
            line <= item->whole.end[-1].line)
            return true;
    return false;
}

// A line of addr2line's is like "/lab/mine.cu:12 (discriminator 1)".
static SourceLine read_frame(const Program *program, char *frame) {
    char *colon = strrchr(frame, ':');
    SourceLine place = {.line = colon ? (unsigned)strtoul(colon + 1, NULL, 10) : 0};
    if (colon) *colon = '\0';
    const SourceFile *file = source_find_named(&program->source, frame);
    if (!file || is_in_kernel(&program->outline, (size_t)(file - program->source.items), place.line))
        return (SourceLine){0};
    snprintf(place.file, sizeof place.file, "%s", file->path);
    return place;
}

static SourceLine read_script_frame(const Program *program, const HostCall *call) {
    SourceLine place = {.line = call->frames[0]};
    snprintf(place.file, sizeof place.file, "%s", program->file->path);
    return place;
}

// addr2line comes with the linker, so it is wherever a module can be built.
SourceLine host_call_line(const HostRun *run, const Program *program, const HostCall *call) {
    if (!run->module) return read_script_frame(program, call);
    CommandLine command = {0};
    command_add_all(&command, (const char *const[]){"addr2line", "--inlines", "-e", run->module, NULL});
    for (size_t i = 0; i < MAX_FRAMES && call->frames[i]; i++) command_add(&command, "%x", (unsigned)call->frames[i]);
    char *frames = tool_query(command_words(&command));
    SourceLine place = {0};
    for (char *rest = frames, *frame; !place.line && (frame = strsep(&rest, "\n"));) place = read_frame(program, frame);
    free(frames);
    lines_free(&command);
    return place;
}

SourceLine kernel_launch_line(const UserKernel *kernel) {
    const HostCall *seen = host_calls_launch(kernel);
    const SourceLine watched =
        seen ? host_call_line(&kernel->program->main_run, kernel->program, seen) : (SourceLine){0};
    if (watched.line) return watched;
    if (kernel->site.scope.function) return kernel_line_of(kernel, kernel->site.scope.at);
    FOR_EACH (item, &kernel->needs.items)
        for (const Token *token = (*item)->body.begin; token < (*item)->body.end; token++)
            if (tokens_read(token, "<< <")) return kernel_line_of(kernel, token);
    return kernel_line_of(kernel, kernel->function->name);
}
