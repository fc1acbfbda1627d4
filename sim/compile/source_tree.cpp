#include "sim/compile/source_tree.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "sim/compile/file_log.hpp"
#include "sim/compile/files.hpp"
#include "sim/compile/header_search.hpp"
#include "sim/compile/own_headers.hpp"
#include "sim/compile/pto_isa_checkout.hpp"
#include "sim/compile/simpler_checkout.hpp"

namespace aicsim::sim {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLargestSourceMib = 32;

std::string with_unix_line_ends(const std::string& text) {
    std::string plain;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '\r' || text[i + 1] != '\n') plain += text[i] == '\r' ? '\n' : text[i];
    }
    return plain;
}

// All that we have of pto-isa is in one header, so that stands in. What it lacks fails where it is used.
bool is_part_of_library_that_we_lack(const std::string& name) {
    return (name.starts_with("pto/npu/") || name.starts_with("pto/common/") ||
            name.starts_with("pto/comm/")) &&
           !is_regular_file(own_headers() + '/' + name);
}

class TreeReader {
public:
    TreeReader(const CompileRequest& request, Pass pass, const AscendCLibrary* library)
        : request_(request),
          library_(library),
          macros_(known_macros(request, pass)),
          // A first look is about the kernel, of which the runtime's many headers say nothing.
          simpler_(pass == Pass::Either ? Words{} : simpler_include_folders(request)),
          pto_isa_(pto_isa_include_folders(request, pass)) {}

    SourceTree read() {
        add(request_.file, Origin::Author);
        tree_.files[0].name = request_.file;
        tree_.launches_plain_functions = request_.launches_plain_functions;
        tree_.ascend_c = library_;
        tree_.operator_build = request_.operator_build;
        follow_new_files();
        // simpler's folders are known. Any other file may have its entry in a header that lies elsewhere.
        if (request_.searches_repository && simpler_include_folders(request_).empty()) {
            for (size_t next = 0; next < tree_.files.size();) search_repository(tree_.files[next++]);
        }
        if (computed_include_ || !request_.forced_headers.empty() || tree_.mentions("__has_include"))
            list_search_folders();
        if (!pto_isa_.empty()) refuse_asynchronous_copies(tree_);
        return std::move(tree_);
    }

private:
    size_t add(const std::string& path, Origin origin) {
        struct stat status {};
        stat(path.c_str(), &status);
        const auto [known, is_new] = index_.try_emplace({status.st_dev, status.st_ino}, tree_.files.size());
        if (is_new) tree_.files.emplace_back(path, read_source(path), macros_).origin = origin;
        return known->second;
    }

    // The list grows meanwhile.
    void follow_new_files() {
        while (followed_ < tree_.files.size()) follow_includes(tree_.files[followed_++]);
    }

    void search_repository(SourceFile& file) {
        for (SourceFile::Include& include : file.includes) {
            const auto is_ours = [&](const char* folder) {
                return is_regular_file(own_headers() + folder + include.name);
            };
            if (include.file || is_ours("/") || is_ours("/simpler/") || is_ours("/pto/") ||
                is_in_library(include.name))
                continue;
            if (const auto header = file.path.find("op_kernel") != std::string::npos
                                        ? header_of_other_operator(request_, include.name)
                                        : std::nullopt) {
                include.file = add(*header, Origin::Author);
                continue;
            }
            Words folders = folders_for_header(request_, include.name);
            // The build has the folders on its path that supplied other headers.
            const auto known = std::ranges::find_first_of(found_folders_, folders);
            if (known != found_folders_.end()) folders = {*known};
            if (folders.size() > 1) {
                for (const std::string& folder : folders)
                    tree_.undecided_headers.push_back(fs::path(folder) / include.name);
            }
            if (folders.size() != 1) continue;
            found_folders_.push_back(folders.front());
            include.file = add(fs::path(folders.front()) / include.name, Origin::Author);
        }
        follow_new_files();
    }

    void follow_includes(SourceFile& file) {
        const Tokens& tokens = file.tokens;
        for (size_t i = 0; i < tokens.size(); ++i) {
            if (!tokens[i].starts_directive || tokens[i + 1] != "include" || !file.is_live(i)) continue;
            const TokenRange operand{i + 2, tokens.end_of_directive(i)};
            const std::string_view text = tokens.text_of(operand);
            const bool quoted = text.size() > 2 && text.starts_with('"') && text.ends_with('"');
            if (!quoted && !(text.starts_with('<') && text.ends_with('>'))) {
                computed_include_ = true;
                continue;
            }
            const std::string name(text.substr(1, text.size() - 2));
            const std::optional<size_t> found = resolve(file, name, quoted);
            const bool is_replaced = !found && pto_isa_.empty() && is_part_of_library_that_we_lack(name);
            file.includes.push_back({operand, is_replaced ? "pto/pto-inst.hpp" : name, found, is_replaced});
        }
    }

