#include "sim/compile/launch_syntax.hpp"

#include <fmt/format.h>

#include <set>

#include "sim/text/syntax.hpp"

namespace aicsim::sim {
namespace {

// kernel<<<configuration>>>(arguments)
struct LaunchSyntax {
    size_t start;
    TokenRange chevrons;
    size_t end;
};

std::optional<size_t> end_of_chevrons(const Tokens& tokens, size_t open) {
    for (size_t at = open + 1; at < tokens.size() && tokens[at] != ";" && tokens[at] != "<<<"; ++at) {
        if (tokens[at] == ">" && tokens[at + 1] == ">" && tokens[at + 2] == ">" && tokens[at + 3] == "(")
            return at + 3;
        if (tokens[at] == "(") at = tokens.partner(at).value_or(at);
    }
    return std::nullopt;
}

std::vector<LaunchSyntax> find_launches(const Tokens& tokens) {
    std::vector<LaunchSyntax> launches;
    for (size_t open = 1; open < tokens.size(); ++open) {
        if (tokens[open] != "<<<") continue;
        size_t name = name_ending_at(tokens, open - 1);
        // A macro may make the name.
        if (tokens[name] == ")") name = tokens.partner(name).value_or(0) - 1;
        const size_t arguments = end_of_chevrons(tokens, open).value_or(0);
        if (arguments == 0 || !tokens[name].is_identifier() || tokens[name] == "operator") continue;
        const size_t close = tokens.partner(arguments).value_or(arguments);
        launches.push_back({start_of_qualified_name(tokens, name), {open, arguments}, close + 1});
    }
    return launches;
}

std::string on_one_line(const Tokens& tokens, TokenRange range) {
    std::string text;
    for (size_t at = range.begin; at < range.end; ++at)
        text.append(tokens.gap_before(at).empty() ? "" : " ").append(tokens[at].text);
    return text;
}

// Whether the token is the last word of a parameter's type, rather than its name.
bool is_part_of_type(const Tokens& tokens, size_t first, size_t last) {
    if (!tokens[last].is_identifier() || tokens[last - 1] == "::" ||
        is_one_of(tokens[last].text, {"int", "long", "short", "char", "unsigned", "double", "const",
                                      "__restrict__", "__restrict"})) {
        return true;
    }
    for (size_t at = first; at < last; ++at) {
        if (!is_one_of(tokens[at].text,
                       {"const", "volatile", "struct", "enum", "typename", "__gm__", "__in__", "__out__"}))
            return false;
    }
    return true;
}

// How the body refers to a parameter. One without a name is given one.
std::string use_of_parameter(const Tokens& tokens, TokenRange parameter, std::vector<Edit>& edits) {
    size_t end = parameter.begin;
    if (tokens[end] == "[") end = tokens.partner(end).value_or(end) + 1;
    while (end < parameter.end && !is_one_of(tokens[end].text, {"=", "[", "__attribute__"})) ++end;
    std::string name(tokens[end - 1].text);
    if (is_part_of_type(tokens, parameter.begin, end - 1)) {
        name = fmt::format("aicsim_unnamed_{}", parameter.begin);
        edits.push_back({{end, end}, ' ' + name});
    }
    return tokens[end - 1] == "." || tokens[end - 2] == "." ? name + "..." : name;
}

// The brace that opens the body of the function whose head goes on from `at`.
std::optional<size_t> find_body(const Tokens& tokens, size_t at) {
    const size_t end = tokens[at].in_directive ? tokens.end_of_directive(at) : tokens.size();
    for (; at < end && tokens[at] != ";"; ++at) {
        if (tokens[at] == "{") return at;
        if (tokens[at] == "(") at = tokens.partner(at).value_or(at);
    }
    return std::nullopt;
}

// Directives stay, since a body may define macros or lie across an #if.
void empty_body(const Tokens& tokens, size_t body, std::vector<Edit>& edits) {
    for (size_t at = body + 1; at < tokens.partner(body).value_or(0); ++at) {
        if (tokens[at].in_directive == tokens[body].in_directive) edits.push_back({{at, at + 1}, ""});
    }
}

void replace_body(const Tokens& tokens, size_t body, std::vector<Edit>& edits) {
    // Heads under an #if may share one body.
    size_t list_end = body - 1;
    while (tokens[list_end] == "noexcept" || (tokens[list_end].in_directive && !tokens[body].in_directive))
        --list_end;
    const size_t list = tokens.partner(list_end).value_or(0);
    const size_t close = tokens.partner(body).value_or(0);
    if (tokens[list_end] != ")" || list == 0 || close == 0) return;
    std::string uses;
    for (const TokenRange parameter : tokens.items(list)) {
        if (tokens.text_of(parameter) != "void")
            uses += (uses.empty() ? "" : ", ") + use_of_parameter(tokens, parameter, edits);
    }
    edits.push_back({{body, body + 1}, "{ AICSIM_ENTER(" + uses + ")"});
    empty_body(tokens, body, edits);
}

size_t start_of_directive(const Tokens& tokens, size_t at) {
    while (!tokens[at].starts_directive) --at;
    return at;
}

}  // namespace

std::vector<Edit> launch_edits_for_device(const Tokens& tokens) {
    std::vector<Edit> edits;
    for (const LaunchSyntax& launch : find_launches(tokens)) edits.push_back({launch.chevrons, ""});
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at] == "static" && (tokens[at + 1] == "__global__" || tokens[at - 1] == "__global__"))
            edits.push_back({{at, at + 1}, ""});
    }
    return edits;
}

