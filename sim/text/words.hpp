// Small operations on text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace aicsim::sim {

using Words = std::vector<std::string>;

inline void append(Words& words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
}

// No word is empty.
Words split(std::string_view text, std::string_view separators);

// At white space, with quotes and backslashes as in a shell, but no expansion.
Words split_quoted(std::string_view text);

void replace_all(std::string& text, const std::string& old, const std::string& replacement);

}  // namespace aicsim::sim
