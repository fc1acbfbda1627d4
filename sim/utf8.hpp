// Source files and paths are bytes, whereas reports are Unicode.
#pragma once

#include <string>
#include <string_view>

namespace aicsim::sim {

struct Character {
    char32_t code;  // the byte itself, if it is not valid
    size_t bytes;
    bool valid;
};

// `text` must not be empty.
Character first_character(std::string_view text);

// Valid UTF-8 from which `unescape_bytes` gives the same bytes back.
std::string escape_bytes(std::string_view text);
std::string unescape_bytes(std::string_view text);

// With U+FFFD for each byte that is not UTF-8 and for each control character but tab and line feed, so that
// it is safe in XML and on a terminal.
std::string printable(std::string_view text);

}  // namespace aicsim::sim
