#include "sim/ptx/module.h"

#include <ctype.h>
#include <string.h>

static char *key_of(size_t scope, const char *name, size_t length) {
    return new_string("%zu %.*s", scope, (int)length, name);
}

void ptx_declare(PtxModule *module, Symbol symbol) {
    char *key = key_of(symbol.scope, symbol.name, strlen(symbol.name));
    APPEND(&module->symbols, symbol);
    *string_set_number(&module->names, key) = module->symbols.count;
    free(key);
}

static const Symbol *find_in_scope(const PtxModule *module, size_t scope, const char *name, size_t length) {
    char *key = key_of(scope, name, length);
    const size_t found = string_set_find(&module->names, key);
    free(key);
    return found ? &module->symbols.items[found - 1] : NULL;
}

const Symbol *ptx_lookup(const PtxModule *module, size_t scope, const char *name, size_t *number) {
    size_t stem = strlen(name);
    while (stem > 0 && isdigit((unsigned char)name[stem - 1])) stem--;
    for (;; scope = module->outer_scopes.items[scope]) {
        const Symbol *symbol = name[stem] ? find_in_scope(module, scope, name, stem) : NULL;
        *number = strtoul(name + stem, NULL, 10);
        if (symbol && *number < symbol->registers) return symbol;
        *number = 0;
        symbol = find_in_scope(module, scope, name, strlen(name));
        if (symbol || scope == 0) return symbol;
    }
}

const char *ptx_file(const PtxModule *module, Location location) {
    return location.file < module->files.count && module->files.items[location.file]
               ? module->files.items[location.file]
               : "";
}

void ptx_free(PtxModule *module) {
    free(module->symbols.items);
    free(module->functions.items);
    free(module->statements.items);
    free(module->terms.items);
    free(module->outer_scopes.items);
    free(module->files.items);
    string_set_free(&module->strings);
    string_set_free(&module->names);
}
