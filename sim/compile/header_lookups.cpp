#include "sim/compile/header_lookups.hpp"

#include <filesystem>
#include <set>

#include "sim/compile/files.hpp"
#include "sim/compile/object_cache.hpp"
#include "sim/compile/repository.hpp"

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;
using HeaderNames = std::set<std::string>;

std::optional<std::string> header_name(std::string_view text) {
    const bool is_name = text.size() > 2 && ((text.starts_with('"') && text.ends_with('"')) ||
                                             (text.starts_with('<') && text.ends_with('>')));
    return is_name ? std::optional(std::string(text.substr(1, text.size() - 2))) : std::nullopt;
}

// False if a name is computed. A macro that is one name may be the operand of an include.
bool add_names_asked_for(const Tokens& tokens, HeaderNames& names) {
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].starts_directive && tokens[i + 1] == "define" && i + 3 < tokens.end_of_directive(i)) {
            if (auto name = header_name(tokens.text_of({i + 3, tokens.end_of_directive(i)})))
                names.insert(*name);
        }
        if (!tokens[i].text.starts_with("__has_include") || tokens[i + 1] != "(" || tokens[i - 1] == "define")
            continue;
        size_t close = i + 2;
        while (close < tokens.size() && tokens[close] != ")") ++close;
        const std::optional<std::string> name = header_name(tokens.text_of({i + 2, close}));
        if (!name) return false;
        names.insert(*name);
    }
    return true;
}

}  // namespace

std::optional<Words> places_looked_at(const CompileRequest& request, const SourceTree& tree,
                                      const Words& dependencies) {
    if (tree.search_folders.empty()) return Words{};
    HeaderNames names(request.forced_headers.begin(), request.forced_headers.end());
    std::set<std::string> folders(tree.search_folders.begin(), tree.search_folders.end());
    for (const std::string& define : request.defines) {
        if (auto name = header_name(std::string_view(define).substr(define.find('=') + 1)))
            names.insert(*name);
    }
    for (const SourceFile& file : tree.files) {
        if (!add_names_asked_for(file.tokens, names)) return std::nullopt;
    }
    for (const std::string& path : dependencies) {
        if (is_system_file(path)) continue;
        const std::string text = read_file(path).value_or("");
        if (!add_names_asked_for(Tokens(text), names)) return std::nullopt;
        // An earlier folder may come to hold a file of the same name.
        const fs::path file = fs::path(path).lexically_normal();
        for (const std::string& folder : tree.search_folders) {
            const fs::path normal = (fs::path(folder) / "").lexically_normal().parent_path();
            if (lies_under(file, normal)) names.insert(file.lexically_relative(normal));
        }
        folders.insert(file.parent_path());
    }
    std::set<std::string> places;
    for (const std::string& folder : folders) {
        for (const std::string& name : names) places.insert(fs::path(folder) / name);
    }
    return Words(places.begin(), places.end());
}

}  // namespace aicsim::sim
