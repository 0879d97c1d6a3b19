#include "bench/user/scan/expression.h"

#include <math.h>
#include <string.h>

enum { MAX_DEPTH = 64 };

typedef struct {
    double amount;
    bool real;
} Value;

typedef struct {
    const Token *at;
    const Variable *variables;
    int depth;
    bool failed;
} Parser;

static bool take(Parser *parser, const char *words) {
    const bool found = token_is(parser->at, words);
    parser->at += found;
    return found;
}

static Value refuse(Parser *parser) {
    parser->failed = true;
    return (Value){0};
}

static void expect(Parser *parser, const char *word) {
    if (!take(parser, word)) refuse(parser);
}

static Value convert(Value value, bool real) { return (Value){real ? value.amount : trunc(value.amount), real}; }

static Value read_number(Parser *parser) {
    char *text = token_text(parser->at++), *rest = NULL;
    const bool real = !strpbrk(text, "xX") && strpbrk(text, ".eE");
    const double amount = real ? strtod(text, &rest) : (double)strtoull(text, &rest, 0);
    const bool valid = rest[strspn(rest, "uUlLfF")] == '\0';
    free(text);
    return valid ? (Value){amount, real} : refuse(parser);
}

static Value look_up(Parser *parser, const char *name) {
    for (const Variable *variable = parser->variables; variable && variable->name; variable++)
        if (strcmp(variable->name, name) == 0) return (Value){variable->value};
    return refuse(parser);
}

static Value read_variable(Parser *parser) {
    const Token *first = parser->at++;
    if (token_is(parser->at, ".") && parser->at[1].kind == TOKEN_NAME) parser->at += 2;
    char *name = span_text((Span){first, parser->at});
    const Value value = look_up(parser, name);
    free(name);
    return value;
}

static Value read_sizeof(Parser *parser) {
    expect(parser, "(");
    if (parser->at->kind != TOKEN_NAME) return refuse(parser);
    const Token *type = parser->at++;
    expect(parser, ")");
    if (token_is(type, "float int unsigned double")) return (Value){token_is(type, "double") ? 8 : 4};
    return look_up(parser, ELEMENT_SIZE);
}

// Passes the words of a type, and says whether it is a real one.
static bool read_type(Parser *parser) {
    const bool real = token_is(parser->at, REAL_TYPES);
    while (take(parser, INTEGER_TYPES " " REAL_TYPES)) continue;
    return real;
}

static double add(double a, double b) { return a + b; }
static double subtract(double a, double b) { return a - b; }
static double multiply(double a, double b) { return a * b; }
static double divide(double a, double b) { return a / b; }
static double shift_left(double a, double b) { return floor(a * exp2(b)); }
static double shift_right(double a, double b) { return floor(a * exp2(-b)); }
static double less(double a, double b) { return a < b; }
static double at_most(double a, double b) { return a <= b; }
static double greater(double a, double b) { return a > b; }
static double at_least(double a, double b) { return a >= b; }
static double equal(double a, double b) { return a == b; }
static double unequal(double a, double b) { return a != b; }
static double both(double a, double b) { return a != 0 && b != 0; }
static double either(double a, double b) { return a != 0 || b != 0; }

typedef struct {
    const char *sign;
    double (*apply)(double a, double b);
    int precedence;
    bool may_be_real; // if either operand is
} Operator;

static const Operator operators[] = {
    {"||", either, 1},        {"&&", both, 2},        {"==", equal, 3},    {"!=", unequal, 3},
    {"<", less, 4},           {"<=", at_most, 4},     {">", greater, 4},   {">=", at_least, 4},
    {"<<", shift_left, 5},    {">>", shift_right, 5}, {"+", add, 6, true}, {"-", subtract, 6, true},
    {"*", multiply, 7, true}, {"/", divide, 7, true}, {"%", fmod, 7},
};

static const Operator *operator_of(const Token *sign) {
    for (const Operator *row = operators; row < operators + COUNT(operators); row++)
        if (token_is(sign, row->sign)) return row;
    return NULL;
}

// NOLINTBEGIN(misc-no-recursion): brackets nest, up to MAX_DEPTH

static Value read_expression(Parser *parser);

static Value read_bracketed(Parser *parser) {
    expect(parser, "(");
    const Value value = read_expression(parser);
    expect(parser, ")");
    return value;
}

