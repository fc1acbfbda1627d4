// Small operations on text.
#pragma once

#include <charconv>
#include <optional>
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

// Empty unless all of the text is a decimal number that fits.
template <class Integer>
std::optional<Integer> whole_number(std::string_view text) {
    Integer number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

void replace_all(std::string& text, const std::string& old, const std::string& replacement);

}  // namespace aicsim::sim
