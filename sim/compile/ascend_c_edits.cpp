#include "sim/compile/ascend_c_edits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/text/syntax.hpp"

namespace aicsim::sim {
namespace {

struct Definition {
    std::string_view owner, name;  // the class, for a method that is defined outside it
    std::string_view result;       // the last word of its type
    std::vector<TokenRange> parameters;
    size_t body = 0;
};

// From a word of its head. Empty for a declaration, and for what may be worked out while compiling.
std::optional<Definition> definition_at(const Tokens& tokens, size_t word) {
    size_t list = 0, at = word;
    for (; at < tokens.size() && !is_one_of(tokens[at].text, {"{", ";", ":"}); ++at) {
        // An entry may have several heads under an #if.
        if (tokens[word] == "__global__" && tokens[at].in_directive && !tokens[word].in_directive) continue;
        if (tokens[at] == "constexpr" || tokens[at].in_directive != tokens[word].in_directive)
            return std::nullopt;
        if (tokens[at] != "(") continue;
        list = at;
        at = tokens.partner(at).value_or(tokens.size());
    }
    if (tokens[at] != "{" || list == 0 || tokens[word - 1] == "constexpr" || tokens[word - 2] == "constexpr")
        return std::nullopt;
    const size_t name = tokens[list - 1] == ")" ? list - 3 : name_ending_at(tokens, list - 1);
    const size_t owner = tokens[name - 1] == "::" ? name_ending_at(tokens, name - 2) : name;
    return Definition{owner != name ? tokens[owner].text : "", tokens[name].text, tokens[owner - 1].text,
                      tokens.items(list), at};
}

// Empty for one that has none, and for an array.
std::string_view name_of(const Tokens& tokens, TokenRange parameter) {
    size_t end = parameter.begin;
    while (end < parameter.end && tokens[end] != "=") ++end;
    return end > parameter.begin + 1 && tokens[end - 1].is_identifier() ? tokens[end - 1].text : "";
}

bool is_local_tensor(const Tokens& tokens, TokenRange parameter) {
    size_t at = parameter.begin;
    while (is_one_of(tokens[at].text, {"const", "AscendC", "::"})) ++at;
    const auto close = tokens[at] == "LocalTensor" ? tokens.partner(at + 1) : std::nullopt;
    return close && tokens[*close + (tokens[*close + 1] == "&" ? 2 : 1)].is_identifier() &&
           !name_of(tokens, parameter).empty();
}

struct Hook {
    std::string_view owner, name;
    std::string_view call;  // $ is the first parameter
    // Of overloads that call each other, the innermost has this word as its result or first parameter.
    std::string_view type;
    bool is_required = true;
};

constexpr std::string_view kOwnTensor = "takes_tensor(0, this->address_)";
constexpr std::string_view kPlainBuffer = "lends_plain_buffer(this->bufStart, this->bufLen)";
constexpr std::string_view kReset = "resets(this, sizeof *this)";

constexpr auto kHooks = std::to_array<Hook>({
    {"LocalTensor", "GetValue", kOwnTensor},
    {"LocalTensor", "SetValue", kOwnTensor},
    {"LocalTensor", "operator", "takes_tensor(0, this->address_); aicsim::ascend_c::lends_element()", "&",
     false},
    {"GlobalTensor", "operator", "lends_element()", "&", false},
    {"TBuf", "Get", kPlainBuffer, "uint32_t"},
    {"TBuf", "GetWithOffset", kPlainBuffer, {}, false},
    {"TQueBind", "AllocTensor", "allocates(this, this->bufStart, this->bufNum)"},
    {"TQueBind", "EnQue", "enqueues(this, $, this->usedCount, depth)", "TBufHandle"},
    {"TQueBind", "DeQue", "dequeues(this, this->usedCount)", "TBufHandle"},
    {"TQueBind", "GetBufferAddr", "hands_out(this, reinterpret_cast<TBufType*>($))"},
    {"TQueBind", "FreeBuffer", "frees(this, $)"},
    {"TPipe", "Reset", kReset, {}, false},
    {"TBufPool", "Reset", kReset, {}, false},
    {"", "GetHcclContext", "needs_communicator(g_hcclContextReserved[index])", {}, false},
    {"", "clearWorkspace", "has_cleared_workspace = true", {}, false},
    {"", "ClearWorkspace", "has_cleared_workspace || (clearWorkspace($), true)", {}, false},
});

const Hook* hook_for(const Tokens& tokens, const Definition& function) {
    const auto* hook = std::ranges::find_if(kHooks, [&](const Hook& one) {
        return one.owner == function.owner && one.name == function.name &&
               (one.type.empty() || one.type == function.result ||
                (!function.parameters.empty() && one.type == tokens[function.parameters[0].begin].text));
    });
    return hook != kHooks.end() ? hook : nullptr;
}

std::string calls_for(const Tokens& tokens, const Definition& function, const Hook* hook) {
    if (hook != nullptr) {
        std::string call = fmt::format(" aicsim::ascend_c::{};", hook->call);
        if (!function.parameters.empty())
            replace_all(call, "$", std::string(name_of(tokens, function.parameters[0])));
        return call;
    }
    // Their methods move handles about, and touch no element.
    if (is_one_of(function.owner, {"TQueBind", "TBuf", "LocalTensor"})) return {};
    std::string calls;
    for (size_t place = 0; place < function.parameters.size(); ++place) {
        if (!is_local_tensor(tokens, function.parameters[place])) continue;
        calls += fmt::format(" aicsim::ascend_c::takes_tensor({}, {}.address_);",
                             place + (function.owner.empty() ? 0 : 1),
                             name_of(tokens, function.parameters[place]));
    }
    return calls;
}

Edit at_start_of_body(size_t body, std::string text) {
    return {.range = {body + 1, body + 1}, .text = std::move(text), .follows_previous = true};
}

// The type of a pointer says how invented GM is filled.
void keep_pointer_types(const Tokens& tokens, size_t name, std::vector<Edit>& edits) {
    if (!tokens[name].text.starts_with("copy_gm_to_") || tokens[name + 1] != "(" || !tokens.partner(name + 1))
        return;
    for (const TokenRange operand : tokens.items(name + 1)) {
        const size_t at = operand.begin;
        if (tokens[at] == "(" && tokens[at + 1] == "__gm__" && tokens[at + 2] == "void" &&
            tokens[at + 4] == ")")
            edits.push_back({{at, at + 5}, ""});
    }
}

// The host's pass reads the same declarations as the device's, and so must not be told apart by these.
void rename_word(const Tokens& tokens, size_t at, std::vector<Edit>& edits) {
    const std::string_view word = tokens[at].text;
    const std::string_view other = word == "__NPU_ARCH__"              ? "AICSIM_NPU_ARCH"
                                   : word == "__CCE_AICORE__"          ? "AICSIM_CCE_AICORE"
                                   : word == "__NPU_DEVICE__"          ? "AICSIM_NPU_DEVICE"
                                   : word == "__NPU_HOST__"            ? "AICSIM_NEVER_DEFINED"
                                   : word.starts_with("set_aipp_spr_") ? "set_aipp_spr"
                                                                       : "";
    if (!other.empty()) edits.push_back({{at, at + 1}, std::string(other)});
}

// A release build drops the complaint, and the call then does nothing. The last of the macros also marks
// calls that a kernel can do without.
void keep_refusal(const Tokens& tokens, size_t at, std::vector<Edit>& edits) {
    if (!is_one_of(tokens[at].text,
                   {"ASCENDC_REPORT_NOT_SUPPORT", "ASCENDC_DEBUG_ASSERT", "ASCENDC_ASSERT"}) ||
        !tokens.partner(at + 1) || tokens[at + 1] != "(")
        return;
    const std::vector<TokenRange> items = tokens.items(at + 1);
    if (items.empty() || !is_one_of(tokens.text_of(items.front()), {"false", "(false)"})) return;
    // Where the work follows all the same, nothing is skipped.
    size_t next = *tokens.partner(at + 1) + 1;
    while (tokens[next] == ";" ||
           (next < tokens.size() && tokens[next].in_directive && !tokens[at].in_directive))
        ++next;
    if (tokens[at] == "ASCENDC_ASSERT" && !is_one_of(tokens[next].text, {"}", "break", "return"})) return;
    edits.push_back({{at, *tokens.partner(at + 1) + 1},
                     fmt::format(R"(aicsim::call("ascend_c.{}");)",
                                 tokens[at] == "ASCENDC_ASSERT" ? "not_meant" : "not_supported")});
}

bool holds_word_workspace(std::string_view name) {
    std::string letters(name);
    std::ranges::transform(letters, letters.begin(), [](unsigned char c) { return std::tolower(c); });
    return letters.find("workspace") != std::string::npos;
}

// Without a mark the library has none, so a guess from the name changes only a kernel that would crash.
std::optional<TokenRange> workspace_of_direct_launch(const Tokens& tokens, const Definition& entry) {
    for (const TokenRange parameter : entry.parameters) {
        if (tokens.text_of(parameter).find("__kfc_workspace__") != std::string_view::npos) return parameter;
    }
    for (auto at = entry.parameters.rbegin(); at != entry.parameters.rend(); ++at) {
        const bool is_pointer = tokens[at->begin] == "GM_ADDR" || tokens[at->end - 2] == "*";
        if (is_pointer && holds_word_workspace(name_of(tokens, *at))) return *at;
    }
    return std::nullopt;
}

}  // namespace

std::string LibraryEditor::rewritten(const std::string& text) {
    const Tokens tokens(text);
    std::vector<Edit> edits = edits_for_any_code(tokens);
    std::ranges::move(edits_for_device_code(tokens), std::back_inserter(edits));
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (!tokens[at].is_identifier()) continue;
        rename_word(tokens, at, edits);
        keep_pointer_types(tokens, at, edits);
        keep_refusal(tokens, at, edits);
        const auto function = tokens[at] == "__aicore__" ? definition_at(tokens, at) : std::nullopt;
        if (!function) continue;
        const Hook* hook = hook_for(tokens, *function);
        if (hook != nullptr) hooked_.insert(hook->name);
        if (std::string calls = calls_for(tokens, *function, hook); !calls.empty())
            edits.push_back(at_start_of_body(function->body, std::move(calls)));
    }
    return apply_edits(tokens, std::move(edits));
}

