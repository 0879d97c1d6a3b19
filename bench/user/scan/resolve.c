#include "bench/user/scan/resolve.h"

#include <math.h>
#include <string.h>

#define STATEMENT_WORDS "return else do case goto delete"

enum { MAX_STEPS = 200 };

static const char *const axes[] = {"x", "y", "z"};

// The last thing to set a variable.
typedef struct {
    bool found, understood;
    Scope scope;
    Span value;     // empty for a bare declaration
    bool is_list;   // it is the arguments of a constructor
    bool is_member; // only the side that was asked for was set
    bool real;
} Write;

// Whether the token is in a declaration, and what its type's last word is if so.
static const Token *declared_type(const Token *name, const Token *first) {
    const Token *start = name;
    for (int depth = 0; start > first && (depth > 0 || !token_is(start - 1, "; {")); start--) {
        if (depth == 0 && token_is(start - 1, "}") && !token_is(start, ",")) break;
        depth += token_is(start - 1, ") ] }") - token_is(start - 1, "( [ {");
        if (depth < 0) return NULL;
    }
    if (start == name || !(token_is(name - 1, ",") || name[-1].kind == TOKEN_NAME)) return NULL;
    const Token *type = start;
    while (type->kind == TOKEN_NAME && type[1].kind == TOKEN_NAME && type + 1 < name && type[2].kind == TOKEN_NAME)
        type++;
    return type->kind == TOKEN_NAME && type[1].kind == TOKEN_NAME && !token_is(start, STATEMENT_WORDS) ? type : NULL;
}

// Whether a block that is open at `from` has closed by `to`.
static bool out_of_sight(const Token *from, const Token *to) {
    for (int depth = 0; from < to; from++)
        if ((depth += token_is(from, "{") - token_is(from, "}")) < 0) return true;
    return false;
}

// Whether the name is an argument of one of the file's functions that takes references.
static bool may_be_set_by_call(const Outline *outline, const Token *name, const Token *first) {
    if (!token_is(name - 1, "( ,") || !token_is(name + 1, ", )")) return false;
    const Token *open = name - 1;
    for (int depth = 0; open > first && (depth += token_is(open, ")") - token_is(open, "(")) >= 0;) open--;
    const IndexEntry *entries = NULL;
    for (size_t i = name_index_find(&outline->declarations, open - 1, &entries); i-- > 0;)
        if (span_find(outline->items.items[entries[i].position].parameters, "&")) return true;
    return false;
}

// Or follows only other assignments, as the second name does in `grid.x = grid.y = 4`.
static bool starts_statement(const Token *name, const Token *first) {
    while (name - first >= 4 && token_is(name - 1, "=") && token_is(name - 3, ".")) name -= 4;
    return token_is(name - 1, "; { }");
}

static Write read_write(Scope scope, Span region, const Token *name, int axis) {
    const Token *type = declared_type(name, region.begin), *sign = name + 1;
    Write write = {.scope = scope, .real = type && token_is(type, "float double")};
    write.scope.at = name;
    if (token_is(sign, ".")) {
        if (axis < 0 || !token_is(sign + 1, axes[axis])) return write;
        write.is_member = true;
        sign += 2;
    }
    const bool changes = token_is(sign, "= += -= *= /= %= |= &= ^= ++ --") || token_is(name - 1, "++ --") ||
                         (token_is(name - 1, "& >>") && !token_is(name - 2, ")") && name[-2].kind != TOKEN_NUMBER) ||
                         tokens_read(sign, "<< =") || tokens_read(sign, ">> =") ||
                         may_be_set_by_call(scope.outline, name, region.begin);
    const bool hidden = out_of_sight(name, region.end);
    write.found = type ? !hidden : changes;
    write.understood = !hidden && (type || (token_is(sign, "=") && starts_statement(name, region.begin)));
    write.is_list = token_is(sign, "( {");
    write.value = write.is_list         ? token_inside(sign, region.end)
                  : token_is(sign, "=") ? (Span){sign + 1, span_find_outer((Span){sign + 1, region.end}, ", ; }")}
                                        : (Span){sign, sign};
    for (const Token *next; !write.is_list && (next = span_find_outer(write.value, "=")) < write.value.end;)
        write.value.begin = next + 1;
    return write;
}

// `axis` is the side of a dim3 that is wanted, or -1.
static Write find_write_in(Scope scope, Span region, const Token *name, int axis) {
    for (const Token *token = region.end; token-- > region.begin;) {
        if (!token_equal(token, name) || token_is(token - 1, ". -> ::")) continue;
        const Write write = read_write(scope, region, token, axis);
        if (write.found) return write;
    }
    return (Write){0};
}

