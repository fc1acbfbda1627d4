#include "sim/compile/source_facts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "isa/registry.hpp"
#include "sim/compile/files.hpp"
#include "sim/compile/rewriter.hpp"
#include "sim/compile/source_tree.hpp"
#include "sim/text/source_text.hpp"

namespace aicsim::sim {
namespace {

using isa::LaunchKind;

struct Signs {
    bool vector = false, cube = false;

    [[nodiscard]] bool any() const { return vector || cube; }
    [[nodiscard]] bool both() const { return vector && cube; }
    Signs operator|(Signs other) const { return {vector || other.vector, cube || other.cube}; }
};

struct Evidence {
    Signs macros, tiles, attributes, task_types;
    bool meets_other_kind = false;

    void add(const SourceFile& file) {
        for (size_t i = 0; i < file.tokens.size(); ++i) {
            if (file.tokens[i].is_identifier() && file.is_live(i)) add(file.tokens, i);
        }
    }

    void add(const Tokens& tokens, size_t at) {
        const std::string_view word = tokens[at].text;
        if (word.starts_with("__DAV_")) {
            macros = macros | Signs{word.ends_with("_VEC__"), word.ends_with("_CUBE__")};
        } else if (word.starts_with("ASCEND_IS_AI")) {
            macros = macros | Signs{word.ends_with('V'), word.ends_with('C')};
        } else if (tokens[at - 2] == "KERNEL_TASK_TYPE_DEFAULT") {
            const bool vector = word.find("_AIV_") != std::string_view::npos;
            task_types = task_types | Signs{vector || word.ends_with("_1_2"), !vector};
        } else if (tokens[at - 1] != "define" && (word == "__vector__" || word == "__cube__")) {
            task_types = task_types | Signs{word == "__vector__", word == "__cube__"};
        } else if (tokens[at - 1] != "define" && word == "__mix__" && tokens[at + 1] == "(") {
            task_types = task_types | Signs{tokens[at + 4] != "0", tokens[at + 2] != "0"};
        } else if (tokens[at - 1] == "::" && tokens[at - 2] == "TileType") {
            tiles = tiles | Signs{word == "Vec", is_one_of(word, {"Mat", "Left", "Right", "Acc", "Bias"})};
        } else if (word == "Mix" && tokens[at - 2] == "SyncCoreType") {
            meets_other_kind = true;
        } else if (tokens[at - 3] == "__attribute__") {
            attributes = attributes | Signs{word == "aiv", word == "aic"};
        } else if (word.starts_with("TMATMUL") || is_one_of(word, {"TileLeft", "TileRight", "TileAcc"})) {
            tiles.cube = true;
        }
    }
};

bool infer_from_path(const std::filesystem::path& path, SourceFacts& facts) {
    const std::string folder = std::filesystem::absolute(path).lexically_normal().parent_path().filename();
    for (const auto& [word, kind] : {std::pair{"aiv", LaunchKind::Vector}, {"aic", LaunchKind::Cube}}) {
        const bool by_name = path.stem().string().ends_with(std::string("_") + word);
        if (folder != word && !by_name) continue;
        facts.core = kind;
        facts.core_reason =
            fmt::format(fmt::runtime(by_name ? "its name ends in _{}" : "its folder is named {}"), word);
        return true;
    }
    return false;
}

// Shared headers name tiles of every kind, so they count only where the kernel's own sources say nothing.
// Returns whether the kernel guards its own code for one kind of core, and a header has some for the other.
bool infer_from_text(const SourceTree& tree, SourceFacts& facts) {
    Evidence own, all;
    for (const SourceFile& file : tree.files) {
        if (file.origin != Origin::Author) continue;
        all.add(file);
        if (&file == &tree.files.front() || file.name.ends_with(".cpp")) own.add(file);
    }
    Signs signs = own.task_types;
    if (!signs.any() && own.meets_other_kind) signs = all.macros | all.tiles;
    for (const Signs fallback : {own.macros | own.tiles, all.macros | all.tiles, all.attributes})
        signs = signs.any() ? signs : fallback;

    if (!signs.both()) {
        facts.core = signs.cube ? LaunchKind::Cube : LaunchKind::Vector;
        facts.core_reason = signs.any() ? fmt::format("it has only {} code", isa::name(*facts.core))
                                        : "it names no tile and no kind of core";
    } else if (all.macros.any() || own.task_types.any()) {
        facts.core = LaunchKind::Mixed;
        facts.core_reason = "it has code for both kinds of core";
    } else {
        facts.core_reason =
            "it names both vector and cube tiles, and tests neither __DAV_VEC__ nor __DAV_CUBE__";
    }
    return !signs.both() && !own.task_types.any() && own.macros.any() && all.macros.both();
}

std::set<SourceLine> instruction_lines(const SourceTree& tree) {
    std::set<SourceLine> lines;
    for (const SourceFile& file : tree.files) {
        for (size_t i = 0; i < file.tokens.size() && file.origin == Origin::Author; ++i) {
            const Token& token = file.tokens[i];
            const bool is_call =
                token.is_identifier() && file.is_live(i) && is_one_of(file.tokens[i + 1].text, {"(", "<"});
            const isa::Lowering* lowering = is_call ? isa::find_lowering(token.text) : nullptr;
            if (lowering != nullptr && lowering->kind == isa::Lowering::Kind::Instruction)
                lines.insert({file.name, token.line});
        }
    }
    return lines;
}

std::set<SourceLine> lines_of_other_half(const CompileRequest& request, LaunchKind kind) {
    const bool is_cube = kind == LaunchKind::Cube;
    std::set<SourceLine> other =
        instruction_lines(read_source_tree(request, is_cube ? Pass::Vector : Pass::Cube));
    for (const SourceLine& line :
         instruction_lines(read_source_tree(request, is_cube ? Pass::Cube : Pass::Vector)))
        other.erase(line);
    return other;
}

// The branch for one kind of core may hold no entry at all.
void narrow_to_entries(const CompileRequest& request, SourceFacts& facts) {
    const bool for_vector = read_source_tree(request, Pass::Vector).mentions("__global__");
    if (for_vector == read_source_tree(request, Pass::Cube).mentions("__global__")) return;
    facts.core = for_vector ? LaunchKind::Vector : LaunchKind::Cube;
    facts.core_reason = fmt::format("it has an entry only for {} cores", isa::name(*facts.core));
}

// Code for the cube alone leaves no trace in the vector cores' build.
bool names_cube_cores(const SourceTree& tree) {
    return std::ranges::any_of(
        std::array{"ASCEND_IS_AIC", "ASCEND_IS_AIV", "ASCEND_IS_NOT_AIC", "ASCEND_IS_NOT_AIV", "g_coreType",
                   "__DAV_CUBE__", "__DAV_VEC__", "__DAV_C220_CUBE__", "__DAV_C220_VEC__", "SPLIT_CORE_CUBE",
                   "SPLIT_CORE_VEC", "ASCENDC_CUBE_ONLY", "MatmulImpl", "Mmad", "REGIST_MATMUL_OBJ",
                   "__cube__", "__mix__"},
        [&](const char* word) { return tree.mentions(word); });
}

constexpr std::string_view kAscendC = "Ascend C";

std::string_view unsupported_kind(std::string_view word) {
    if (is_one_of(word, {"LocalTensor", "TQue", "TQueBind", "TBuf"})) return kAscendC;
    if (word.starts_with("__simt_")) return "SIMT code";
    if (is_one_of(word, {"__VEC_SCOPE__", "__simd_vf__", "RegTensor"})) return "register-level vector code";
    return {};
}

std::optional<Obstacle> find_unsupported(const SourceFile& file, isa::Arch arch) {
    for (size_t i = 0; i < file.tokens.size(); ++i) {
        const Token& token = file.tokens[i];
        if (!token.is_identifier() || token.in_directive || !file.is_live(i)) continue;
        const std::string_view kind = unsupported_kind(token.text);
        if (kind.empty()) continue;
        const Location location{{file.name, token.line},
                                {},
                                line_of(file.text, token.line),
                                token.column,
                                static_cast<int>(token.text.size())};
        const bool needs_library =
            kind == kAscendC && isa::architecture_of(arch).vector_unit != isa::VectorUnit::Registers;
        return Obstacle{needs_library
                            ? fmt::format("unsupported: Ascend C (`{}`) needs the vendor's headers: give a "
                                          "checkout of asc-devkit, or a toolkit, with --ascend-c DIR",
                                          token.text)
                            : fmt::format("unsupported: {} (`{}`) is not modelled{}", kind, token.text,
                                          kind == kAscendC ? " on a5" : ""),
                        {},
                        location,
                        false,
                        StopCause::Unsupported};
    }
    return std::nullopt;
}

// A macro may hold the head of a definition. Host code only declares, calls, or defines the word away.
bool begins_definition(const Tokens& tokens, size_t at) {
    if (tokens[at].in_directive)
        return !is_one_of(tokens[at - 1].text, {"define", "undef", "ifdef", "ifndef", "defined", "("});
    while (at < tokens.size() && tokens[at] != "{" && tokens[at] != ";") ++at;
    return tokens[at] == "{";
}

bool defines_function(const SourceTree& tree, std::string_view word) {
    for (const SourceFile& file : tree.files) {
        if (file.text.find(word) == std::string::npos) continue;
        for (size_t i = 0; i < file.tokens.size(); ++i) {
            if (file.tokens[i] == word && file.is_live(i) && begins_definition(file.tokens, i)) return true;
        }
    }
    return false;
}

WrittenEntry written_entry(const SourceFile& file, size_t keyword) {
    const Tokens& tokens = file.tokens;
    size_t name = keyword;
    for (size_t at = keyword; !tokens[keyword].in_directive && at < tokens.size() && tokens[at] != "{";
         ++at) {
        if (tokens[at] != "(") continue;
        if (!is_one_of(tokens[at - 1].text, {"__attribute__", "__mix__", "__schedmode__"})) name = at - 1;
        at = tokens.partner(at).value_or(at);
    }
    WrittenEntry entry{.location = {{file.name, tokens[name].line},
                                    {},
                                    line_of(file.text, tokens[name].line),
                                    tokens[name].column,
                                    static_cast<int>(tokens[name].text.size())}};
    if (name != keyword && tokens[name].is_identifier()) entry.name = tokens[name].text;
    for (size_t at = keyword; at < tokens.size() && !is_one_of(tokens[at].text, {";", "{", "}"}); --at)
        entry.is_template |= tokens[at] == "template";
    return entry;
}

void find_entries(const SourceTree& tree, SourceFacts& facts) {
    for (const SourceFile& file : tree.files) {
        for (size_t i = 0; i < file.tokens.size(); ++i) {
            const Token& token = file.tokens[i];
            const bool is_entry = token == "__global__" || token == "kernel_entry";
            if (!file.is_live(i)) {
                facts.may_differ_by_target |= is_entry || (token == "include" && file.tokens[i + 1] != "<");
            } else if (is_entry && begins_definition(file.tokens, i)) {
                facts.entries.push_back(written_entry(file, i));
            }
        }
    }
}

bool looks_like_auto_mode(const SourceTree& tree) {
    for (const char* word : {"TASSIGN", "set_flag", "pipe_barrier", "Event", "TSYNC"}) {
        if (tree.mentions(word)) return false;
    }
    return tree.mentions("TLOAD");
}

}  // namespace

bool names_an_entry(std::string_view text) {
    if (text.find("__global__") == std::string_view::npos &&
        text.find("kernel_entry") == std::string_view::npos)
        return false;
    const Tokens tokens(text);
    for (size_t i = 0; i < tokens.size(); ++i) {
        if ((tokens[i] == "__global__" || tokens[i] == "kernel_entry") && begins_definition(tokens, i))
            return true;
    }
    return false;
}

SourceFacts inspect_source(const CompileRequest& request) {
    // A checkout of pto-isa mentions everything, and says nothing about the kernel.
    CompileRequest without_library = request;
    without_library.pto_isa.clear();
    const SourceTree tree = read_source_tree(without_library, Pass::Either);
    SourceFacts facts{.has_launches = tree.mentions("<<<")};
    if (defines_function(tree, "kernel_entry")) {
        facts.entry_kind = EntryKind::Simpler;
    } else if (defines_function(tree, "__global__") ||
               std::ranges::any_of(tree.undecided_headers, [](const std::string& path) {
                   return names_an_entry(read_file(path).value_or(""));
               })) {
        facts.entry_kind = EntryKind::Global;
    }
    facts.has_plain_functions =
        facts.entry_kind == EntryKind::None && !plain_functions(tree.files.front().tokens).empty();
    find_entries(tree, facts);
    facts.is_ascend_c = tree.ascend_c != nullptr || is_written_in_ascend_c(tree);
    facts.has_ascend_c_library = tree.ascend_c != nullptr;
    facts.names_cube_cores = facts.is_ascend_c && names_cube_cores(tree);
    if (!infer_from_path(request.file, facts) && infer_from_text(tree, facts))
        facts.other_half = lines_of_other_half(without_library, *facts.core);
    if (facts.core == LaunchKind::Mixed) narrow_to_entries(request, facts);
    for (const SourceFile& file : tree.files) {
        if (!facts.unsupported && !facts.has_ascend_c_library)
            facts.unsupported = find_unsupported(file, request.arch);
    }
    facts.may_be_auto_mode = looks_like_auto_mode(tree);
    return facts;
}

}  // namespace aicsim::sim
