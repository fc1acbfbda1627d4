#include "sim/compile/repository.hpp"

#include <algorithm>
#include <map>

#include "sim/compile/cache_folder.hpp"
#include "sim/compile/file_log.hpp"
#include "sim/compile/files.hpp"
#include "sim/text/tokens.hpp"

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

// A folder with more is no project, and a part of it would give answers that depend on the order of reading.
constexpr size_t kMostEntries = 200'000;
// A question is the root, this, and then a header's name or a folder's absolute path.
constexpr char kAfterRoot = '\n';

struct Listing {
    std::multimap<std::string, fs::path> files;  // by name
    std::map<fs::path, Paths> build_files;       // by folder
    Paths links_to_folders;
};

bool is_build_file(const fs::path& path) {
    return is_one_of(path.filename().native(), {"CMakeLists.txt", "Makefile", "compile_commands.json"}) ||
           is_one_of(path.extension().native(), {".cmake", ".sh", ".py"});
}

Listing walk_repository(const fs::path& root) {
    Listing listing;
    std::error_code error, ignored;
    size_t entries = 0;
    for (fs::recursive_directory_iterator at(root, fs::directory_options::skip_permission_denied, error), end;
         !error && at != end; at.increment(error)) {
        if (++entries > kMostEntries) return {};
        const std::string name = at->path().filename();
        if (name.starts_with('.') || is_pto_isa_include_folder(at->path())) {
            at.disable_recursion_pending();
        } else if (at->is_symlink(ignored) && at->is_directory(ignored)) {
            listing.links_to_folders.push_back(at->path());
        } else if (at->is_regular_file(ignored)) {
            listing.files.emplace(name, at->path());
            if (is_build_file(at->path()))
                listing.build_files[at->path().parent_path()].push_back(at->path());
        }
    }
    return listing;
}

const Listing& listing_of(const fs::path& root) {
    static std::map<fs::path, Listing> listings;
    if (!listings.contains(root)) listings[root] = walk_repository(root);
    return listings[root];
}

Paths find_folders(const Listing& listing, const fs::path& name) {
    Paths folders = listing.links_to_folders;
    std::error_code ignored;
    std::erase_if(folders,
                  [&](const fs::path& folder) { return !fs::is_regular_file(folder / name, ignored); });
    for (auto [at, end] = listing.files.equal_range(name.filename()); at != end; ++at) {
        fs::path folder = at->second;
        for (auto parts = std::distance(name.begin(), name.end()); parts > 0; --parts)
            folder = folder.parent_path();
        if (folder / name == at->second) folders.push_back(folder);
    }
    return folders;
}

Paths look_up(const fs::path& root, const fs::path& wanted) {
    const Listing& listing = listing_of(root);
    const auto in_folder = listing.build_files.find(wanted);
    Paths found = wanted.is_relative()                     ? find_folders(listing, wanted)
                  : in_folder != listing.build_files.end() ? in_folder->second
                                                           : Paths{};
    std::ranges::sort(found);
    return found;
}

Paths ask(const fs::path& root, const fs::path& wanted) {
    FileLog::note(FileLog::Question::Repository, root.native() + kAfterRoot + wanted.native());
    return look_up(root, wanted);
}

}  // namespace

bool is_pto_isa_include_folder(const fs::path& folder) {
    std::error_code ignored;
    return folder.filename() == "pto" && fs::is_regular_file(folder / "pto-inst.hpp", ignored);
}

bool lies_under(const fs::path& path, const fs::path& folder) {
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

fs::path repository_of(const fs::path& kernel) {
    std::error_code ignored;
    fs::path project = kernel.parent_path();
    for (fs::path folder = project; folder.has_relative_path(); folder = folder.parent_path()) {
        FileLog::note(FileLog::Question::Kind, folder / ".git");
        if (fs::exists(folder / ".git", ignored)) return folder;
        for (const char* sign : {"aicsim.json", "CMakeLists.txt", "pyproject.toml", "README.md"}) {
            if (is_regular_file(folder / sign)) project = folder;
        }
    }
    const fs::path working = fs::current_path(ignored);
    return working.has_relative_path() && lies_under(project, working) ? working : project;
}

void list_repository_of(const std::string& kernel) {
    listing_of(repository_of(fs::absolute(kernel).lexically_normal()));
}

Paths folders_holding(const fs::path& root, const fs::path& name) {
    return name.is_relative() ? ask(root, name) : Paths{};
}

Paths build_files_in(const fs::path& root, const fs::path& folder) {
    return ask(root, folder);
}

std::string answer_from_repository(const std::string& question) {
    const size_t end = question.rfind(kAfterRoot);
    std::string all;
    for (const fs::path& path : look_up(question.substr(0, end), question.substr(end + 1)))
        all += path.native() + '\0';
    return content_hash(all);
}

}  // namespace aicsim::sim
