#include "sim/fix/insertions.hpp"

#include <algorithm>

namespace aicsim::sim {
namespace {

std::string joined(const Calls& calls, std::string_view before, std::string_view after) {
    std::string text;
    for (const std::string& call : calls) text.append(before).append(call).append(after);
    return text;
}

std::string_view line_end_near(const Tokens& tokens, size_t token) {
    const size_t end = tokens.text().find('\n', tokens.offset_of(token));
    return end != std::string_view::npos && tokens.text()[end - 1] == '\r' ? "\r\n" : "\n";
}

std::string_view start_of_line(const Tokens& tokens, size_t token) {
    const auto length = static_cast<size_t>(tokens[token].column - 1);
    return tokens.text().substr(tokens.offset_of(token) - length, length);
}

std::string_view indentation(const Tokens& tokens, size_t token) {
    const std::string_view start = start_of_line(tokens, token);
    return start.substr(0, start.find_first_not_of(" \t"));
}

bool ends_its_line(const Tokens& tokens, size_t last) {
    const std::string_view rest = tokens.text().substr(tokens.end_offset_of(last));
    const size_t next = rest.find_first_not_of(" \t\r");
    return next != std::string_view::npos && (rest[next] == '\n' || rest.substr(next).starts_with("//"));
}

Insertion at_start(const std::string& file, const Token& token, std::string text) {
    return {{file, token.line}, token.column, std::move(text)};
}

Insertion at_end(const std::string& file, const Token& token, std::string text) {
    return {{file, token.line}, token.column + static_cast<int>(token.text.size()), std::move(text)};
}

Insertions in_order(const std::string& file, Insertions insertions) {
    std::erase_if(insertions, [&](const Insertion& insertion) { return insertion.file != file; });
    std::ranges::stable_sort(insertions, {},
                             [](const Insertion& one) { return std::pair(one.line, one.column); });
    return insertions;
}

int original_line(const SourceLine& patched, const Insertions& insertions) {
    int line = patched.line;
    for (const Insertion& insertion : in_order(patched.file, insertions)) {
        const auto added = static_cast<int>(std::ranges::count(insertion.text, '\n'));
        if (line < insertion.line) break;
        if (line < insertion.line + added) return 0;
        line -= added;
    }
    return line;
}

}  // namespace

Insertions insert_before(const std::string& file, const Tokens& tokens, const Statement& statement,
                         const Calls& calls) {
    const size_t first = statement.tokens.begin;
    if (!statement.in_block) {
        return {at_start(file, tokens[first], "{ " + joined(calls, "", " ")),
                at_end(file, tokens[statement.tokens.end - 1], " }")};
    }
    if (indentation(tokens, first) != start_of_line(tokens, first))
        return {at_start(file, tokens[first], joined(calls, "", " "))};
    return {{{file, tokens[first].line},
             1,
             joined(calls, indentation(tokens, first), line_end_near(tokens, first))}};
}

Insertions insert_after(const std::string& file, const Tokens& tokens, const Statement& statement,
                        const Calls& calls) {
    const size_t first = statement.tokens.begin;
    const size_t last = statement.tokens.end - 1;
    if (!statement.in_block)
        return {at_start(file, tokens[first], "{ "),
                at_end(file, tokens[last], joined(calls, " ", "") + " }")};
    if (!ends_its_line(tokens, last)) return {at_end(file, tokens[last], joined(calls, " ", ""))};
    return {{{file, tokens[last].line + 1},
             1,
             joined(calls, indentation(tokens, first), line_end_near(tokens, last))}};
}

std::string with_insertions(const std::string& file, std::string_view text, const Insertions& insertions) {
    std::string patched;
    size_t copied = 0;
    size_t line_start = 0;
    int line = 1;
    for (const Insertion& insertion : in_order(file, insertions)) {
        for (; line < insertion.line; ++line)
            line_start = std::min(text.find('\n', line_start), text.size() - 1) + 1;
        const size_t offset = std::min(line_start + static_cast<size_t>(insertion.column - 1), text.size());
        patched.append(text.substr(copied, offset - copied)).append(insertion.text);
        copied = offset;
    }
    return patched.append(text.substr(copied));
}

void move_to_original(Location& location, const Insertions& insertions) {
    for (SourceLine& caller : location.callers) caller.line = original_line(caller, insertions);
    location.line = original_line(location, insertions);
    for (const Insertion& insertion : in_order(location.file, insertions)) {
        const auto length = static_cast<int>(insertion.text.size());
        const bool shifts = insertion.line == location.line && !insertion.text.ends_with('\n');
        if (shifts && location.column >= insertion.column + length) location.column -= length;
    }
}

}  // namespace aicsim::sim
