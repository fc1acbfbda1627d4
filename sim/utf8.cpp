#include "sim/utf8.hpp"

#include <array>
#include <bit>

namespace aicsim::sim {
namespace {

constexpr char32_t kEscapeBase = 0xF700;

bool is_escape(const Character& character) {
    return character.valid && character.code >= kEscapeBase + 0x80 && character.code <= kEscapeBase + 0xFF;
}

void append_escape(std::string& text, unsigned char byte) {
    const char32_t code = kEscapeBase + byte;
    text += static_cast<char>(0xE0 | code >> 12);
    text += static_cast<char>(0x80 | (code >> 6 & 0x3F));
    text += static_cast<char>(0x80 | (code & 0x3F));
}

bool is_printable(char32_t code) {
    if (code == '\t' || code == '\n') return true;
    return code >= 0x20 && (code < 0x7F || code >= 0xA0) && code != 0xFFFE && code != 0xFFFF;
}

// Calls convert(result, character, its bytes) for each character.
template <class Convert>
std::string transcode(std::string_view text, Convert convert) {
    std::string result;
    result.reserve(text.size());
    while (!text.empty()) {
        const Character character = first_character(text);
        convert(result, character, text.substr(0, character.bytes));
        text.remove_prefix(character.bytes);
    }
    return result;
}

}  // namespace

Character first_character(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) return {lead, 1, true};
    const Character invalid{lead, 1, false};
    const auto bytes = static_cast<size_t>(std::countl_one(lead));
    if (bytes < 2 || bytes > 4 || bytes > text.size()) return invalid;
    char32_t code = lead & (0x7FU >> bytes);
    for (const char next : text.substr(1, bytes - 1)) {
        if ((next & 0xC0) != 0x80) return invalid;
        code = code << 6 | (next & 0x3FU);
    }
    constexpr std::array<char32_t, 5> kSmallest{0, 0, 0x80, 0x800, 0x10000};
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code < kSmallest.at(bytes) || code > 0x10FFFF || surrogate) return invalid;
    return {code, bytes, true};
}

std::string escape_bytes(std::string_view text) {
    return transcode(text, [](std::string& result, const Character& character, std::string_view bytes) {
        if (character.valid && !is_escape(character)) {
            result += bytes;
            return;
        }
        for (const char byte : bytes) append_escape(result, static_cast<unsigned char>(byte));
    });
}

std::string unescape_bytes(std::string_view text) {
    return transcode(text, [](std::string& result, const Character& character, std::string_view bytes) {
        if (is_escape(character)) {
            result += static_cast<char>(character.code - kEscapeBase);
        } else {
            result += bytes;
        }
    });
}

std::string printable(std::string_view text) {
    return transcode(text, [](std::string& result, const Character& character, std::string_view bytes) {
        result += character.valid && is_printable(character.code) ? bytes : "\uFFFD";
    });
}

}  // namespace aicsim::sim
