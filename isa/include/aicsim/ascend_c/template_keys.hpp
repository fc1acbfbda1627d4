// Tiling keys that stand for the arguments of an entry that is a template. The host packs them into a key,
// and the kernel's build unpacks it, both by the operator's one declaration.
#pragma once

#include <stdint.h>

#include <initializer_list>

#include "aicsim/ascend_c/type_codes.hpp"

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2
#define ASCENDC_TPL_INPUT(index) (100000000 + (index))
#define ASCENDC_TPL_OUTPUT(index) (900000000 + (index))

constexpr uint64_t INVALID_TILING_KEY = UINT64_MAX;

namespace aicsim::ascend_c {

// The key holds a number by its place among the declared ones, and anything else as it is.
struct KeyField {
    static constexpr int kMostWords = 136;

    int bits = 0;
    bool is_number = false;
    int count = 0;
    // Of a number: a form, then for ranges their count and the ends of each, then single values.
    uint64_t words[kMostWords] = {};

    constexpr KeyField() = default;
    constexpr KeyField(int width, bool by_place, std::initializer_list<uint64_t> values)
        : bits(width), is_number(by_place) {
        for (const uint64_t value : values) words[count++] = value;
    }

    [[nodiscard]] constexpr uint64_t value_of(uint64_t code) const {
        if (!is_number) return code;
        int at = 1;
        if (words[0] != ASCENDC_TPL_UI_LIST) {
            for (at = 2; at < 2 + 2 * static_cast<int>(words[1]); at += 2) {
                if (code <= words[at + 1] - words[at]) return words[at] + code;
                code -= words[at + 1] - words[at] + 1;
            }
        }
        return code < static_cast<uint64_t>(count - at) ? words[at + code] : INVALID_TILING_KEY;
    }

    [[nodiscard]] constexpr uint64_t code_of(uint64_t value) const {
        if (!is_number) return value;
        for (uint64_t code = 0; value_of(code) != INVALID_TILING_KEY; ++code) {
            if (value_of(code) == value) return code;
        }
        return INVALID_TILING_KEY;
    }
};

struct KeyLayout {
    int count = 0;
    KeyField fields[64] = {};

    constexpr KeyLayout(std::initializer_list<KeyField> given) {
        for (const KeyField& field : given) fields[count++] = field;
    }

    [[nodiscard]] constexpr uint64_t pack(std::initializer_list<uint64_t> values) const {
        uint64_t key = 0;
        for (int i = 0, shift = 0; i < count && i < static_cast<int>(values.size());
             shift += fields[i++].bits) {
            const uint64_t code = fields[i].code_of(values.begin()[i]);
            if (code == INVALID_TILING_KEY) return code;
            key |= code << shift;
        }
        return key;
    }

    // Without a key, each takes the first of its values.
    [[nodiscard]] constexpr uint64_t unpack(uint64_t key, int index) const {
        const KeyField& field = fields[index];
        if (key == INVALID_TILING_KEY) return field.is_number ? field.value_of(0) : field.words[0];
        for (int i = 0; i < index; ++i) key >>= fields[i].bits;
        return field.value_of(key & ((uint64_t{1} << field.bits) - 1));
    }
};

// A friend finds the declaration in whichever namespace it stands.
struct KeyTag {
    friend constexpr auto declared_keys(KeyTag);
};

template <class Keys>
struct KeyDeclaration {
    friend constexpr auto declared_keys(KeyTag /*tag*/) { return Keys(); }
};

}  // namespace aicsim::ascend_c

#define ASCENDC_TPL_UINT_DECL(name, bits, ...) aicsim::ascend_c::KeyField(bits, true, {__VA_ARGS__})
#define ASCENDC_TPL_BOOL_DECL(name, ...) aicsim::ascend_c::KeyField(1, false, {__VA_ARGS__})
#define ASCENDC_TPL_DTYPE_DECL(name, ...) aicsim::ascend_c::KeyField(8, false, {__VA_ARGS__})
#define ASCENDC_TPL_DATATYPE_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_DECL ASCENDC_TPL_DTYPE_DECL
// It lists the combinations that are built, and the tiling function gives only those.
#define ASCENDC_TPL_SEL(...)

#ifdef AICSIM_OPERATOR_KERNEL
#define ASCENDC_TPL_ARGS_DECL(name, ...)                                   \
    struct AicsimKeys {                                                    \
        static constexpr aicsim::ascend_c::KeyLayout kLayout{__VA_ARGS__}; \
    };                                                                     \
    static_assert(sizeof(aicsim::ascend_c::KeyDeclaration<AicsimKeys>) > 0)
#else
#define ASCENDC_TPL_ARGS_DECL(name, ...)                       \
    static constexpr aicsim::ascend_c::KeyLayout aicsim_keys { \
        __VA_ARGS__                                            \
    }
#endif

#define GET_TPL_TILING_KEY(...) aicsim_keys.pack({__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
