#include "traces/text/excerpt.hpp"

#include <algorithm>

#include "sim/utf8.hpp"
#include "traces/text/tally.hpp"

namespace aicsim::traces {
namespace {

using sim::Location;

// Generated code has lines of many hundred characters.
constexpr size_t kShownBytes = 100;
constexpr size_t kLeadBytes = 24;
constexpr size_t kLabelColumn = 64;

bool is_wide(char32_t code) {
    return (code >= 0x1100 && code <= 0x115F) || (code >= 0x2E80 && code <= 0xA4CF) ||
           (code >= 0xAC00 && code <= 0xD7A3) || (code >= 0xF900 && code <= 0xFAFF) ||
           (code >= 0xFF00 && code <= 0xFF60) || (code >= 0x1F300 && code <= 0x3FFFD);
}

std::string without_tabs(std::string_view text) {
    std::string result;
    for (const char c : text) result.append(c == '\t' ? 4 : 1, c == '\t' ? ' ' : c);
    return result;
}

size_t columns_of(std::string_view text) {
    size_t columns = 0;
    while (!text.empty()) {
        const sim::Character character = sim::first_character(text);
        columns += character.code == '\t' ? 4 : is_wide(character.code) ? 2 : 1;
        text.remove_prefix(character.bytes);
    }
    return columns;
}

size_t character_start(std::string_view text, size_t offset) {
    while (offset > 0 && offset < text.size() && (text[offset] & 0xC0) == 0x80) --offset;
    return std::min(offset, text.size());
}

// What is shown of a line, and the columns of the call in it.
struct View {
    std::string text;
    size_t indent = 0;
    size_t width = 0;
};

View view_of(const Location& location) {
    std::string_view line = location.text;
    line = line.substr(0, line.find_last_not_of(" \t\r\n") + 1);
    const bool known = location.column > 0 && static_cast<size_t>(location.column) <= line.size();
    const size_t begin = known ? location.column - 1 : std::min(line.find_first_not_of(" \t"), line.size());
    const size_t end = known && location.length > 0 ? begin + location.length : line.size();

    const bool cut_front = end > kShownBytes && begin > kLeadBytes * 2;
    const size_t first = cut_front ? character_start(line, begin - kLeadBytes) : 0;
    const size_t last = character_start(line, first + kShownBytes);
    const std::string_view lead = cut_front ? "..." : "";
    return {.text = fmt::format("{}{}{}", lead, without_tabs(line.substr(first, last - first)),
                                last < line.size() ? "..." : ""),
            .indent = lead.size() + columns_of(line.substr(first, begin - first)),
            .width = std::max<size_t>(1, columns_of(line.substr(begin, std::min(end, last) - begin)))};
}

class Excerpt {
public:
    Excerpt(Page& page, std::span<const Location> locations, Ink ink)
        : page_(page), primary_(locations.front()), ink_(ink), gutter_(gutter_width(locations)) {}

    void put_file(const std::vector<const Location*>& in_file) {
        const bool holds_primary = in_file.front()->file == primary_.file;
        put_heading(holds_primary ? "-->" : ":::", holds_primary ? primary_ : *in_file.front());
        put_margin().end_line();
        const Location* previous = nullptr;
        for (const Location* location : in_file) {
            if (previous != nullptr && location->line - 1 > previous->line) {
                page_.put(Ink::Blue, "...").end_line();
            }
            const View view = view_of(*location);
            if (previous == nullptr || previous->line != location->line ||
                view_of(*previous).text != view.text) {
                put_margin(std::to_string(location->line)).put(" ").put(view.text).end_line();
            }
            put_label(*location, view);
            previous = location;
        }
    }

private:
    Page& put_margin(std::string_view number = "") {
        return page_.put(Ink::Blue, fmt::format("{:>{}} |", number, gutter_));
    }

    void put_heading(std::string_view arrow, const Location& location) {
        page_.put(std::string(gutter_, ' '))
            .put(Ink::Blue, arrow)
            .format(" {}:{}", location.file, location.line);
        if (location.column > 0) page_.format(":{}", location.column);
        page_.end_line();
    }

    void put_label(const Location& location, const View& view) {
        const bool primary = &location == &primary_;
        const Ink ink = primary ? ink_ : Ink::Blue;
        const std::string indent(view.indent + 1, ' ');
        put_margin().put(indent).put(ink, std::string(view.width, primary ? '^' : '-'));
        if (view.indent + view.width > kLabelColumn && !location.label.empty()) {
            page_.end_line();
            put_margin().put(indent);
        } else {
            page_.put(" ");
        }
        page_.put(ink, location.label).end_line();
        if (!location.library.empty()) {
            const sim::SourceLine& inner = location.library.back();
            put_margin().put(indent);
            page_.put(Ink::Faint, fmt::format("issued by {}:{}", inner.file, inner.line)).end_line();
        }
        if (location.callers.empty()) return;
        const std::vector<sim::SourceLine> callers(location.callers.begin(), location.callers.end());
        put_margin().put(indent);
        page_.put(Ink::Faint, "called from " + line_list(callers, callers.size())).end_line();
    }

    Page& page_;
    const Location& primary_;
    Ink ink_;
    size_t gutter_;
};

}  // namespace

size_t gutter_width(std::span<const Location> locations) {
    size_t width = 2;
    for (const Location& location : locations) width = std::max(width, std::to_string(location.line).size());
    return width;
}

void put_excerpt(Page& page, std::span<const Location> locations, Ink ink) {
    if (locations.empty()) return;
    Excerpt excerpt(page, locations, ink);
    std::vector<std::vector<const Location*>> files;
    for (const Location& location : locations) {
        const auto same =
            std::ranges::find_if(files, [&](auto& file) { return file[0]->file == location.file; });
        (same == files.end() ? files.emplace_back() : *same).push_back(&location);
    }
    for (auto& in_file : files) {
        std::ranges::stable_sort(in_file, {}, &Location::line);
        excerpt.put_file(in_file);
    }
}

}  // namespace aicsim::traces