static Write find_global(Scope scope, const Token *name, int axis) {
    const Outline *outline = scope.outline;
    Write found = {0};
    const IndexEntry *entries = NULL;
    const size_t count = name_index_find(&outline->declarations, name, &entries);
    for (size_t i = 0; i < count; i++) {
        const Item *item = &outline->items.items[entries[i].position];
        if (item->name || item->whole.begin >= scope.at) continue;
        const Scope outside = {outline, NULL, scope.at, scope.bindings};
        Span region = item->whole;
        const Token *brace = span_find(region, "{");
        const bool is_enum = token_is(region.begin, "enum") && brace;
        if (is_enum) region = token_inside(brace, region.end);
        found = find_write_in(outside, region, name, axis);
        found.understood = found.understood || is_enum;
        if (is_enum || span_find(item->whole, "const constexpr")) return found;
    }
    if (!found.found) return found;
    // Any function may have changed it by now.
    FOR_EACH (item, &outline->items)
        if (item->name && item != scope.function && find_write_in(scope, item->body, name, axis).found)
            return (Write){0};
    return found;
}

static Write find_write(Scope scope, const Token *name, int axis) {
    const Item *function = scope.function;
    if (!function) return find_global(scope, name, axis);
    const Write local = find_write_in(scope, (Span){function->body.begin, scope.at}, name, axis);
    if (local.found) return local;
    for (const Token *token = function->whole.begin; token < function->body.begin; token++)
        if (token_equal(token, name) && token_is(token + 1, ", ) > =")) return (Write){0}; // a parameter
    return find_global(scope, name, axis);
}

static const Binding *find_binding(Scope scope, Span rest) {
    for (size_t i = 0; scope.bindings && i < scope.bindings->count; i++) {
        const Span name = scope.bindings->items[i].name;
        if (span_length(name) <= span_length(rest) &&
            span_equal(name, (Span){rest.begin, rest.begin + span_length(name)}))
            return &scope.bindings->items[i];
    }
    return NULL;
}

static Tokens expand(Scope scope, Span tokens) {
    StringSet kept = {0};
    for (size_t i = 0; scope.bindings && i < scope.bindings->count; i++)
        string_set_take(&kept, token_text(scope.bindings->items[i].name.begin));
    FOR_EACH (define, scope.outline->defines)
        if (define->tied) string_set_add(&kept, define->name.text);
    const Tokens expanded = macros_expand(&scope.outline->macros, tokens, &kept);
    string_set_free(&kept);
    return expanded;
}

// Whether the cast applies to all of it, as in `(int)ceil(x)` or `int(x)`.
static bool is_cast_to_int(String expression) {
    Tokens tokens = tokenize(expression.text, strlen(expression.text));
    const Span whole = tokens_span(&tokens);
    const Token *open = tokens_read(whole.begin, "( int )") ? whole.begin + 3
                        : token_is(whole.begin, "int")      ? whole.begin
                                                            : whole.end;
    if (open < whole.end && open->kind == TOKEN_NAME) open++;
    const bool is_cast = open < whole.end && token_is(open, "(") && token_closer(open, whole.end) + 1 == whole.end;
    free(tokens.items);
    return is_cast;
}

// An expression as a variable of that type would hold it, in a form that can stand inside another.
static String as_operand(String expression, bool real) {
    double value = 0;
    if (!real && expression_value(expression.text, NULL, &value))
        return stringf(value < 0 ? "(%.0f)" : "%.0f", trunc(value));
    if (real) return stringf("double(%s)", expression.text);
    if (!is_cast_to_int(expression) &&
        (strchr(expression.text, '.') || expression_mentions(expression.text, "float double ceil ceilf floor floorf")))
        return stringf("int(%s)", expression.text);
    return strlen(expression.text) == 1 ? expression : stringf("(%s)", expression.text);
}

static int axis_of(const Token *member) {
    int axis = (int)COUNT(axes) - 1;
    while (axis >= 0 && !token_is(member, axes[axis])) axis--;
    return axis;
}

// NOLINTBEGIN(misc-no-recursion): each variable leads to others, up to MAX_STEPS in all

static bool number_of(Scope scope, Span tokens, int *steps, String *expression);
static bool side_of(Scope scope, Span tokens, int axis, int *steps, String *expression);

static bool side_of_list(Scope scope, Span list, int axis, int *steps, String *expression) {
    Tokens expanded = expand(scope, list);
    Spans sides = span_split(tokens_span(&expanded));
    *expression = (String){"1"};
    const bool ok = sides.count == 1
                        ? side_of(scope, sides.items[0], axis, steps, expression)
                        : (size_t)axis >= sides.count || number_of(scope, sides.items[axis], steps, expression);
    free(sides.items);
    free(expanded.items);
    return ok;
}

static bool value_of(Scope scope, const Token *name, int axis, int *steps, String *expression) {
    const Write write = find_write(scope, name, axis);
    if (!write.found || !write.understood) return false;
    const bool ok = axis < 0 || write.is_member ? number_of(write.scope, write.value, steps, expression)
                                                : side_of_list(write.scope, write.value, axis, steps, expression);
    if (ok) *expression = as_operand(*expression, write.real);
    return ok;
}

