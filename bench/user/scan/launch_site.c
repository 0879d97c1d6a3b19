#include "bench/user/scan/launch_site.h"

#include <string.h>

static bool read_site(const Token *name, const Token *end, LaunchSite *site) {
    const Token *token = name + 1;
    site->template_arguments = token_is(token, "<") ? token_inside(token, end) : (Span){name, name};
    if (site->template_arguments.end == end) return false;
    token = site->template_arguments.end + 1;
    if (token + 2 >= end || !tokens_read(token, "<< <")) return false;
    const Token *close = token + 2;
    while (close < end && !tokens_read(close, ">> > (")) close++;
    if (close + 3 >= end) return false;
    site->configuration = (Span){token + 2, close};
    site->arguments = token_inside(close + 2, end);
    return true;
}

LaunchSite site_find(const Outline *outline, const Item *kernel) {
    LaunchSite last = {{outline}};
    FOR_EACH (item, &outline->items) {
        for (const Token *token = item->body.begin; token < item->body.end; token++) {
            LaunchSite site = {{outline, item, token}, token->line};
            if (!token_equal(token, kernel->name) || !read_site(token, item->body.end, &site)) continue;
            site.has_rival = last.has_rival || (last.scope.at && !span_equal(last.configuration, site.configuration));
            last = site;
        }
    }
    // A launch inside a macro is noted, though it cannot be followed.
    const Macro *macros = outline->macros.directives.items;
    for (const Macro *macro = macros; macro < macros + outline->macros.directives.count; macro++)
        for (const Token *token = macro->body.begin; token < macro->body.end && !last.scope.at; token++)
            if (token_equal(token, kernel->name) && read_site(token, macro->body.end, &(LaunchSite){0}))
                last.scope.at = token, last.line = macro->line;
    return last;
}

// Returns false if the name already stands for another size.
static bool bind(Bindings *bindings, Span name, const char *size) {
    const Binding *earlier = NULL;
    for (size_t i = 0; i < bindings->count && !earlier; i++)
        if (span_equal(name, bindings->items[i].name)) earlier = &bindings->items[i];
    if (earlier) return strcmp(earlier->meaning.text, size) == 0;
    APPEND(bindings, (Binding){name, stringf("%s", size)});
    return true;
}

static bool is_variable(Span span) {
    return span.begin->kind == TOKEN_NAME &&
           (span_length(span) == 1 || (span_length(span) == 3 && token_is(span.begin + 1, ". ->")));
}

static Bindings bind_sizes(const LaunchSite *site, const char *const *sizes, size_t count, bool *merged) {
    Bindings bindings = {0};
    Spans arguments = span_split(site->arguments);
    for (size_t i = 0; i < count && i < arguments.count; i++) {
        Span argument = arguments.items[i];
        if (token_is(argument.begin, "("))
            argument.begin = token_closer(argument.begin, argument.end - 1) + 1; // a cast
        if (sizes[i] && argument.begin < argument.end && is_variable(argument))
            *merged |= !bind(&bindings, argument, sizes[i]);
    }
    // After `int width = N`, a grid made from N follows the width, unless N is passed as another size.
    const size_t passed = bindings.count;
    for (size_t i = 0; i < passed; i++) {
        const Binding binding = bindings.items[i];
        const Token *alias = span_length(binding.name) == 1 ? resolve_alias(site->scope, binding.name.begin) : NULL;
        if (alias) *merged |= !bind(&bindings, (Span){alias, alias + 1}, binding.meaning.text);
    }
    free(arguments.items);
    return bindings;
}

bool site_launch(const LaunchSite *site, const char *const *sizes, size_t count, Launch *launch, bool *merged) {
    *merged = false;
    if (!site->scope.function || site->has_rival) return false;
    Bindings bindings = bind_sizes(site, sizes, count, merged);
    Scope scope = site->scope;
    scope.bindings = &bindings;
    Spans parts = span_split(site->configuration);
    *launch = (Launch){.shared = {"0"}};
    bool ok = parts.count >= 2 && (parts.count == 2 || resolve_number(scope, parts.items[2], &launch->shared));
    for (int axis = 0; axis < AXES && ok; axis++)
        ok = resolve_side(scope, parts.items[0], axis, &launch->grid[axis]) &&
             resolve_side(scope, parts.items[1], axis, &launch->block[axis]);
    free(parts.items);
    free(bindings.items);
    return ok;
}

bool site_argument(const LaunchSite *site, size_t index, double *value) {
    Spans arguments = span_split(site->arguments);
    const bool known = index < arguments.count && resolve_constant(site->scope, arguments.items[index], value);
    free(arguments.items);
    return known;
}
