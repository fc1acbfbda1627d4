// The form in which names are compared, since one may be written in snake case and another in camel case.
#pragma once

#include <cctype>
#include <string>
#include <string_view>

namespace aicsim::sim {

inline std::string plain_letters(std::string_view name) {
    std::string letters;
    for (const unsigned char c : name) {
        if (c != '_') letters += static_cast<char>(std::tolower(c));
    }
    return letters;
}

}  // namespace aicsim::sim
