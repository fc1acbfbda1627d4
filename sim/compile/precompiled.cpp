#include "sim/compile/precompiled.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>

#include "sim/compile/cache_folder.hpp"
#include "sim/compile/files.hpp"
#include "sim/compile/own_headers.hpp"
#include "sim/compile/toolchain.hpp"

namespace aicsim::sim {
namespace {

constexpr const char* kSealSuffix = ".seal";

// The includes that come before anything that could change their meaning. The file includes them again,
// so they must have guards; that is taken for granted only of headers that are not the author's.
std::vector<const SourceFile::Include*> leading_includes(const SourceTree& tree) {
    std::vector<const SourceFile::Include*> leading;
    size_t current = 0;
    for (size_t at = 0; at < tree.files[current].tokens.size();) {
        const SourceFile& file = tree.files[current];
        if (file.presence[at] == Presence::Absent || file.presence[at] == Presence::Settled) {
            ++at;
            continue;
        }
        if (file.presence[at] != Presence::Certain || !file.tokens[at].starts_directive) break;
        if (file.tokens[at + 1] != "pragma" || file.tokens[at + 2] != "once") {
            const auto include =
                std::ranges::find(file.includes, at + 2, [](auto& one) { return one.operand.begin; });
            if (include == file.includes.end()) break;
            if (include->file && tree.files[*include->file].origin == Origin::Author) {
                if (*include->file <= current) break;
                current = *include->file;
                at = 0;
                continue;
            }
            leading.push_back(&*include);
        }
        at = file.tokens.end_of_directive(at);
    }
    return leading;
}

bool is_heavy(const SourceFile::Include* include) {
    return is_one_of(include->name,
                     {"pto/pto-inst.hpp", "tensor.h", "pto_orchestration_api.h", "gtest/gtest.h"});
}

// Light headers at the end are left out, so that more files share the result.
std::string prefix_of(const SourceTree& tree, const Staging& staging, const Words& forced) {
    // All kernels in Ascend C share the library, which is most of what each of them reads.
    std::vector<const SourceFile::Include*> leading;
    if (tree.ascend_c == nullptr) leading = leading_includes(tree);
    while (!leading.empty() && !is_heavy(leading.back())) leading.pop_back();
    std::string prefix;
    for (const std::string& name : forced) prefix += "#include <" + name + ">\n";
    for (const SourceFile::Include* include : leading) {
        if (is_one_of(include->name, {"cstdint", "cstddef"})) continue;
        prefix += "#include \"" + (include->file ? staging.name_of(*include->file) : include->name) + "\"\n";
    }
    return prefix;
}

}  // namespace

PrecompiledHeader::PrecompiledHeader(const SourceTree& tree, const Staging& staging, const Words& command,
                                     const Words& forced)
    : folder_(cache_shelf("sources")) {
    const std::string prefix = prefix_of(tree, staging, forced);
    // A precompiled header holds the paths of its sources.
    std::string identity = host_compiler().identity + own_headers_hash() + folder_ + prefix;
    for (const std::string& word : command) identity += word + '\0';
    header_ = content_hash(identity) + ".h";
    output_ = header_ + (host_compiler().is_clang ? ".pch" : ".gch");

    const bool seen_before = mark_used(folder_ + header_);
    write_file(folder_ + header_, prefix);
    is_usable_ = (seen_before || tree.ascend_c != nullptr) && (is_sealed() || build(command));
}

// A compiler may well load a damaged one, and make a wrong object of it.
bool PrecompiledHeader::is_sealed() const {
    const std::string path = folder_ + output_;
    const std::optional<std::string> seal = read_file(path + kSealSuffix);
    return seal && mark_used(path) && mark_used(path + kSealSuffix) && *seal == hash_of_file(path);
}

// Another run that is building it meanwhile is not waited for.
bool PrecompiledHeader::build(Words command) const {
    const ScratchFile scratch(folder_ + output_);
    if (host_compiler().is_clang)
        append(command, {"-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp"});
    append(command, {"-x", "c++-header", header_, "-o", scratch.path()});
    const int lock = open((folder_ + header_).c_str(), O_RDONLY | O_CLOEXEC);
    const bool built = flock(lock, LOCK_EX | LOCK_NB) == 0 && run_process(command, folder_).succeeded;
    close(lock);
    if (!built) return false;
    write_file(folder_ + output_ + kSealSuffix, hash_of_file(scratch.path()));
    scratch.keep_as(folder_ + output_);
    return true;
}

Words PrecompiledHeader::flags() const {
    if (!is_usable_) return {};
    return host_compiler().is_clang ? Words{"-include-pch", output_} : Words{"-include", header_};
}

void PrecompiledHeader::discard() const {
    unlink((folder_ + output_).c_str());
}

}  // namespace aicsim::sim
