#include "bench/user/scan/slots.h"

#include "bench/user/scan/structs.h"
#include "bench/user/scan/uses.h"

typedef struct {
    const Outline *outline;
    const Item *function;
    const Dependencies *needs;
    const StringSet *named;
    Slots slots, members;
} Finder;

String slot_name(const Slot *slot) {
    if (slot->kind == SLOT_RESULT) return (String){"return"};
    const String own = slot->name ? token_string(slot->name) : stringf("#%zu", slot->parameter + 1);
    if (slot->kind == SLOT_MEMBER) return stringf("%s.%s", own.text, token_string(slot->member).text);
    return stringf("%s%s", slot->namespaces ? slot->namespaces : "", own.text);
}

// The one member with elements that the code mentions, or NULL. A pointer to structs that hold nothing but an array
// is an array of points, and no matrix.
static const Token *elements_member(const Members *members, const StringSet *mentioned, bool by_pointer) {
    const Member *found = NULL;
    FOR_EACH (member, members) {
        if (member->kind == MEMBER_SCALAR ||
            (members->count > 1 && mentioned && !token_in_set(member->name, mentioned)))
            continue;
        if (found) return NULL;
        found = member;
    }
    return found && !(by_pointer && found->kind == MEMBER_ARRAY && members->count == 1) ? found->name : NULL;
}

static void add_parameter(Finder *finder, Span parameter) {
    const Token *name = parameter_name(parameter);
    const Span type = {parameter.begin, name ? name : parameter.end};
    Slot slot = {SLOT_PARAMETER, .name = name, .parameter = finder->slots.count};
    Members members = struct_members(finder->outline, type);
    // A parameter hides its own name from the dependencies, even where a member has it too.
    StringSet mentioned = {0};
    FOR_EACH (member, &members)
        if (token_in_set(member->name, &finder->needs->names) ||
            span_find(finder->function->body, token_string(member->name).text))
            string_set_take(&mentioned, token_text(member->name));
    slot.member = elements_member(&members, &mentioned, span_find(parameter, "* ["));
    APPEND(&finder->slots, slot);
    size_t scalars = 0;
    FOR_EACH (member, &members) scalars += member->kind == MEMBER_SCALAR;
    FOR_EACH (member, &members)
        if (slot.member && member->kind == MEMBER_SCALAR && token_in_set(member->name, &mentioned))
            APPEND(&finder->members, (Slot){SLOT_MEMBER, NULL, name, slot.parameter, member->name, scalars == 1});
    string_set_free(&mentioned);
    free(members.items);
}

static Span result_type(const Item *function) {
    const Span template = function->template_parameters;
    return (Span){template.end && template.end < function->name ? template.end + 1 : function->whole.begin,
                  function->name};
}

static const Token *result_member(const Outline *outline, const Item *function) {
    Members members = struct_members(outline, result_type(function));
    const Token *member = elements_member(&members, NULL, span_find(result_type(function), "*"));
    free(members.items);
    return member;
}

bool returns_elements(const Outline *outline, const Item *function) {
    const Span type = result_type(function);
    return !span_find(type, "void char") && (result_member(outline, function) || type_holds_elements(outline, type));
}

bool returns_number(const Item *function) {
    const Span type = result_type(function);
    return span_length(type) > 0 && !span_find(type, "void char bool * & cudaError_t");
}

// Whether a part of the program that we leave out copies to the variable.
static bool is_uploaded_elsewhere(const Finder *finder, const Token *name, bool *by_itself) {
    const IndexEntry *uploads = NULL;
    const size_t count = name_index_find(&finder->outline->uploaded, name, &uploads);
    FOR_EACH (item, &finder->needs->items)
        for (size_t i = 0; i < count; i++)
            *by_itself |= uploads[i].name >= (*item)->whole.begin && uploads[i].name < (*item)->whole.end;
    return count > 0 && !*by_itself;
}

