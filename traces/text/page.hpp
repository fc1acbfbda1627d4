// Text for a terminal, in colour or plain.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "isa/rule.hpp"
#include "traces/text.hpp"

namespace aicsim::traces {

enum class Ink { Plain, Bold, Faint, Red, Yellow, Green, Cyan, Blue };

Ink ink_of(isa::Severity severity);

class Page {
public:
    explicit Page(TextStyle style) : style_(style) {}

    // Control characters are replaced, so that no source file or path can drive the terminal.
    Page& put(Ink ink, std::string_view text);
    Page& put(std::string_view text) { return put(Ink::Plain, text); }
    template <class... Values>
    Page& format(fmt::format_string<Values...> pattern, Values&&... values) {
        return put(fmt::format(pattern, std::forward<Values>(values)...));
    }
    // Each line of the text, after `indent` blanks.
    Page& put_indented(std::string_view text, size_t indent);

    // Drops the blanks at the line's end.
    void end_line();
    // One empty line, unless the page is empty or already ends with one.
    void separate();

    [[nodiscard]] std::string take() { return std::move(text_); }

private:
    TextStyle style_;
    std::string text_;
};

// 1,234,567
std::string grouped(uint64_t number);
// "1 error", "2 errors"
std::string counted(uint64_t count, std::string_view noun);
// Rounded down, so that 100% means all.
std::string percent(uint64_t part, uint64_t whole);
// Breaks the text at blanks into lines of at most `width` bytes.
std::string wrapped(std::string_view text, size_t width);

}  // namespace aicsim::traces