static Value read_min_max(Parser *parser, double (*choose)(double, double)) {
    expect(parser, "(");
    const Value a = read_expression(parser);
    expect(parser, ",");
    const Value b = read_expression(parser);
    expect(parser, ")");
    return (Value){choose(a.amount, b.amount), a.real || b.real};
}

// named = "std::"? (sizeof | ceil | floor | min | max | type | "static_cast" "<" type ">") "(" ... ")" | variable
static Value read_named(Parser *parser) {
    if (tokens_read(parser->at, "std ::")) parser->at += 2;
    if (take(parser, "sizeof")) return read_sizeof(parser);
    if (take(parser, "ceil ceilf")) return (Value){ceil(read_bracketed(parser).amount), true};
    if (take(parser, "floor floorf")) return (Value){floor(read_bracketed(parser).amount), true};
    if (take(parser, "min")) return read_min_max(parser, fmin);
    if (take(parser, "max")) return read_min_max(parser, fmax);
    const bool spelled_out = tokens_read(parser->at, "static_cast <");
    if (spelled_out) parser->at += 2;
    if (token_is(parser->at, INTEGER_TYPES " " REAL_TYPES)) {
        const bool real = read_type(parser);
        if (spelled_out) expect(parser, ">");
        return convert(read_bracketed(parser), real);
    }
    return parser->at->kind == TOKEN_NAME ? read_variable(parser) : refuse(parser);
}

static bool starts_cast(const Token *token) {
    if (!token_is(token, "(") || !token_is(++token, INTEGER_TYPES " " REAL_TYPES)) return false;
    while (token_is(token, INTEGER_TYPES " " REAL_TYPES)) token++;
    return token_is(token, ")");
}

// operand = ("-" | "!" | "(" type ")") operand | "(" expression ")" | number | named
static Value read_operand(Parser *parser) {
    if (parser->failed || parser->depth == MAX_DEPTH) return refuse(parser);
    parser->depth++;
    Value value;
    if (take(parser, "-")) {
        value = read_operand(parser);
        value.amount = -value.amount;
    } else if (take(parser, "!")) {
        value = (Value){read_operand(parser).amount == 0};
    } else if (starts_cast(parser->at)) {
        expect(parser, "(");
        const bool real = read_type(parser);
        expect(parser, ")");
        value = convert(read_operand(parser), real);
    } else if (token_is(parser->at, "(")) {
        value = read_bracketed(parser);
    } else {
        value = parser->at->kind == TOKEN_NUMBER ? read_number(parser) : read_named(parser);
    }
    parser->depth--;
    return value;
}

// binary = operand (operator operand)*, by precedence climbing: it reads on while operators bind more tightly than
// `above`.
static Value read_binary(Parser *parser, int above) {
    Value value = read_operand(parser);
    for (const Operator *row; !parser->failed && (row = operator_of(parser->at)) && row->precedence > above;) {
        parser->at++;
        const Value right = read_binary(parser, row->precedence);
        value =
            convert((Value){row->apply(value.amount, right.amount)}, row->may_be_real && (value.real || right.real));
    }
    return value;
}

// expression = binary ("?" expression ":" expression)?
static Value read_expression(Parser *parser) {
    const Value condition = read_binary(parser, 0);
    if (parser->failed || !take(parser, "?")) return condition;
    parser->depth++;
    const Value if_true = read_expression(parser);
    expect(parser, ":");
    const Value if_false = read_expression(parser);
    parser->depth--;
    return condition.amount != 0 ? if_true : if_false;
}

// NOLINTEND(misc-no-recursion)

bool expression_value(const char *text, const Variable *variables, double *value) {
    Tokens tokens = tokenize(text, strlen(text));
    Parser parser = {tokens_span(&tokens).begin, variables};
    *value = read_expression(&parser).amount;
    const bool valid = !parser.failed && parser.at == tokens_span(&tokens).end && fabs(*value) < 0x1p62;
    free(tokens.items);
    return valid;
}

bool expression_mentions(const char *text, const char *names) {
    Tokens tokens = tokenize(text, strlen(text));
    const bool found = span_find(tokens_span(&tokens), names);
    free(tokens.items);
    return found;
}