// A __constant__ variable with an initialiser may be a table, or an operand that the host would replace, so its slot is
// optional. An integer keeps its initial value.
static bool device_variable_needs_value(const Finder *finder, const Item *item, Slot *slot) {
    bool by_itself = false;
    if (!token_in_set(slot->name, &finder->needs->names)) return false;
    if (is_uploaded_elsewhere(finder, slot->name, &by_itself)) return true;
    if (by_itself || !span_find(item->whole, "__constant__") || span_find(item->whole, "constexpr")) return false;
    slot->is_optional = span_find(item->whole, "=");
    return !slot->is_optional || (!span_find(item->whole, "const") && span_find(item->whole, "[ float double"));
}

// A global number needs a value if the function reads it and never sets it, unless it has an initialiser and nothing
// else sets it.
static bool global_needs_value(const Finder *finder, const Item *item, Slot *slot) {
    const Token *name = slot->name;
    const bool plain = span_find(item->whole, INTEGER_TYPES " " REAL_TYPES " bool cublasHandle_t") &&
                       !token_is(name - 1, "*") && token_is(name + 1, ", ; =");
    if (!plain || !token_in_set(name, &finder->needs->names)) return false;
    slot->is_optional = token_is(name + 1, "=");
    bool set_elsewhere = false;
    FOR_EACH (function, &finder->outline->items) {
        if (!function->name || !function_writes(function, name)) continue;
        if (dependencies_include(finder->needs, function)) return false;
        set_elsewhere = true;
    }
    return set_elsewhere || !slot->is_optional;
}

// A global array is an operand only for a function that has none among its parameters, as `void multiply(void)`.
static bool is_global_operand(const Finder *finder, const Item *item, const Token *name) {
    const Item *function = finder->function;
    FOR_EACH (slot, &finder->slots)
        if (slot->member) return false;
    return !span_find(function->parameters, "* [ <") && (token_is(name + 1, "[") || token_is(name - 1, "*")) &&
           span_find(item->whole, "int " REAL_TYPES) && span_find(function->body, token_string(name).text);
}

static bool is_listed(const Slots *slots, const Slot *slot) {
    FOR_EACH (other, slots)
        if (other->kind == slot->kind && other->namespaces == slot->namespaces && token_equal(other->name, slot->name))
            return true;
    return false;
}

static void add_variables(Finder *finder, const Item *item, size_t most) {
    const bool on_device = span_find_outer(item->whole, "__constant__ __device__") < item->whole.end;
    const char *const not_variables = "typedef using struct class enum template const constexpr __managed__ __shared__";
    if (item->name || (!on_device && (finder->function->is_global || span_find(item->whole, not_variables)))) return;
    Names names = item_names(item);
    for (size_t i = 0; i < names.count && finder->slots.count <= most; i++) {
        Slot slot = {on_device ? SLOT_DEVICE : SLOT_GLOBAL, item->namespaces, names.items[i]};
        if (token_is(slot.name + 1, "(") || is_listed(&finder->slots, &slot)) continue;
        slot.is_array = !on_device && is_global_operand(finder, item, slot.name);
        slot.is_stored_to = slot.is_array && function_stores_to(finder->function, slot.name);
        const bool needed =
            slot.is_array || (on_device ? device_variable_needs_value : global_needs_value)(finder, item, &slot);
        if (needed || string_set_has(finder->named, slot_name(&slot).text)) APPEND(&finder->slots, slot);
    }
    free(names.items);
}

Slots slots_of(const Outline *outline, const Item *function, const Dependencies *needs, const StringSet *named,
               size_t most) {
    Finder finder = {outline, function, needs, named};
    Spans parameters = parameters_split(function->parameters);
    FOR_EACH (parameter, &parameters)
        if (finder.slots.count <= most && (span_length(*parameter) != 1 || !token_is(parameter->begin, "void")))
            add_parameter(&finder, *parameter);
    free(parameters.items);
    FOR_EACH (member, &finder.members) APPEND(&finder.slots, *member);
    free(finder.members.items);
    FOR_EACH (item, &needs->items) add_variables(&finder, *item, most);
    if (returns_elements(outline, function))
        APPEND(&finder.slots, (Slot){SLOT_RESULT, .member = result_member(outline, function), .is_optional = true});
    return finder.slots;
}