std::vector<Edit> edits_for_untyped_pointers(const Tokens& tokens) {
    std::vector<Edit> edits;
    for (const LaunchSyntax& launch : find_launches(tokens)) {
        if (!tokens.partner(launch.chevrons.end)) continue;
        for (const auto [first, end] : tokens.items(launch.chevrons.end)) {
            // A macro may stand for nothing, or for the 0 that is a null pointer.
            const bool is_variable =
                std::islower(static_cast<unsigned char>(tokens[first].text.front())) != 0;
            if (end == first + 1 && is_variable)
                edits.push_back({{first, first}, "::aicsim::ascend_c::LaunchArgument() = "});
        }
    }
    return edits;
}

std::vector<Edit> edits_without_device_functions(const Tokens& tokens) {
    std::vector<Edit> edits;
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at].in_directive ||
            !is_one_of(tokens[at].text, {"AICORE", "__aicore__", "aicore", "PTO_INTERNAL", "__simd_vf__"}))
            continue;
        if (tokens[at] == "__simd_vf__") edits.push_back({{at, at + 1}, ""});
        const std::optional<size_t> body = find_body(tokens, at);
        if (!body || !is_one_of(tokens[*body - 1].text, {")", "const", "noexcept"}) || !tokens.partner(*body))
            continue;
        bool is_kept = false;
        for (size_t word = *body - 1; word < tokens.size() && !is_one_of(tokens[word].text, {";", "{", "}"});
             --word)
            is_kept |= is_one_of(tokens[word].text, {"constexpr", "auto", "__global__", "__host__"});
        if (!is_kept) {
            edits.push_back({{*body, *body + 1}, "{ __builtin_trap();"});
            empty_body(tokens, *body, edits);
        }
        at = *tokens.partner(*body);
    }
    return edits;
}

std::vector<Edit> launch_edits_for_host(const Tokens& tokens) {
    std::vector<Edit> edits;
    for (const auto& [start, chevrons, end] : find_launches(tokens)) {
        const std::string configuration = on_one_line(tokens, {chevrons.begin + 1, chevrons.end - 3});
        edits.push_back({{start, start}, "(::aicsim::host::configure(" + configuration + "), "});
        edits.push_back({chevrons, ""});
        edits.push_back({{end - 1, end}, "))"});
    }
    std::set<std::string_view> marks{"__global__"};
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (!tokens[at].is_identifier() || !marks.contains(tokens[at].text)) continue;
        if (const auto body = find_body(tokens, at)) {
            replace_body(tokens, *body, edits);
            at = *body;
        } else if (tokens[at].in_directive && tokens[start_of_directive(tokens, at) + 1] == "define") {
            marks.insert(tokens[start_of_directive(tokens, at) + 2].text);
        }
    }
    return edits;
}

}  // namespace aicsim::sim
