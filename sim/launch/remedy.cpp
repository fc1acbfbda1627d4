#include "sim/launch/remedy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "sim/compile/header_search.hpp"
#include "sim/text/tokens.hpp"

namespace aicsim::sim {
namespace {

// The name that a compiler's message holds between these two phrases, without its quotes.
std::string named_between(const std::string& message, std::string_view before, std::string_view after) {
    const size_t end = message.rfind(after);
    const size_t start = message.rfind(before, end - 1);
    if (end == std::string::npos || start == std::string::npos) return {};
    const Words words = split(std::string_view(message).substr(0, end).substr(start), " ':‘’");
    return words.empty() ? "" : words.back();
}

// Each has clang's words and g++'s.
std::string missing_header(const std::string& message) {
    const std::string name = named_between(message, " '", "' file not found");
    return name.empty() ? named_between(message, ": ", ": No such file") : name;
}

// What a compiler's message puts in quotes, in order.
Words quoted_in(std::string message) {
    for (const char* quote : {"‘", "’"}) replace_all(message, quote, "'");
    Words names;
    for (size_t open = message.find('\''); open != std::string::npos;) {
        const size_t close = message.find('\'', open + 1);
        if (close == std::string::npos) break;
        names.push_back(message.substr(open + 1, close - open - 1));
        open = message.find('\'', close + 1);
    }
    return names;
}

bool is_in_capitals(const std::string& name) {
    return name.size() > 1 &&
           name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == std::string::npos;
}

// It is written as one of pto-isa's is, or the compiler points into our headers for it.
bool concerns_pto_isa(const Obstacle& failure, const Words& names) {
    if (!failure.location || names.empty()) return false;
    if (failure.detail.find("aicsim/pto/") != std::string::npos &&
        failure.detail.find("pto::" + names[0]) != std::string::npos)
        return true;
    const Tokens line(failure.location->text);
    for (size_t i = 0; i < line.size(); ++i) {
        if (line[i] != names[0] && "pto::" + std::string(line[i].text) != names[0]) continue;
        const bool is_instruction =
            line[i].text.starts_with('T') && is_one_of(line[i + 1].text, {"(", "<", "::"});
        if (is_instruction || (line[i - 1] == "::" && (line[i - 2] == "pto" || line[i - 4] == "pto")))
            return true;
    }
    return false;
}

std::string missing_macro(const std::string& message, const Words& names) {
    const bool is_undeclared = message.find("undeclared identifier") != std::string::npos ||
                               message.find(" was not declared") != std::string::npos;
    return is_undeclared && !names.empty() && is_in_capitals(names[0]) ? names[0] : "";
}

std::string how_to_give(const CompileRequest& request, std::string_view option, std::string_view key,
                        const std::string& value) {
    // The file is to lie in the working folder. A bare name matches from any folder above the kernel.
    const std::filesystem::path file = std::filesystem::path(request.file).lexically_normal();
    const std::string glob = file.is_relative() && *file.begin() != ".." ? file : file.filename();
    return fmt::format(
        R"({} {}, or put {{"version": 1, "kernels": [{{"files": "{}", "{}": "{}"}}]}} in aicsim.json)",
        option, value, glob, key, value);
}

std::string remedy_for_header(const CompileRequest& request, const std::string& name) {
    if (name.starts_with("pto/")) return "the built-in headers lack it: try --pto-isa DIR";
    const std::string how = how_to_give(request, "-I", "include", "DIR");
    const Words folders = folders_for_header(request, name);
    if (folders.size() > 1)
        return fmt::format("it is in {}: choose one with {}", fmt::join(folders, ", "), how);
    return "if the build generates it, run that step first; if it lies elsewhere, give " + how;
}

}  // namespace

Obstacle with_remedy(Obstacle failure, const CompileRequest& request) {
    const Words names = quoted_in(failure.reason);
    if (const std::string header = missing_header(failure.reason); failure.location && !header.empty()) {
        failure.reason += "; " + remedy_for_header(request, header);
    } else if (request.pto_isa.empty() && concerns_pto_isa(failure, names)) {
        failure.reason +=
            "; the built-in headers follow pto-isa 3186c381 (August 2026), so for another revision give "
            "its checkout with --pto-isa DIR";
    } else if (const std::string macro = missing_macro(failure.reason, names); !macro.empty()) {
        failure.reason +=
            "; if the build defines it, give " + how_to_give(request, "-D", "define", macro + "=VALUE");
    }
    return failure;
}

}  // namespace aicsim::sim
