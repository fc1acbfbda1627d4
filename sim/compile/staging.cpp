#include "sim/compile/staging.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "sim/compile/ascend_c_edits.hpp"
#include "sim/compile/cache_folder.hpp"
#include "sim/compile/files.hpp"
#include "sim/compile/launch_syntax.hpp"

namespace aicsim::sim {
namespace {

// Describes the graph of includes from one file, numbering files as they are met. It may have cycles.
std::string describe_includes(const SourceTree& tree, size_t root, const Words& contents) {
    std::string description;
    std::vector<size_t> met{root};
    std::map<size_t, size_t> numbers{{root, 0}};
    for (size_t next = 0; next < met.size(); ++next) {
        description += contents[met[next]];
        for (const SourceFile::Include& include : tree.files[met[next]].includes) {
            if (include.is_replaced) description += fmt::format(" {}=", include.operand.begin);
            if (!include.file) continue;
            const auto [number, is_new] = numbers.try_emplace(*include.file, met.size());
            if (is_new) met.push_back(*include.file);
            description += fmt::format(" {}>{}", include.operand.begin, number->second);
        }
        description += '\n';
    }
    return description;
}

std::string line_directive(const std::string& name) {
    std::string literal;
    // Newer compilers take no numeric escape here.
    for (const char c : name) {
        if (c == '\\' || c == '"' || c == '?' || c == '\n' || c == '\r') literal += '\\';
        literal += c == '\n' ? 'n' : c == '\r' ? 'r' : c;
    }
    return "#line 1 \"" + literal + "\"\n";
}

std::string path_of(const SourceFile& file) {
    return std::filesystem::absolute(file.path).lexically_normal();
}

void add(std::vector<Edit>& edits, std::vector<Edit> more) {
    std::ranges::move(more, std::back_inserter(edits));
}

}  // namespace

std::string Staging::rewritten(const SourceFile& file, std::vector<Edit> edits) const {
    const bool for_host = pass_ == Pass::Host;
    add(edits, for_host ? launch_edits_for_host(file.tokens) : launch_edits_for_device(file.tokens));
    if (options_.drops_device_functions) add(edits, edits_without_device_functions(file.tokens));
    add(edits, edits_for_any_code(file.tokens));
    if (!for_host) {
        add(edits, edits_for_device_code(file.tokens));
        add(edits, edits_for_declared_cores(file.tokens, [&](size_t at) { return file.is_live(at); }));
    }
    if (tree_.operator_build) add(edits, edits_for_operators(file.tokens));
    if (tree_.ascend_c != nullptr) add(edits, edits_for_untyped_pointers(file.tokens));
    if (!for_host && tree_.ascend_c != nullptr) {
        const bool is_for_tests =
            tree_.operator_build ? tree_.operator_build->is_for_tests : tree_.includes("tikicpulib.h");
        add(edits, edits_for_ascend_c_entries(file.tokens, tree_.operator_build && !is_for_tests));
        if (is_for_tests) add(edits, edits_without_test_registration(file.tokens));
    }
    if (tree_.launches_plain_functions && &file == &tree_.files.front()) {
        for (const size_t at : plain_functions(file.tokens)) edits.push_back({{at, at + 1}, "__global__"});
    }
    const bool is_first = &file == &tree_.files.front();
    const OperatorBuild generated =
        is_first ? tree_.operator_build.value_or(OperatorBuild()) : OperatorBuild();
    return generated.beginning +
           (options_.keeps_paths          ? line_directive(path_of(file))
            : options_.keeps_names        ? line_directive(file.name)
            : generated.beginning.empty() ? ""
                                          : "#line 1\n") +
           apply_edits(file.tokens, std::move(edits)) + generated.ending + (is_first ? options_.ending : "");
}

Staging::Staging(const SourceTree& tree, Pass pass, StagingOptions options)
    : tree_(tree), pass_(pass), options_(std::move(options)) {
    Words contents;
    std::map<std::string, int> twins;
    for (const SourceFile& file : tree.files) {
        const std::string hash = content_hash(rewritten(file, {}));
        contents.push_back(fmt::format("{} {}", hash, twins[hash]++));
    }
    for (size_t file = 0; file < tree.files.size(); ++file) {
        names_.push_back(content_hash(describe_includes(tree, file, contents)) + ".src");
    }
}

std::vector<UserFile> Staging::user_files() const {
    std::vector<UserFile> files;
    files.reserve(names_.size());
    for (size_t i = 0; i < names_.size(); ++i)
        files.push_back({options_.keeps_paths ? path_of(tree_.files[i]) : names_[i], tree_.files[i].name,
                         tree_.files[i].text, tree_.files[i].origin == Origin::PtoIsa});
    if (tree_.ascend_c != nullptr) files.push_back(tree_.ascend_c->as_folder());
    return files;
}

std::string Staging::write() const {
    std::string folder = cache_shelf("sources");
    for (size_t i = 0; i < names_.size(); ++i) {
        const SourceFile& file = tree_.files[i];
        std::vector<Edit> edits;
        for (const SourceFile::Include& include : file.includes) {
            if (include.file) edits.push_back({include.operand, '"' + names_[*include.file] + '"'});
            if (include.is_replaced) edits.push_back({include.operand, '<' + include.name + '>'});
        }
        write_file(folder + names_[i], rewritten(file, std::move(edits)));
        mark_used(folder + names_[i]);
    }
    return folder;
}

}  // namespace aicsim::sim
