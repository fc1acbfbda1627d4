#include "sim/operators/operator_files.hpp"

#include <algorithm>

#include "sim/compile/files.hpp"
#include "sim/compile/repository.hpp"
#include "sim/text/tokens.hpp"

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;

Words sources_for_a2a3(const fs::path& folder) {
    Words sources = files_under(folder);
    std::erase_if(sources, [&](const std::string& path) {
        const std::string inside = fs::path(path).lexically_relative(folder);
        return !(path.ends_with(".cpp") || path.ends_with(".cc")) ||
               std::ranges::any_of(std::array{"arch35", "arch38", "op_api", "aclnn", "tests/", "framework/",
                                              "fallback", "op_kernel"},
                                   [&](const char* word) { return inside.find(word) != std::string::npos; });
    });
    return sources;
}

bool holds(const std::string& path, std::initializer_list<const char*> words) {
    const std::string text = read_file(path).value_or("");
    return std::ranges::any_of(words, [&](const char* word) { return text.find(word) != std::string::npos; });
}

// The op_host folders from which these take headers by relative paths, as operators of one family do.
std::vector<fs::path> folders_of_relatives(const Words& sources) {
    std::vector<fs::path> folders;
    for (const std::string& source : sources) {
        const std::string text = read_file(source).value_or("");
        const Tokens tokens(text);
        for (size_t at = 1; at < tokens.size(); ++at) {
            if (tokens[at - 1] != "include" || !tokens[at].text.starts_with("\"../")) continue;
            const fs::path folder =
                (fs::path(source).parent_path() / tokens[at].text.substr(1)).lexically_normal().parent_path();
            if (std::ranges::count(folders, folder) == 0 && folder.native().find("host") != std::string::npos)
                folders.push_back(folder);
        }
    }
    return folders;
}

}  // namespace

fs::path operator_folder(const std::string& kernel) {
    for (fs::path folder = fs::path(kernel).lexically_normal().parent_path(); folder.has_filename();
         folder = folder.parent_path()) {
        if (folder.filename() == "op_kernel")
            return folder.parent_path().empty() ? "." : folder.parent_path();
    }
    return fs::path(kernel).is_relative() ? operator_folder(fs::absolute(kernel)) : fs::path();
}

Words tiling_headers_of(const std::string& kernel) {
    Words headers = files_under(operator_folder(kernel) / "op_host");
    std::erase_if(headers, [](const std::string& path) {
        return !path.ends_with(".h") || path.find("arch35") != std::string::npos ||
               !holds(path, {"BEGIN_TILING_DATA_DEF"});
    });
    return headers;
}

Words host_sources_of(const std::string& kernel, const Words& its_headers) {
    const fs::path folder = operator_folder(kernel);
    Words sources = folder.empty() ? Words{} : sources_for_a2a3((folder / "op_host").lexically_normal());
    if (std::ranges::none_of(sources, [](const std::string& path) { return holds(path, {"OP_ADD"}); }))
        return {};
    const auto tiles = [](const std::string& path) {
        return holds(path, {"IMPL_OP_OPTILING", ".Tiling(", "SetTiling("});
    };
    if (std::ranges::none_of(sources, tiles)) {
        for (const fs::path& relative : folders_of_relatives(sources))
            std::ranges::copy_if(sources_for_a2a3(relative), std::back_inserter(sources), tiles);
    }
    // An operator that is built from another's kernel headers has its tiling function there too.
    for (const std::string& header : its_headers) {
        if (!operator_folder(header).empty() && std::ranges::none_of(sources, tiles))
            std::ranges::copy_if(sources_for_a2a3(operator_folder(header) / "op_host"),
                                 std::back_inserter(sources), tiles);
    }
    std::erase_if(sources, [](const std::string& path) {
        return !holds(path, {"OP_ADD", "IMPL_OP", "REGISTER_", "_REGISTER"});
    });
    return sources;
}

Words shared_host_sources(const std::string& kernel, const Words& own) {
    Words sources = sources_for_a2a3((operator_folder(kernel) / "op_host").lexically_normal());
    for (const fs::path& relative : folders_of_relatives(own)) append(sources, sources_for_a2a3(relative));
    const fs::path root = repository_of(fs::absolute(kernel).lexically_normal());
    for (fs::path folder = fs::absolute(operator_folder(kernel)).lexically_normal();
         lies_under(folder, root) && folder.has_relative_path(); folder = folder.parent_path())
        append(sources, sources_for_a2a3(folder / "common"));
    std::erase_if(sources, [&](const std::string& path) { return std::ranges::count(own, path) > 0; });
    return sources;
}

}  // namespace aicsim::sim