// Resolves the name that starts `rest`, and moves past it.
static bool take_name(Scope scope, Span *rest, int *steps, String *expression) {
    const Token *name = rest->begin++;
    const Binding *binding = find_binding(scope, (Span){name, rest->end});
    const Define *define = defines_find(scope.outline->defines, name);
    if (binding || define) {
        if (binding) rest->begin = name + span_length(binding->name);
        *expression = as_operand(binding ? binding->meaning : define->value, false);
        return true;
    }
    if (!token_is(rest->begin, ".")) return value_of(scope, name, -1, steps, expression);
    const int axis = axis_of(rest->begin + 1);
    rest->begin += axis >= 0 ? 2 : 0;
    return axis >= 0 && value_of(scope, name, axis, steps, expression);
}

static bool number_of(Scope scope, Span tokens, int *steps, String *expression) {
    if (++*steps > MAX_STEPS) return false;
    Tokens expanded = expand(scope, tokens);
    Span rest = tokens_span(&expanded);
    bool ok = rest.begin < rest.end;
    *expression = (String){""};
    while (ok && rest.begin < rest.end) {
        const Token *token = rest.begin;
        String part = stringf("%s%.*s", token->kind == TOKEN_NAME && token[-1].kind == TOKEN_NAME ? " " : "",
                              (int)token->length, token->text);
        const bool as_it_is = token->kind != TOKEN_NAME || token_is(token, EXPRESSION_WORDS) ||
                              (token_is(token - 1, "(") && token_is(token - 2, "sizeof"));
        if (as_it_is) rest.begin++;
        ok = (as_it_is || take_name(scope, &rest, steps, &part)) && *part.text;
        *expression = stringf("%s%s", expression->text, part.text);
        ok = ok && *expression->text;
    }
    free(expanded.items);
    return ok;
}

static bool side_of(Scope scope, Span tokens, int axis, int *steps, String *expression) {
    if (++*steps > MAX_STEPS) return false;
    Tokens expanded = expand(scope, tokens);
    const Span whole = tokens_span(&expanded);
    const Token *open = whole.begin + token_is(whole.begin, "dim3");
    bool ok = false;
    const bool bracketed = token_is(open, "( {") && token_closer(open, whole.end) + 1 == whole.end;
    if (bracketed && token_is(whole.begin, "(")) {
        // Without `dim3` before it, (16, 16) is the comma operator, and means 16.
        Spans parts = span_split(token_inside(open, whole.end));
        ok = parts.count > 0 && side_of(scope, parts.items[parts.count - 1], axis, steps, expression);
        free(parts.items);
    } else if (bracketed) {
        ok = side_of_list(scope, token_inside(open, whole.end), axis, steps, expression);
    } else if (span_length(whole) == 1 && whole.begin->kind == TOKEN_NAME && !find_binding(scope, whole) &&
               !defines_find(scope.outline->defines, whole.begin)) {
        ok = value_of(scope, whole.begin, axis, steps, expression);
    } else {
        ok = number_of(scope, whole, steps, expression);
        if (axis > 0) *expression = (String){"1"};
    }
    free(expanded.items);
    return ok;
}

// NOLINTEND(misc-no-recursion)

// Without the brackets that only let it stand inside another.
static String tidy(String expression) {
    double value = 0;
    if (expression_value(expression.text, NULL, &value)) return stringf("%.0f", trunc(value));
    for (bool wrapped = true; wrapped;) {
        Tokens tokens = tokenize(expression.text, strlen(expression.text));
        const Span whole = tokens_span(&tokens);
        wrapped = token_is(whole.begin, "(") && token_closer(whole.begin, whole.end) + 1 == whole.end;
        if (wrapped) expression = stringf("%.*s", (int)strlen(expression.text) - 2, expression.text + 1);
        free(tokens.items);
    }
    return expression;
}

bool resolve_number(Scope scope, Span tokens, String *expression) {
    if (!number_of(scope, tokens, &(int){0}, expression)) return false;
    *expression = tidy(*expression);
    return true;
}

bool resolve_side(Scope scope, Span tokens, int axis, String *expression) {
    if (!side_of(scope, tokens, axis, &(int){0}, expression)) return false;
    *expression = tidy(*expression);
    return true;
}

bool resolve_constant(Scope scope, Span tokens, double *value) {
    String expression;
    return number_of(scope, tokens, &(int){0}, &expression) && expression_value(expression.text, NULL, value);
}

const Token *resolve_alias(Scope scope, const Token *name) {
    const Macro *macro = macros_find(&scope.outline->macros, name);
    const Write write = macro ? (Write){true, true, .value = macro->body} : find_write(scope, name, -1);
    const bool plain = write.found && write.understood && span_length(write.value) == 1;
    return plain && write.value.begin->kind == TOKEN_NAME ? write.value.begin : NULL;
}
