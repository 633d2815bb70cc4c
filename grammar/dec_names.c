#include "grammar/dec_names.h"

#define ALPHABET                                                                                   \
    'A', 'B', 'C', 'D', 'E', 'F', 'G', 'H', 'I', 'J', 'K', 'L', 'M', 'N', 'O', 'P', 'Q', 'R', 'S', \
        'T', 'U', 'V', 'W', 'X', 'Y', 'Z'
#define IN_EVERY_DIALECT                                                                           \
    ['$'] = '$', ['.'] = '.', ['0'] = '0', '1', '2', '3', '4', '5', '6', '7', '8',                 \
    '9', ['A'] = ALPHABET, ['a'] = ALPHABET

const char dec_name_characters[2][UINT8_MAX + 1] = {
    {IN_EVERY_DIALECT},
    {IN_EVERY_DIALECT, ['_'] = '_'},
};
