#include "sim/ptx/fatbin.h"

#include <elf.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    uint32_t magic, version;
    const struct FatbinHeader *header;
} Wrapper;

typedef struct FatbinHeader {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t size;
} FatbinHeader;

enum { ENTRY_PTX = 1, ENTRY_CUBIN = 2 };

typedef struct {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t size;
    uint32_t compressed_size, options;
    uint16_t minor, major;
    uint32_t capability;
} FatbinEntry;

static const uint32_t WRAPPER_MAGIC = 0x466243b1, HEADER_MAGIC = 0xba55ed50;

// The uncompressed entry of a kind for the newest architecture up to `newest`, or NULL.
static const FatbinEntry *find_entry(const FatbinHeader *header, int kind, uint32_t newest) {
    const FatbinEntry *best = NULL;
    const char *at = (const char *)header + header->header_size, *end = at + header->size;
    for (const FatbinEntry *entry; at < end; at += entry->header_size + entry->size) {
        entry = (const FatbinEntry *)at;
        if (entry->kind == kind && !entry->compressed_size && entry->capability <= newest &&
            (!best || entry->capability > best->capability))
            best = entry;
    }
    return best;
}

Fatbin fatbin_open(const void *wrapper, int capability) {
    const Wrapper *outer = wrapper;
    if (outer->magic != WRAPPER_MAGIC || outer->header->magic != HEADER_MAGIC) return (Fatbin){0};
    const FatbinEntry *ptx = find_entry(outer->header, ENTRY_PTX, (uint32_t)capability);
    return ptx ? (Fatbin){(const char *)ptx + ptx->header_size, ptx->size, outer->header} : (Fatbin){0};
}

// The section .nv.info is a series of these. Those of format SIZED are followed by `size` bytes.
typedef struct {
    uint8_t format, attribute;
    uint16_t size;
    uint32_t symbol, value;
} Attribute;

enum { FORMAT_SIZED = 4, ATTRIBUTE_FRAME_SIZE = 0x11, ATTRIBUTE_REGISTERS = 0x2f };

static const Elf64_Shdr *find_section(const unsigned char *cubin, const char *name) {
    const Elf64_Ehdr *elf = (const Elf64_Ehdr *)cubin;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(cubin + elf->e_shoff);
    for (size_t i = 0; i < elf->e_shnum; i++)
        if (strcmp((const char *)cubin + sections[elf->e_shstrndx].sh_offset + sections[i].sh_name, name) == 0)
            return &sections[i];
    return NULL;
}

CubinFacts fatbin_kernel_facts(const Fatbin *fatbin, int capability, const char *kernel) {
    const FatbinEntry *entry = find_entry(fatbin->header, ENTRY_CUBIN, (uint32_t)capability);
    if (!entry) entry = find_entry(fatbin->header, ENTRY_CUBIN, UINT32_MAX);
    const unsigned char *cubin = entry ? (const unsigned char *)entry + entry->header_size : NULL;
    if (!cubin || memcmp(cubin, ELFMAG, SELFMAG) != 0) return (CubinFacts){0};
    CubinFacts facts = {(int)entry->capability};
    const Elf64_Shdr *info = find_section(cubin, ".nv.info"), *table = find_section(cubin, ".symtab"),
                     *names = find_section(cubin, ".strtab");
    Attribute item;
    for (size_t at = 0; info && table && names && at + sizeof item <= info->sh_size;
         at += 4 + (item.format == FORMAT_SIZED ? item.size : 0)) {
        memcpy(&item, cubin + info->sh_offset + at, sizeof item);
        if (item.format != FORMAT_SIZED ||
            (item.attribute != ATTRIBUTE_REGISTERS && item.attribute != ATTRIBUTE_FRAME_SIZE))
            continue;
        const Elf64_Sym *symbol = (const Elf64_Sym *)(cubin + table->sh_offset) + item.symbol;
        if (strcmp((const char *)cubin + names->sh_offset + symbol->st_name, kernel) == 0)
            *(item.attribute == ATTRIBUTE_REGISTERS ? &facts.registers : &facts.stack_bytes) = (int)item.value;
    }
    return facts;
}
