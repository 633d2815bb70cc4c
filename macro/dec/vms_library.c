// The file is blocks of 512 bytes, numbered from 1. The first is a header, which points to a tree
// of index blocks. Each key in that names a module, and the place where its records start in a
// chain of data blocks. A record is a 16-bit length and the bytes, padded to an even size. A
// module's first record is the librarian's, and its last is a mark.
#include "macro/dec/vms_library.h"

#include <sys/param.h>

#include "base/bytes.h"

enum {
    BLOCK_BYTES = 512,
    HEADER_SANITY = 4,
    HEADER_INDEX = 200,
    MACRO_TYPE = 2,
    SANITY_PLAIN = 233579905,
    SANITY_COMPRESSED = 319232342,
    INDEX_KEYS = 12,
    KEY_HEADING = 7, // a block, an offset in it, and the name's length
    LOWER_INDEX = 0xFFFF,
    DEEPEST_INDEX = 16,
    DATA_LINK = 2,
    DATA_START = 6,
};

static const char end_mark[] = {0x77, 0, 0x77};

typedef struct {
    Arena *arena;
    Slice file;
    VmsMacros *macros;
    size_t unclaimed; // bytes; a sound library uses none twice, so no chain can go round for ever
    Text text;
} Reader;

typedef struct {
    const char *block;
    size_t offset;
} Position;

static uint32_t number_at(const char *bytes, unsigned size) {
    return bytes_get(bytes, size, LOW_FIRST);
}

static const char *block_numbered(const Reader *reader, uint32_t number) {
    bool exists = number > 1 && number <= reader->file.length / BLOCK_BYTES;
    return exists ? reader->file.data + (size_t)(number - 1) * BLOCK_BYTES : NULL;
}

static bool claim(Reader *reader, size_t size) {
    bool is_free = size <= reader->unclaimed;
    reader->unclaimed -= is_free ? size : 0;
    return is_free;
}

// Appends the next bytes of a chain to the text.
static bool take(Reader *reader, Position *from, size_t size) {
    if (!claim(reader, size))
        return false;
    while (size && from->block) {
        if (from->offset >= BLOCK_BYTES) {
            from->block = block_numbered(reader, number_at(from->block + DATA_LINK, 4));
            from->offset = DATA_START;
            continue;
        }
        size_t part = MIN(size, BLOCK_BYTES - from->offset);
        text_append(&reader->text, from->block + from->offset, part);
        from->offset += part;
        size -= part;
    }
    return !size;
}

static bool take_record(Reader *reader, Position *from) {
    Text *text = &reader->text;
    if (!take(reader, from, 2))
        return false;
    text->length -= 2;
    size_t length = number_at(text->data + text->length, 2);
    if (!take(reader, from, length + length % 2))
        return false;
    text->length -= length % 2;
    return true;
}

static bool read_module(Reader *reader, Slice key, Position from) {
    Text *text = &reader->text;
    if (key.length > NAME_LIMIT || !take_record(reader, &from))
        return false;
    text->length = 0;
    for (size_t start = 0; take_record(reader, &from); start = text->length) {
        if (text->length - start == sizeof end_mark &&
            memcmp(text->data + start, end_mark, sizeof end_mark) == 0) {
            VmsMacro macro = {.text = {arena_copy(reader->arena, text->data, start), start}};
            for (size_t i = 0; i < key.length; i++)
                name_append(&macro.name, key.data[i]);
            PUSH(reader->arena, *reader->macros, macro);
            return true;
        }
        text_put(text, "\n");
    }
    return false;
}

static bool read_index(Reader *reader, const char *block, unsigned depth) {
    if (!block || depth == DEEPEST_INDEX || !claim(reader, BLOCK_BYTES))
        return false;
    size_t end = INDEX_KEYS + number_at(block, 2);
    for (size_t at = INDEX_KEYS; at < end;) {
        if (end > BLOCK_BYTES || at + KEY_HEADING > end)
            return false;
        Position place = {block_numbered(reader, number_at(block + at, 4)),
                          number_at(block + at + 4, 2)};
        Slice key = {block + at + KEY_HEADING, number_at(block + at + KEY_HEADING - 1, 1)};
        at += KEY_HEADING + key.length;
        if (at > end || !(place.offset == LOWER_INDEX ? read_index(reader, place.block, depth + 1)
                                                      : read_module(reader, key, place)))
            return false;
    }
    return true;
}

bool is_vms_library(Slice file) {
    uint32_t sanity =
        file.length >= HEADER_SANITY + 4 ? number_at(file.data + HEADER_SANITY, 4) : 0;
    return sanity == SANITY_PLAIN || sanity == SANITY_COMPRESSED;
}

const char *vms_library_read(Arena *arena, Slice file, VmsMacros *macros) {
    if (*file.data != MACRO_TYPE)
        return "holds something other than macros";
    if (number_at(file.data + HEADER_SANITY, 4) == SANITY_COMPRESSED)
        return "is compressed; on VMS, LIBRARY/MACRO/DATA=EXPAND makes one that can be read";
    if (!file.length || file.length % BLOCK_BYTES)
        return "is not made of whole blocks of 512 bytes; copy it from VMS as a binary file";
    Reader reader = {arena, file, macros, .unclaimed = file.length};
    uint32_t root = number_at(file.data + HEADER_INDEX, 4);
    bool is_sound = !root || read_index(&reader, block_numbered(&reader, root), 0);
    text_free(&reader.text);
    return is_sound ? NULL : "is damaged: its index does not lead to whole macros";
}