Words LibraryEditor::missing_hooks() const {
    Words missing;
    for (const Hook& hook : kHooks) {
        if (hook.is_required && !hooked_.contains(hook.name))
            missing.push_back(fmt::format("{}::{}", hook.owner, hook.name));
    }
    return missing;
}

std::vector<Edit> edits_for_operators(const Tokens& tokens) {
    std::vector<Edit> edits;
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at].in_directive) continue;
        // A device build drops the declaration, so its header may lack a guard.
        if (tokens[at] == "ASCENDC_TPL_ARGS_DECL")
            edits.push_back({{at, at + 1}, "_Pragma(\"once\") ASCENDC_TPL_ARGS_DECL"});
        // Clang wants an initialiser for a constant map.
        const auto close =
            tokens[at] == "const" && tokens[at + 3] == "map" ? tokens.partner(at + 4) : std::nullopt;
        if (close && tokens[*close + 2] == ";" && is_one_of(tokens[at - 1].text, {";", ":"}))
            edits.push_back({{*close + 2, *close + 3}, "{};"});
    }
    return edits;
}

std::vector<Edit> edits_without_test_registration(const Tokens& tokens) {
    std::vector<Edit> edits;
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (!tokens[at].in_directive && is_one_of(tokens[at].text, {"TEST", "TEST_F"}) &&
            tokens[at + 1] == "(")
            edits.push_back({{at, at + 1}, fmt::format("AICSIM_UNREGISTERED_{}", tokens[at].text)});
    }
    return edits;
}

std::vector<Edit> edits_for_ascend_c_entries(const Tokens& tokens, bool is_operator) {
    std::vector<Edit> edits;
    for (size_t at = 0; at < tokens.size(); ++at) {
        const auto entry = tokens[at] == "__global__" ? definition_at(tokens, at) : std::nullopt;
        if (!entry || (is_operator && entry->parameters.size() < 2)) continue;
        at = entry->body;
        const auto workspace =
            is_operator ? entry->parameters.end()[-2] : workspace_of_direct_launch(tokens, *entry);
        if (!workspace || name_of(tokens, *workspace).empty()) continue;
        const bool sees_own_part =
            is_operator || tokens.text_of(*workspace).find("__kfc_workspace__") != std::string_view::npos;
        edits.push_back(at_start_of_body(
            entry->body, fmt::format(" AICSIM_{}_WORKSPACE({})", sees_own_part ? "OPERATOR" : "SYSTEM",
                                     name_of(tokens, *workspace))));
    }
    return edits;
}

}  // namespace aicsim::sim
