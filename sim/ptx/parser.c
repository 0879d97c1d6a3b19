#include "sim/ptx/parser.h"

#include <string.h>

enum { MAX_FILES = 1 << 16, MAX_SCOPE_DEPTH = 64 };
static const uint64_t MAX_COUNT = 1 << 30;

// A `.loc`, with the one at which its function was inlined.
typedef struct {
    Location location;
    size_t caller; // its number plus 1, or 0
} LineMark;

typedef struct {
    Lexer lexer;
    PtxModule *module;
    size_t scope;
    LIST(LineMark) marks;
    LIST(size_t) statement_marks; // for each statement, its mark's number plus 1, or 0
    StringSet positions;          // "FILE LINE COLUMN", with the number plus 1 of its latest mark
} Parser;

static bool take(Parser *parser, const char *sign) { return lexer_take(&parser->lexer, PTX_SIGN, sign); }

static bool sees(const Parser *parser, PtxTokenKind kind, const char *text) {
    return parser->lexer.kind == kind && strcmp(parser->lexer.text, text) == 0;
}

// The text of the current token if it is of this kind, which is then passed; or NULL.
static const char *take_kind(Parser *parser, PtxTokenKind kind) {
    const char *text = parser->lexer.kind == kind ? parser->lexer.text : NULL;
    if (text) lexer_advance(&parser->lexer);
    return text;
}

static bool skip_past(Parser *parser, const char *sign) {
    while (parser->lexer.kind != PTX_END && !sees(parser, PTX_SIGN, sign)) lexer_advance(&parser->lexer);
    return take(parser, sign);
}

// literal = "-"? number
static bool read_literal(Parser *parser, Literal *literal) {
    const bool negative = take(parser, "-");
    const char *text = take_kind(parser, PTX_NUMBER);
    return text && literal_parse(text, negative, literal);
}

static bool read_count(Parser *parser, size_t *count) {
    Literal literal = {0};
    const bool ok = read_literal(parser, &literal) && literal.wide <= MAX_COUNT;
    *count = ok ? literal.wide : 0;
    return ok;
}

// term = literal | "!"? (name | "generic" "(" name ")") ("+" literal | literal with a minus sign)?
static bool read_term(Parser *parser, Term *term) {
    *term = (Term){.negated = take(parser, "!")};
    term->name = take_kind(parser, PTX_WORD);
    if (!term->name) return read_literal(parser, &term->value);
    if (strcmp(term->name, "generic") == 0 && take(parser, "(") &&
        !((term->name = take_kind(parser, PTX_WORD)) && take(parser, ")")))
        return false;
    return !(take(parser, "+") || sees(parser, PTX_SIGN, "-")) || read_literal(parser, &term->value);
}

// terms = term (separator term)*
static bool read_terms(Parser *parser, const char *separator, PtxOperand *operand) {
    operand->first = parser->module->terms.count;
    do {
        Term term;
        if (!read_term(parser, &term)) return false;
        APPEND(&parser->module->terms, term);
        operand->count++;
    } while (take(parser, separator));
    return true;
}

// operand = term ("|" term)? | "[" term "]" | "{" terms "}" | "(" terms? ")"
static bool read_operand(Parser *parser, PtxOperand *operand) {
    static const char *const brackets[][2] = {{"[", "]"}, {"{", "}"}, {"(", ")"}};
    for (size_t i = 0; i < COUNT(brackets); i++) {
        if (!take(parser, brackets[i][0])) continue;
        operand->bracket = *brackets[i][0];
        return take(parser, ")") || (read_terms(parser, ",", operand) && take(parser, brackets[i][1]));
    }
    return read_terms(parser, "|", operand);
}

// instruction = ("@" term)? opcode (operand ("," operand)*)? ";"
// Operands outside this grammar are skipped, so that they matter only if the instruction is reached.
static bool read_instruction(Parser *parser, Statement statement) {
    statement.scope = parser->scope;
    statement.understood = true;
    while (statement.understood && !sees(parser, PTX_SIGN, ";"))
        statement.understood = statement.operand_count < MAX_OPERANDS &&
                               (statement.operand_count == 0 || take(parser, ",")) &&
                               read_operand(parser, &statement.operands[statement.operand_count++]);
    APPEND(&parser->module->statements, statement);
    APPEND(&parser->statement_marks, parser->marks.count);
    return skip_past(parser, ";");
}

// attributes = (space | type | ".align" count | ".v2" | ".v4" | ".attribute" "(" ".managed" ")" | other directive)*
static bool read_attributes(Parser *parser, Symbol *symbol) {
    size_t elements = 1;
    bool is_pointer = false; // the space and the alignment after `.ptr` are those of what it points to
    for (const char *word; (word = take_kind(parser, PTX_DIRECTIVE));) {
        size_t alignment = 0;
        if (strcmp(word, "align") == 0 && !read_count(parser, &alignment)) return false;
        if (strcmp(word, "attribute") == 0) symbol->managed = skip_past(parser, ")");
        if (strcmp(word, "v2") == 0 || strcmp(word, "v4") == 0) elements = (size_t)(word[1] - '0');
        is_pointer |= strcmp(word, "ptr") == 0;
        if (alignment && !is_pointer) symbol->alignment = alignment;
        if (!symbol->space) symbol->space = ptx_space_named(word);
        if (!symbol->type) symbol->type = ptx_type_named(word);
    }
    symbol->bytes = elements * ptx_types[symbol->type].bytes;
    if (!symbol->alignment) symbol->alignment = symbol->bytes;
    return symbol->space != SPACE_GENERIC;
}

