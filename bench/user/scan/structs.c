#include "bench/user/scan/structs.h"

enum { MAX_ALIASES = 4 };

// The declaration of the first of the type's names that the file defines as a type, other than `known`; or NULL.
static const Item *find_definition(const Outline *outline, Span type, const Item *known) {
    for (const Token *token = type.begin; token < type.end && !token_is(token, "< {"); token++) {
        if (token->kind != TOKEN_NAME || token_is(token, "struct class")) continue;
        const IndexEntry *entries = NULL;
        for (size_t i = name_index_find(&outline->declarations, token, &entries); i-- > 0;) {
            const Item *item = &outline->items.items[entries[i].position];
            const bool defines = span_find_outer(item->whole, "typedef using {") < item->whole.end;
            if (item != known && !item->name && defines) return item;
        }
    }
    return NULL;
}

static const Token *opening_brace(const Item *item) {
    const Token *brace = span_find_outer(item->whole, "{");
    return brace < item->whole.end && span_find((Span){item->whole.begin, brace}, "struct class") ? brace : NULL;
}

bool type_holds_elements(const Outline *outline, Span type) {
    const Item *alias = NULL;
    for (int depth = 0; depth < MAX_ALIASES; depth++) {
        if (span_find(type, "* vector valarray")) return true;
        alias = find_definition(outline, type, alias);
        if (!alias || opening_brace(alias)) return false;
        type = alias->whole;
    }
    return false;
}

static void add_members(const Outline *outline, const Item *item, Members *members) {
    const Span whole = item->whole;
    const Token *bracket = span_find_outer(whole, "( =");
    if (item->name || (bracket < whole.end && token_is(bracket, "(")) ||
        span_find(whole, "static typedef using friend enum operator"))
        return;
    Names names = item_names(item);
    for (size_t i = 0; i < names.count; i++) {
        const Token *name = names.items[i], *first = names.items[0];
        const Token *type_end = span_find_outer((Span){whole.begin, first}, "*"); // each declarator has its own stars
        const Token *own = i ? span_find_outer((Span){names.items[i - 1], name}, ",") : type_end;
        const bool pointer =
            span_find((Span){own, name}, "*") || type_holds_elements(outline, (Span){whole.begin, type_end});
        const MemberKind kind = token_is(name + 1, "[") ? MEMBER_ARRAY : pointer ? MEMBER_POINTER : MEMBER_SCALAR;
        APPEND(members, (Member){name, kind});
    }
    free(names.items);
}

Members struct_members(const Outline *outline, Span type) {
    Members members = {0};
    const Item *definition = find_definition(outline, type, NULL);
    for (int depth = 0; definition && !opening_brace(definition) && depth < MAX_ALIASES; depth++)
        definition = find_definition(outline, definition->whole, definition);
    if (!definition || !opening_brace(definition)) return members;
    for (Span rest = token_inside(opening_brace(definition), definition->whole.end); rest.begin < rest.end;) {
        if (token_is(rest.begin, "public private protected : ; }")) {
            rest.begin++;
            continue;
        }
        const Item item = item_read(rest);
        add_members(outline, &item, &members);
        rest.begin = item.whole.end > rest.begin ? item.whole.end : rest.end;
    }
    return members;
}
