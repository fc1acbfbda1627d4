#include "sim/compile/rewriter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/compile/device_casts.hpp"
#include "sim/text/syntax.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {
namespace {

// `[aicore]` and `[host, aicore]` qualify a function. A subscript looks the same, but no name follows it.
void drop_qualifier(const Tokens& tokens, size_t word, std::vector<Edit>& edits) {
    const size_t open = tokens[word - 1] == "," && tokens[word - 2] == "host" ? word - 3 : word - 1;
    const size_t close = tokens[word + 1] == "," && tokens[word + 2] == "host" ? word + 3 : word + 1;
    if (tokens[open] != "[" || tokens[close] != "]") return;
    const Token& next = tokens[close + 1];
    const bool ends_macro = tokens[close].in_directive && tokens.end_of_directive(close) == close + 1 &&
                            !tokens.gap_before(open).empty();
    const bool before_attribute = next == "[" && tokens[close + 2] == "[";
    if (next.is_identifier() || next == "{" || next == "::" || before_attribute || ends_macro) {
        edits.push_back({{open, close + 1}, ""});
    }
}

// The words of the assembly's template, without quotes and escapes.
Words words_of_assembly(const Tokens& tokens, size_t at) {
    std::string text;
    for (; tokens[at].kind == Token::Kind::Literal; ++at) text += tokens[at].text;
    for (size_t escape = 0; (escape = text.find('\\', escape)) != std::string::npos;)
        text.replace(escape, 2, " ");
    return split(text, " \t\",;");
}

void rewrite_assembly(const Tokens& tokens, size_t keyword, std::vector<Edit>& edits) {
    const bool is_volatile = is_one_of(tokens[keyword + 1].text, {"volatile", "__volatile__"});
    const size_t open = keyword + (is_volatile ? 2 : 1);
    const auto close = tokens.partner(open);
    const bool is_label = !is_volatile && !is_one_of(tokens[keyword - 1].text, {";", "{", "}"}) &&
                          !tokens[keyword - 1].in_directive;
    if (tokens[open] != "(" || !close || is_label) return;
    const Words words = words_of_assembly(tokens, open + 1);
    if (words.empty() || words == Words{"nop"}) return;

    std::string replacement = R"(aicsim_call("inline assembly", nullptr, 0))";
    const auto output = tokens[*close - 1] == ")" ? tokens.partner(*close - 1) : std::nullopt;
    if (output && tokens[*output].line == tokens[*close - 1].line) {
        const std::string_view variable = tokens.text_of({*output, *close});
        if (words == Words{"MOV", "%0", "SYS_CNT"}) replacement = fmt::format("{} = get_sys_cnt()", variable);
        // Kernels read the program counter only to preload the instruction cache.
        if (words == Words{"MOV", "%0", "PC"}) replacement = fmt::format("{} = 0", variable);
    }
    edits.push_back({{keyword, *close + 1}, replacement});
}

// The block after the marker, which may follow a function's head, becomes a call that stops the run.
void refuse_when_reached(const Tokens& tokens, size_t marker, std::string_view refusal,
                         std::vector<Edit>& edits) {
    if (tokens[marker].in_directive) return;
    edits.push_back({{marker, marker + 1}, ""});
    size_t open = marker + 1;
    for (; open < tokens.size() && tokens[open] != "{" && tokens[open] != ";"; ++open) {
        if (tokens[open] == "(") open = tokens.partner(open).value_or(open);
    }
    if (const auto close = tokens[open] == "{" ? tokens.partner(open) : std::nullopt)
        edits.push_back({{open, *close + 1},
                         fmt::format(R"({{ aicsim_call("{}", nullptr, 0); __builtin_trap(); }})", refusal)});
}

// A qualifier of an entry says on which cores it runs, and whether they can signal each other.
void declare_cores(const Tokens& tokens, size_t qualifier, std::vector<Edit>& edits) {
    if (tokens[qualifier].in_directive) return;
    std::string cores = tokens[qualifier] == "__cube__" ? "1, 0, false" : "0, 1, false";
    if (tokens[qualifier] == "__mix__") {
        const auto close = tokens.partner(qualifier + 1);
        if (!close) return;
        cores = std::string(tokens.text_of({qualifier + 2, *close})) + ", true";
    }
    size_t open = qualifier + 1;
    for (; open < tokens.size() && tokens[open] != "{" && tokens[open] != ";"; ++open) {
        if (tokens[open] == "(") open = tokens.partner(open).value_or(open);
    }
    if (tokens[open] == "{")
        edits.push_back({{open, open + 1}, "{ AICSIM_RUNS_ON(AicsimQualifier, " + cores + ");"});
}

// Keeps the lines of what it replaces, and the columns after it if it is short enough.
std::string fitted(const Edit& edit, std::string_view old, bool in_directive) {
    std::string text = edit.text;
    // It may quote a literal that goes on over several lines.
    replace_all(text, "\\\n", "");
    std::ranges::replace(text, '\n', ' ');
    const size_t last_break = old.rfind('\n');
    if (last_break == std::string_view::npos)
        return text.append(old.size() - std::min(old.size(), text.size()), ' ');
    for (auto breaks = std::ranges::count(old, '\n'); breaks > 0; --breaks)
        text += in_directive ? " \\\n" : "\n";
    return text.append(old.size() - last_break - 1, ' ');
}

}  // namespace