    // Our headers come before the -I folders, which often name a checkout of the ones that they replace.
    std::optional<size_t> resolve(const SourceFile& from, const std::string& name, bool quoted) {
        const auto look_in = [&](const Words& folders, Origin origin) -> std::optional<size_t> {
            for (const std::string& folder : folders) {
                const std::string path = fs::path(folder) / name;
                FileLog::note(FileLog::Question::Kind, path);
                // A pipe or a device is refused here, since the compiler would read it for ever.
                std::error_code error;
                const fs::file_status status = fs::status(path, error);
                const bool is_there = fs::is_regular_file(status) || fs::is_other(status) ||
                                      error == std::errc::too_many_symbolic_link_levels;
                if (is_there && !is_system_folder(folder)) return add(path, origin);
            }
            return std::nullopt;
        };
        if (quoted) {
            if (const auto beside = look_in({fs::path(from.path).parent_path()}, from.origin)) return beside;
        }
        if (const auto library = look_in(pto_isa_, Origin::PtoIsa)) return library;
        if (is_regular_file(own_headers() + '/' + name) || is_in_library(name)) return std::nullopt;
        if (const auto given = look_in(request_.include_folders, Origin::Author)) return given;
        if (name == "tensor.h" && request_.takes_own_tensor_header) return std::nullopt;
        return look_in(simpler_, Origin::Simpler);
    }

    [[nodiscard]] bool is_in_library(const std::string& name) const {
        return library_ != nullptr && library_->supplies(name);
    }

    static bool is_system_folder(const std::string& folder) {
        return is_one_of(folder,
                         {"/usr/include", "/usr/include/", "/usr/local/include", "/usr/local/include/"});
    }

    void list_search_folders() {
        Words folders = request_.include_folders;
        append(folders, simpler_);
        append(folders, found_folders_);
        for (const SourceFile& file : tree_.files) folders.push_back(fs::absolute(file.path).parent_path());
        for (const std::string& folder : folders) {
            const std::string absolute = fs::absolute(fs::path(".") / folder);
            if (std::ranges::count(tree_.search_folders, absolute) == 0)
                tree_.search_folders.push_back(absolute);
        }
    }

    const CompileRequest& request_;
    const AscendCLibrary* library_;
    KnownMacros macros_;
    Words simpler_;
    Words pto_isa_;
    Words found_folders_;
    SourceTree tree_;
    size_t followed_ = 0;
    std::map<std::pair<dev_t, ino_t>, size_t> index_;
    bool computed_include_ = false;
};

}  // namespace

SourceFile::SourceFile(std::string opened_as, std::string contents, const KnownMacros& macros)
    : path(std::move(opened_as)),
      name(fs::path(path).lexically_normal()),
      text(std::move(contents)),
      tokens(text),
      presence(presence_of(tokens, macros)) {}

bool SourceTree::includes(std::string_view header) const {
    return std::ranges::any_of(files, [&](const SourceFile& file) {
        return std::ranges::count(file.includes, header, &SourceFile::Include::name) > 0;
    });
}

bool SourceTree::mentions(std::string_view token) const {
    return std::ranges::any_of(files, [&](const SourceFile& file) {
        if (file.text.find(token) == std::string::npos) return false;
        for (size_t i = 0; i < file.tokens.size(); ++i) {
            if (file.tokens[i] == token && file.is_live(i)) return true;
        }
        return false;
    });
}

SourceTree read_source_tree(const CompileRequest& request, Pass pass) {
    const auto library = [&] {
        return isa::architecture_of(request.arch).vector_unit == isa::VectorUnit::Registers
                   ? nullptr
                   : AscendCLibrary::find(request.ascend_c);
    };
    if (request.operator_build) return TreeReader(request, pass, library()).read();
    SourceTree tree = TreeReader(request, pass, nullptr).read();
    if (!is_written_in_ascend_c(tree) || library() == nullptr) return tree;
    return TreeReader(request, pass, library()).read();
}

bool is_written_in_ascend_c(const SourceTree& tree) {
    bool includes_library = false, includes_pto = false;
    for (const SourceFile& file : tree.files) {
        for (const SourceFile::Include& include : file.includes) {
            const std::string name = fs::path(include.name).filename();
            includes_pto |= include.name.starts_with("pto/");
            includes_library |=
                !include.file &&
                (name.starts_with("kernel_operator") || name.ends_with("_intf.h") ||
                 is_one_of(name, {"tikicpulib.h", "tiling_api.h", "platform_ascendc.h", "asc_simd.h"}));
        }
    }
    return includes_library &&
           (!includes_pto || std::ranges::any_of(std::array{"LocalTensor", "TQue", "TBuf"},
                                                 [&](const char* word) { return tree.mentions(word); }));
}

std::string read_source(const std::string& path) {
    std::optional<std::string> text = read_file(path, kLargestSourceMib << 20);
    if (!text) {
        const std::string cause = errno == EFBIG    ? fmt::format("it is over {} MiB", kLargestSourceMib)
                                  : errno == EINVAL ? "it is not a regular file"
                                                    : std::strerror(errno);
        throw host_trouble(fmt::format("cannot read {}: {}", path, cause));
    }
    if (text->starts_with("\xff\xfe") || text->starts_with("\xfe\xff")) {
        throw host_trouble(fmt::format("cannot read {}: it is UTF-16; save it as UTF-8", path));
    }
    if (text->starts_with("\xef\xbb\xbf")) text->erase(0, 3);
    return text->find('\r') == std::string::npos ? std::move(*text) : with_unix_line_ends(*text);
}

}  // namespace aicsim::sim
