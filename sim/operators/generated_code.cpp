#include "sim/operators/generated_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/compile/files.hpp"
#include "sim/operators/wishes.hpp"

namespace aicsim::sim {
namespace {

// Calls visit(tokens, place) for each name that may reach the compiler.
template <class Visit>
void for_each_name(const SourceTree& tree, Visit visit) {
    for (const SourceFile& file : tree.files) {
        for (size_t at = 0; at < file.tokens.size(); ++at) {
            if (file.tokens[at].is_identifier() && file.is_live(at)) visit(file.tokens, at);
        }
    }
}

struct WrittenHead {
    const Tokens* tokens = nullptr;
    size_t name = 0;
    std::vector<TokenRange> template_parameters;
};

WrittenHead head_of_entry(const SourceTree& tree) {
    WrittenHead head;
    for_each_name(tree, [&](const Tokens& tokens, size_t at) {
        if (tokens[at] != "__global__" || tokens[at].in_directive || head.tokens != nullptr) return;
        size_t open = at;
        while (open < tokens.size() && (tokens[open] != "(" || tokens[open - 1].text.starts_with("__")))
            ++open;
        if (!tokens.partner(open)) return;
        head = {&tokens, open - 1};
        for (size_t word = at; word < tokens.size() && !is_one_of(tokens[word].text, {";", "{", "}"});
             --word) {
            if (tokens[word] == "template" && tokens.partner(word + 1))
                head.template_parameters = tokens.items(word + 1);
        }
    });
    return head;
}

std::optional<uint64_t> key_from(std::string_view literal) {
    return whole_number<uint64_t>(literal.substr(0, literal.find_first_of("uUlL")));
}

std::string macro(const std::string& name, std::string_view value) {
    return fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", name, value);
}

// Without a definition, every tensor that the source names is taken to hold floats.
std::string type_macros(const SourceTree& tree, std::vector<CallTensor> tensors) {
    if (tensors.empty()) {
        std::set<std::string_view> named, defined;
        for_each_name(tree, [&](const Tokens& tokens, size_t at) {
            const std::string_view name =
                tokens[at].text.substr(tokens[at].text.starts_with("ORIG_") ? 5 : 0);
            const bool is_defined =
                tokens[at - 1] == "define" || tokens[at - 1] == "typename" || tokens[at + 1] == "=";
            if (name.starts_with("DTYPE_")) (is_defined ? defined : named).insert(name.substr(6));
        });
        for (const std::string_view name : named) {
            if (!defined.contains(name)) tensors.push_back({std::string(name)});
        }
    }
    std::string text;
    for (const CallTensor& tensor : tensors) {
        text +=
            macro(macro_for("DTYPE_", tensor.name), element_type(tensor.type)->in_kernel) +
            macro(macro_for("ORIG_DTYPE_", tensor.name), ge::code_among(ge::kDataTypes, tensor.type).name) +
            macro(macro_for("FORMAT_", tensor.name),
                  std::string("FORMAT_") + ge::code_among(ge::kFormats, tensor.format).name);
    }
    return text;
}

// The kernel's own sources, and the library, have some of them already.
std::string tiling_structs(const SourceTree& tree, const Arguments& structs) {
    std::set<std::string> defined;
    const auto note = [&](const Tokens& tokens, size_t at) {
        const bool is_aligned = tokens[at - 1] == ")" && tokens[at - 4] == "alignas";
        if (is_one_of(tokens[at - (is_aligned ? 5 : 1)].text, {"struct", "class"}) && tokens[at + 1] == "{")
            defined.emplace(tokens[at].text);
    };
    for_each_name(tree, note);
    const std::string library =
        read_file(tree.ascend_c->copy() + "/installed/kernel_tiling/kernel_tiling.h").value_or("");
    const Tokens tokens(library);
    for (size_t at = 0; at < tokens.size(); ++at) note(tokens, at);
    std::string text;
    for (const auto& [name, members] : structs) {
        if (defined.insert(name).second) text += fmt::format("struct {} {{ {}}};\n", name, members);
    }
    return text;
}

// A struct for some keys goes before the kernel's default, and that before the host's.
std::string choice_of_struct(const SourceTree& tree, const std::string& of_host, bool knows_key) {
    std::string keyed, usual;
    for_each_name(tree, [&](const Tokens& tokens, size_t at) {
        if (!tokens[at].text.starts_with("REGISTER_TILING_") || tokens[at].in_directive ||
            !tokens.partner(at + 1))
            return;
        const std::vector<TokenRange> items = tokens.items(at + 1);
        if (tokens[at] == "REGISTER_TILING_DEFAULT" && usual.empty() && items.size() == 1)
            usual = macro("AicsimTiling", tokens.text_of(items[0]));
        if (tokens[at] != "REGISTER_TILING_FOR_TILINGKEY" || items.size() != 2 || !knows_key) return;
        std::string condition(tokens.text_of(items[0]));
        std::erase_if(condition, [](char c) { return c == '"' || c == '\n' || c == '\\'; });
        keyed +=
            fmt::format("#if {}\n{}#endif\n", condition, macro("AicsimTiling", tokens.text_of(items[1])));
    });
    return keyed + usual + (of_host.empty() ? "" : macro("AicsimTiling", of_host));
}

std::string instance_of(const WrittenHead& head, uint64_t key) {
    if (head.template_parameters.empty()) return {};
    const Tokens& tokens = *head.tokens;
    Words arguments;
    for (const TokenRange parameter : head.template_parameters) {
        size_t end = parameter.begin;
        while (end < parameter.end && tokens[end] != "=") ++end;
        const std::string_view type = tokens.text_of({parameter.begin, end - 1});
        const std::string place = fmt::format("({}ULL, {})", key, arguments.size());
        arguments.push_back(is_one_of(type, {"typename", "class"}) ? "AICSIM_KEY_TYPE" + place
                            : type == "auto"
                                ? "AICSIM_KEY_VALUE" + place
                                : fmt::format("static_cast<{}>(AICSIM_KEY_VALUE{})", type, place));
    }
    return fmt::format("\nauto* const aicsim_entry = &{}<{}>;\n", tokens[head.name].text,
                       fmt::join(arguments, ", "));
}

}  // namespace

bool uses_generated_code(const SourceTree& tree) {
    bool needs = false;
    for_each_name(tree, [&](const Tokens& tokens, size_t at) {
        needs |= tokens[at].text.starts_with("GET_TILING_DATA") ||
                 is_one_of(tokens[at].text, {"TILING_KEY_IS", "ASCENDC_TPL_ARGS_DECL"});
    });
    return needs;
}

Words entry_parameters(const SourceTree& tree) {
    const WrittenHead head = head_of_entry(tree);
    Words names;
    if (head.tokens == nullptr) return names;
    for (const TokenRange parameter : head.tokens->items(head.name + 1))
        names.emplace_back((*head.tokens)[parameter.end - 1].text);
    return names;
}

std::vector<uint64_t> written_keys(const SourceTree& tree) {
    std::map<std::string_view, uint64_t> constants;
    std::vector<std::string_view> operands;
    for_each_name(tree, [&](const Tokens& tokens, size_t at) {
        const auto number = key_from(tokens[at + (tokens[at - 1] == "define" ? 1 : 2)].text);
        if (number && (tokens[at - 1] == "define" || tokens[at + 1] == "="))
            constants.emplace(tokens[at].text, *number);
        if (tokens[at] == "TILING_KEY_IS" && tokens[at + 3] == ")") operands.push_back(tokens[at + 2].text);
    });
    std::vector<uint64_t> keys;
    for (const std::string_view operand : operands) {
        const auto key = constants.contains(operand) ? constants[operand] : key_from(operand);
        if (key && std::ranges::count(keys, *key) == 0) keys.push_back(*key);
    }
    return keys;
}

OperatorBuild generate_build(const SourceTree& tree, const HostAnswer& host, const TiledCall& call,
                             std::optional<uint64_t> key) {
    return {
        fmt::format(
            "#undef TILING_KEY_VAR\n#define TILING_KEY_VAR {}UL\n#include <aicsim/ascend_c/operator.hpp>\n",
            key.value_or(0)) +
            type_macros(tree, call.tensors) + tiling_structs(tree, host.structs) +
            choice_of_struct(tree, call.tiling_struct, true),
        tree.mentions("ASCENDC_TPL_ARGS_DECL") ? instance_of(head_of_entry(tree), key.value_or(UINT64_MAX))
                                               : ""};
}

OperatorBuild generate_build_for_tests(const SourceTree& tree, const HostAnswer& host) {
    const TiledCall call = host.calls.empty() ? TiledCall() : host.calls.front();
    return {.beginning = "#include <tikicpulib.h>\n#include <aicsim/ascend_c/operator.hpp>\n" +
                         type_macros(tree, call.tensors) + tiling_structs(tree, host.structs) +
                         choice_of_struct(tree, call.tiling_struct, false),
            .is_for_tests = true};
}

}  // namespace aicsim::sim