std::vector<Edit> edits_for_any_code(const Tokens& tokens) {
    std::vector<Edit> edits;
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i] == "aicore") drop_qualifier(tokens, i, edits);
    }
    return edits;
}

std::vector<Edit> edits_for_device_code(const Tokens& tokens) {
    std::vector<Edit> edits;
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i] == "asm" || tokens[i] == "__asm__") rewrite_assembly(tokens, i, edits);
        if (tokens[i] == "__ubuf__") rewrite_ub_cast(tokens, i, edits);
        if (tokens[i] == "get_block_idx") drop_redeclaration(tokens, i, edits);
        if (tokens[i] == "__gm__") rewrite_gm_specialization(tokens, i, edits);
        if (is_one_of(tokens[i].text, {"__VEC_SCOPE__", "__simd_vf__", "__simd_callee__"}))
            refuse_when_reached(tokens, i, "refused.registers", edits);
        if (is_one_of(tokens[i].text, {"__simt_vf__", "__simt_callee__"}))
            refuse_when_reached(tokens, i, "refused.simt", edits);
    }
    return edits;
}

std::vector<Edit> edits_for_declared_cores(const Tokens& tokens, const std::function<bool(size_t)>& is_live) {
    std::vector<Edit> edits;
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (is_one_of(tokens[i].text, {"__vector__", "__cube__", "__mix__"}) && is_live(i))
            declare_cores(tokens, i, edits);
    }
    return edits;
}

std::vector<size_t> plain_functions(const Tokens& tokens) {
    std::vector<size_t> qualifiers;
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i] == "{" && tokens[i - 1] == ")") i = tokens.partner(i).value_or(i);
        if (!is_one_of(tokens[i].text, {"AICORE", "__aicore__"}) || tokens[i].in_directive ||
            tokens[i + 1] != "void")
            continue;
        const auto close = tokens[i + 3] == "(" ? tokens.partner(i + 3) : std::nullopt;
        if (close && tokens[*close + 1] == "{" && !is_one_of(tokens[i - 1].text, {"static", "inline"}) &&
            (tokens[i - 1] != ">" || tokens[i - 1].in_directive) &&
            std::count(tokens.begin(), tokens.end(), tokens[i + 2].text) == 1)
            qualifiers.push_back(i);
    }
    return qualifiers;
}

std::string apply_edits(const Tokens& tokens, std::vector<Edit> edits) {
    std::ranges::stable_sort(edits, {},
                             [](const Edit& edit) { return std::pair(edit.range.begin, edit.range.end); });
    const std::string_view source = tokens.text();
    std::string text;
    size_t copied = 0;
    for (const Edit& edit : edits) {
        const size_t start = edit.follows_previous ? tokens.end_offset_of(edit.range.begin - 1)
                                                   : tokens.offset_of(edit.range.begin);
        if (start < copied) continue;
        const std::string_view old = tokens.text_of(edit.range);
        text += source.substr(copied, start - copied);
        text += fitted(edit, old, tokens[edit.range.begin].in_directive);
        copied = start + old.size();
    }
    return text.append(source.substr(copied));
}

}  // namespace aicsim::sim
