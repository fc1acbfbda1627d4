#include "traces/text/page.hpp"

#include <unistd.h>

#include <array>
#include <cstdlib>
#include <utility>

#include "sim/utf8.hpp"

namespace aicsim::traces {
namespace {

std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

}  // namespace

TextStyle TextStyle::for_descriptor(int descriptor) {
    return {.colour =
                isatty(descriptor) != 0 && environment("NO_COLOR").empty() && environment("TERM") != "dumb"};
}

Ink ink_of(isa::Severity severity) {
    constexpr std::array kInks{Ink::Red, Ink::Yellow, Ink::Cyan};
    return kInks.at(static_cast<size_t>(severity));
}

Page& Page::put(Ink ink, std::string_view text) {
    constexpr std::array kCodes{"", "1", "2", "1;31", "1;33", "1;32", "1;36", "1;34"};
    if (style_.colour && ink != Ink::Plain && !text.empty()) {
        text_ += fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<size_t>(ink)), sim::printable(text));
    } else {
        text_ += sim::printable(text);
    }
    return *this;
}

Page& Page::put_indented(std::string_view text, size_t indent) {
    while (!text.empty()) {
        std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        if (line.ends_with('\r')) line.remove_suffix(1);
        put(std::string(indent, ' ')).put(line).end_line();
    }
    return *this;
}

void Page::end_line() {
    while (text_.ends_with(' ')) text_.pop_back();
    text_ += '\n';
}

void Page::separate() {
    if (!text_.empty() && !text_.ends_with("\n\n")) text_ += '\n';
}

std::string grouped(uint64_t number) {
    if (number < 1000) return std::to_string(number);
    return fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string percent(uint64_t part, uint64_t whole) {
    return fmt::format("{}%", whole == 0 ? 0 : part * 100 / whole);
}

std::string wrapped(std::string_view text, size_t width) {
    std::string result(text);
    size_t line_start = 0;
    size_t last_blank = std::string::npos;
    for (size_t i = 0; i < result.size(); ++i) {
        if (result[i] == ' ') last_blank = i;
        if (result[i] == '\n') {
            line_start = i + 1;
            last_blank = std::string::npos;
        } else if (i - line_start >= width && last_blank != std::string::npos) {
            result[last_blank] = '\n';
            line_start = std::exchange(last_blank, std::string::npos) + 1;
        }
    }
    return result;
}

}  // namespace aicsim::traces
