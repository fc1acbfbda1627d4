#include "sim/compile/ascend_c_library.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "sim/compile/ascend_c_edits.hpp"
#include "sim/compile/ascend_c_layout.hpp"
#include "sim/compile/cache_folder.hpp"
#include "sim/compile/file_log.hpp"
#include "sim/compile/files.hpp"
#include "sim/compile/process.hpp"
#include "sim/compile/source_tree.hpp"

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;

// A toolkit keeps the same tree as a checkout, in a folder of its own.
std::optional<std::string> library_under(const fs::path& folder) {
    for (const char* inside : {"", "asc", "x86_64-linux/asc", "aarch64-linux/asc", "latest/asc"}) {
        fs::path root = (folder / inside / "").lexically_normal().parent_path();
        if (root.empty()) root = ".";
        if (is_regular_file(root / "include/basic_api/kernel_tpipe.h") &&
            is_regular_file(root / "include/kernel_operator.h"))
            return root;
    }
    return std::nullopt;
}

std::optional<std::string> locate(const std::string& given) {
    if (const std::string named = given.empty() ? environment(kAscendCVariable) : given; !named.empty()) {
        if (auto root = library_under(named)) return root;
        throw CompileError({fmt::format(
            "{}: {} is neither a checkout of asc-devkit nor a toolkit that has its headers: it has no "
            "include/basic_api/kernel_tpipe.h, by itself or under asc",
            given.empty() ? kAscendCVariable : "--ascend-c", named)});
    }
    for (const char* name : kLibraryVariables) {
        if (auto root = environment(name).empty() ? std::nullopt : library_under(environment(name)))
            return root;
    }
    return std::nullopt;
}

// Relative to the folder. Links, with which a toolkit gives files further names, are left out.
std::set<std::string> sources_in(const std::string& folder) {
    std::set<std::string> names;
    std::error_code error, ignored;
    for (const char* part : {"/include", "/impl"}) {
        for (fs::recursive_directory_iterator at(folder + part, error), end; !error && at != end;
             at.increment(error)) {
            const std::string& path = at->path().native();
            if (is_for_another_target(at->path().filename().native())) at.disable_recursion_pending();
            if (!at->is_symlink(ignored) && at->is_regular_file(ignored) &&
                is_one_of(at->path().extension().native(), {".h", ".hpp", ".inc", ".cpp"}))
                names.insert(path.substr(folder.size() + 1));
        }
    }
    return names;
}

void put(const fs::path& path, const std::string& text) {
    fs::create_directories(path.parent_path());
    if (!(std::ofstream(path, std::ios::binary) << text << std::flush))
        throw host_trouble("cannot write " + path.string() + " in the cache");
}

void write_copy(const std::string& folder, const fs::path& copy) {
    LibraryEditor editor;
    std::string tiling_structs;
    for (const std::string& name : sources_in(folder)) {
        const std::string text = read_source(fs::path(folder) / name);
        put(copy / name, editor.rewritten(text));
        if (name.starts_with("include/")) tiling_structs += plain_tiling_structs(text);
    }
    if (const Words missing = editor.missing_hooks(); !missing.empty()) {
        throw CompileError(
            {.reason = fmt::format("unsupported: the Ascend C headers in {} are of a release that aicsim "
                                   "does not know: it cannot find `{}` in them",
                                   folder, missing.front()),
             .cause = StopCause::Unsupported});
    }
    for (const auto& [name, text] : added_headers(tiling_structs)) put(copy / name, text);
    for (const auto& [name, target] : installed_names()) {
        fs::create_directories((copy / name).parent_path());
        fs::create_directory_symlink((copy / target).lexically_relative((copy / name).parent_path()),
                                     copy / name);
    }
}

}  // namespace

const AscendCLibrary* AscendCLibrary::find(const std::string& given) {
    static std::map<std::string, AscendCLibrary> libraries;
    const std::optional<std::string> folder = locate(given);
    return folder ? &libraries.try_emplace(*folder, AscendCLibrary(*folder)).first->second : nullptr;
}

const std::string& AscendCLibrary::fingerprint() const {
    FileLog::note(FileLog::Question::Library, folder_);
    if (fingerprint_.empty()) fingerprint_ = fingerprint_of_library(folder_);
    return fingerprint_;
}

const std::string& AscendCLibrary::copy() const {
    if (!copy_.empty()) return copy_;
    const std::string path = cache_shelf("ascend-c") + content_hash(fingerprint() + kEditsVersion);
    if (mark_used(path)) return copy_ = path;
    const fs::path scratch = ScratchFile(path).path();
    std::error_code another_was_first;
    try {
        write_copy(folder_, scratch);
    } catch (const fs::filesystem_error& error) {
        throw host_trouble(
            fmt::format("cannot copy the Ascend C headers into the cache: {}", error.code().message()));
    }
    fs::rename(scratch, path, another_was_first);
    fs::remove_all(scratch, another_was_first);
    return copy_ = path;
}

bool AscendCLibrary::supplies(const std::string& header) const {
    std::error_code ignored;
    return std::ranges::any_of(kLibraryFolders, [&](const char* folder) {
        return fs::is_regular_file(fs::path(copy()) / folder / header, ignored);
    });
}

Words AscendCLibrary::include_flags() const {
    Words flags{fmt::format("-ffile-prefix-map={}/={}", copy(), kCompiledAs)};
    for (const char* folder : kLibraryFolders) append(flags, {"-I", fs::path(copy()) / folder});
    return flags;
}

// Thousands of files are too many to read for each kernel.
std::string fingerprint_of_library(const std::string& folder) {
    static std::map<std::string, std::string> known;
    if (const auto found = known.find(folder); found != known.end()) return found->second;
    std::string all = fs::absolute(folder);
    for (const std::string& name : sources_in(folder)) {
        struct stat status {};
        stat((fs::path(folder) / name).c_str(), &status);
        all +=
            fmt::format("{} {} {}.{}\n", name, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    }
    return known[folder] = content_hash(all);
}

bool is_ascend_c(const CompiledKernel& compiled) {
    return std::ranges::count(compiled.files, AscendCLibrary::kCompiledAs, &UserFile::compiled_as) > 0;
}

}  // namespace aicsim::sim