// declarator = name ("<" count ">" | ("[" count? "]")*) ("=" operand)?
static bool read_declarator(Parser *parser, Symbol symbol) {
    symbol.scope = parser->scope;
    symbol.name = take_kind(parser, PTX_WORD);
    if (!symbol.name || (take(parser, "<") && !(read_count(parser, &symbol.registers) && take(parser, ">"))))
        return false;
    while (take(parser, "[")) {
        size_t length = 0;
        if (!take(parser, "]") && !(read_count(parser, &length) && take(parser, "]"))) return false;
        if ((symbol.bytes *= length) > MAX_COUNT) return false;
    }
    if (take(parser, "=") && !read_operand(parser, &symbol.initialiser)) return false;
    ptx_declare(parser->module, symbol);
    return true;
}

// variables = attributes declarator ("," declarator)* ";"
static bool read_variables(Parser *parser) {
    Symbol symbol = {SYMBOL_VARIABLE};
    bool ok = read_attributes(parser, &symbol) && read_declarator(parser, symbol);
    while (ok && take(parser, ",")) ok = read_declarator(parser, symbol);
    return ok && take(parser, ";");
}

// position = file line column
static bool read_position(Parser *parser, Location *location, size_t **latest_mark) {
    size_t file = 0, line = 0, column = 0;
    if (!read_count(parser, &file) || !read_count(parser, &line) || !read_count(parser, &column)) return false;
    *location = (Location){(unsigned)file, (unsigned)line};
    char *key = new_string("%zu %zu %zu", file, line, column);
    *latest_mark = string_set_number(&parser->positions, key);
    free(key);
    return true;
}

// loc = ".loc" position ("," "function_name" term "," "inlined_at" position)?
static bool read_loc(Parser *parser) {
    LineMark mark = {0};
    size_t *latest = NULL;
    if (!read_position(parser, &mark.location, &latest)) return false;
    *latest = parser->marks.count + 1;
    if (take(parser, ",")) {
        if (!skip_past(parser, ",") || !take_kind(parser, PTX_WORD) || !read_position(parser, &(Location){0}, &latest))
            return false;
        if (*latest <= parser->marks.count) mark.caller = *latest;
    }
    APPEND(&parser->marks, mark);
    return true;
}

// label = name ":" (".branchtargets" terms ";" | ".callprototype" ... ";")?
static bool read_label(Parser *parser, const char *name) {
    Symbol symbol = {SYMBOL_LABEL, name, parser->scope, parser->module->statements.count};
    if (lexer_take(&parser->lexer, PTX_DIRECTIVE, "branchtargets")) symbol.kind = SYMBOL_JUMP_TABLE;
    if (symbol.kind == SYMBOL_JUMP_TABLE && !(read_terms(parser, ",", &symbol.initialiser) && take(parser, ";")))
        return false;
    ptx_declare(parser->module, symbol);
    return !sees(parser, PTX_DIRECTIVE, "callprototype") || skip_past(parser, ";");
}

// statement = loc | ".pragma" ... ";" | variables | label | instruction
static bool read_statement(Parser *parser) {
    if (lexer_take(&parser->lexer, PTX_DIRECTIVE, "loc")) return read_loc(parser);
    if (sees(parser, PTX_DIRECTIVE, "pragma")) return skip_past(parser, ";");
    if (parser->lexer.kind == PTX_DIRECTIVE) return read_variables(parser);
    Statement statement = {0};
    if (take(parser, "@") && !read_term(parser, &statement.guard)) return false;
    statement.opcode = take_kind(parser, PTX_WORD);
    if (!statement.opcode) return take(parser, ";");
    return take(parser, ":") ? read_label(parser, statement.opcode) : read_instruction(parser, statement);
}

static void open_scope(Parser *parser) {
    APPEND(&parser->module->outer_scopes, parser->scope);
    parser->scope = parser->module->outer_scopes.count - 1;
}

// body = "{" (statement | body)* "}", of which the first brace has been read
static bool read_body(Parser *parser) {
    for (size_t depth = 1; depth > 0;) {
        if (take(parser, "{")) {
            open_scope(parser);
            if (++depth > MAX_SCOPE_DEPTH) return false;
        } else if (take(parser, "}")) {
            parser->scope = parser->module->outer_scopes.items[parser->scope];
            depth--;
        } else if (!read_statement(parser)) {
            return false;
        }
    }
    return true;
}

