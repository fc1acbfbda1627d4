#include "sim/compile/header_search.hpp"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <set>

#include "sim/compile/files.hpp"
#include "sim/compile/repository.hpp"
#include "sim/text/tokens.hpp"

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

constexpr size_t kLargestBuildFile = 1 << 20;

// CMake, shell and Python write a path differently, but as the same words in a row.
Words words_of_build_files(const fs::path& root, const fs::path& folder) {
    Words words;
    for (const fs::path& path : build_files_in(root, folder)) {
        append(words, split(read_file(path, kLargestBuildFile).value_or(""), "/\"'(){}, \t\r\n"));
        words.emplace_back();
    }
    return words;
}

// They must give the whole way down to the folder. One name alone, such as `include`, says nothing.
bool is_mentioned(const fs::path& folder, const Words& words, const fs::path& written_in) {
    const auto fork = std::mismatch(folder.begin(), folder.end(), written_in.begin(), written_in.end()).first;
    const Words way(fork, folder.end());
    return way.size() > 1 && !std::ranges::search(words, way).empty();
}

void prefer(Paths& folders, const std::function<bool(const fs::path&)>& is_likely) {
    if (std::ranges::any_of(folders, is_likely)) std::erase_if(folders, std::not_fn(is_likely));
}

// Links may lead to one folder by several names.
void drop_aliases(Paths& folders) {
    std::error_code ignored;
    std::set<fs::path> seen;
    std::erase_if(
        folders, [&](const fs::path& folder) { return !seen.insert(fs::canonical(folder, ignored)).second; });
}

// A header of the same name beside another kernel is as likely to be that kernel's, so nearness is no
// evidence.
void narrow(Paths& folders, const fs::path& kernel, const fs::path& root) {
    prefer(folders, [&](const fs::path& folder) { return lies_under(folder, kernel.parent_path()); });
    for (fs::path above = kernel; above != root && folders.size() > 1;) {
        above = above.parent_path();
        const Words words = words_of_build_files(root, above);
        prefer(folders, [&](const fs::path& folder) { return is_mentioned(folder, words, above); });
        prefer(folders, [&](const fs::path& folder) {
            return folder == above || folder == above / "include" || folder == above / "inc";
        });
        prefer(folders, [&](const fs::path& folder) { return lies_under(folder, above / "common"); });
    }
}

// The compiler finds these itself.
bool is_system_header(const fs::path& name) {
    return !name.has_extension() || is_regular_file("/usr/include" / name) ||
           is_one_of(name.begin()->native(), {"sys", "bits", "stddef.h", "stdarg.h", "stdbool.h", "float.h"});
}

}  // namespace

Words folders_for_header(const CompileRequest& request, const std::string& name) {
    if (name.starts_with("pto/") || is_system_header(name)) return {};
    const fs::path kernel = fs::absolute(request.file).lexically_normal();
    const fs::path root = repository_of(kernel);
    Paths folders = folders_holding(root, name);
    const fs::path other_target = isa::name(isa::next_arch(request.arch));
    prefer(folders, [&](const fs::path& folder) {
        const fs::path inside = folder.lexically_relative(root);
        return std::count(inside.begin(), inside.end(), other_target) == 0;
    });
    narrow(folders, kernel, root);
    drop_aliases(folders);

    Words spelled;
    for (const fs::path& folder : folders)
        spelled.push_back(request.file.starts_with('/') ? folder
                                                        : folder.lexically_relative(fs::current_path()));
    return spelled;
}

std::optional<std::string> header_of_other_operator(const CompileRequest& request, const std::string& name) {
    const fs::path written = name.substr(std::min(name.find_first_not_of("./"), name.size()));
    if (!name.starts_with("../") || !written.has_parent_path()) return std::nullopt;
    const fs::path other = *written.begin();
    for (const fs::path& place : {other / "op_kernel" / written.lexically_relative(other), written,
                                  "op_kernel" / written.lexically_relative(other)}) {
        if (const Words folders = folders_for_header(request, place); folders.size() == 1)
            return folders.front() / place;
    }
    return std::nullopt;
}

}  // namespace aicsim::sim