// parameters = ("(" (attributes declarator ("," attributes declarator)*)? ")")?
static bool read_parameters(Parser *parser, size_t *count) {
    if (!take(parser, "(") || take(parser, ")")) return true;
    do {
        Symbol symbol = {SYMBOL_VARIABLE};
        if (!read_attributes(parser, &symbol) || !read_declarator(parser, symbol)) return false;
        ++*count;
    } while (take(parser, ","));
    return take(parser, ")");
}

// function = (".entry" | ".func" parameters) name parameters (directive (count ("," count)*)?)* (";" | body)
static bool read_function(Parser *parser, bool is_kernel) {
    PtxModule *module = parser->module;
    PtxFunction function = {
        .is_kernel = is_kernel, .first_symbol = module->symbols.count, .first_statement = module->statements.count};
    open_scope(parser);
    if (!read_parameters(parser, &function.results) || !(function.name = take_kind(parser, PTX_WORD)) ||
        !read_parameters(parser, &function.parameters))
        return false;
    for (const char *word; (word = take_kind(parser, PTX_DIRECTIVE));) {
        size_t product = 1;
        for (size_t count; parser->lexer.kind == PTX_NUMBER && read_count(parser, &count); take(parser, ","))
            product *= count;
        if (strcmp(word, "maxntid") == 0) function.max_threads = product;
    }
    function.is_defined = take(parser, "{");
    if (function.is_defined ? !read_body(parser) : !take(parser, ";")) return false;
    function.statements = module->statements.count - function.first_statement;
    function.symbols = module->symbols.count - function.first_symbol;
    parser->scope = 0;
    ptx_declare(module, (Symbol){SYMBOL_FUNCTION, function.name, .index = module->functions.count});
    APPEND(&module->functions, function);
    return true;
}

// file = ".file" number string ("," number)*
static bool read_file_name(Parser *parser) {
    PtxModule *module = parser->module;
    size_t number = 0;
    if (!read_count(parser, &number) || number >= MAX_FILES) return false;
    while (module->files.count <= number) APPEND(&module->files, NULL);
    module->files.items[number] = take_kind(parser, PTX_STRING);
    while (take(parser, ",")) take_kind(parser, PTX_NUMBER);
    return module->files.items[number];
}

// item = header | file | ".section" ... "}" | linkage | function | variables
static bool read_item(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    if (lexer_take(lexer, PTX_DIRECTIVE, "version") || lexer_take(lexer, PTX_DIRECTIVE, "address_size"))
        return take_kind(parser, PTX_NUMBER);
    if (lexer_take(lexer, PTX_DIRECTIVE, "target")) return read_terms(parser, ",", &(PtxOperand){0});
    if (lexer_take(lexer, PTX_DIRECTIVE, "file")) return read_file_name(parser);
    if (lexer_take(lexer, PTX_DIRECTIVE, "section")) return skip_past(parser, "}");
    if (lexer_take(lexer, PTX_DIRECTIVE, "pragma")) return skip_past(parser, ";");
    if (lexer_take(lexer, PTX_DIRECTIVE, "visible") || lexer_take(lexer, PTX_DIRECTIVE, "extern") ||
        lexer_take(lexer, PTX_DIRECTIVE, "weak"))
        return true;
    if (lexer_take(lexer, PTX_DIRECTIVE, "entry")) return read_function(parser, true);
    if (lexer_take(lexer, PTX_DIRECTIVE, "func")) return read_function(parser, false);
    return read_variables(parser);
}

// nvcc names its own headers by way of its bin folder, and distributions put them under /usr.
static bool is_system_header(const char *path) {
    return strstr(path, "/bin/../") || strstr(path, "/usr/include/") == path || strstr(path, "/usr/lib/") == path;
}

// The files are listed last, so this waits for the end. Line 0 marks code that belongs to no one line.
static void locate_statements(Parser *parser) {
    PtxModule *module = parser->module;
    Location previous = {0};
    FOR_EACH (mark, &parser->marks) {
        if (mark->caller && is_system_header(ptx_file(module, mark->location)))
            mark->location = parser->marks.items[mark->caller - 1].location;
        if (mark->location.line == 0) mark->location = previous;
        previous = mark->location;
    }
    for (size_t i = 0; i < parser->statement_marks.count; i++)
        if (parser->statement_marks.items[i])
            module->statements.items[i].location = parser->marks.items[parser->statement_marks.items[i] - 1].location;
}

bool ptx_parse(const char *text, size_t size, PtxModule *module, Error *error) {
    *module = (PtxModule){0};
    if (size > PTX_SIZE_LIMIT) return fail(error, EXIT_USAGE, "over %d MiB of PTX", PTX_SIZE_LIMIT >> 20);
    Parser parser = {{text, text + size, &module->strings, 1}, module};
    APPEND(&module->outer_scopes, 0);
    lexer_advance(&parser.lexer);
    bool ok = true;
    while (ok && parser.lexer.kind != PTX_END) ok = read_item(&parser);
    if (ok) locate_statements(&parser);
    free(parser.marks.items);
    free(parser.statement_marks.items);
    string_set_free(&parser.positions);
    return ok || fail(error, EXIT_USAGE, "the PTX near '%.40s' on its line %u", parser.lexer.text, parser.lexer.line);
}
