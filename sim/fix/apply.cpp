#include "sim/fix/apply.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sim/compile/files.hpp"
#include "sim/fix/insertions.hpp"
#include "sim/output_file.hpp"

namespace aicsim::sim {
namespace {

struct Patch {
    std::vector<const Insertions*> fixes;
    std::vector<const Location*> cited;
};

std::map<std::string, Patch> patches_by_file(const std::vector<KernelResult>& kernels) {
    std::map<std::string, Patch> patches;
    for (const KernelResult& kernel : kernels) {
        for (const Finding& finding : kernel.findings) {
            if (finding.edits.empty()) continue;
            Patch& patch = patches[finding.edits.front().file];
            const auto same = [&](const Insertions* known) { return *known == finding.edits; };
            if (std::ranges::none_of(patch.fixes, same)) patch.fixes.push_back(&finding.edits);
            for (const Location& location : finding.locations) patch.cited.push_back(&location);
        }
    }
    return patches;
}

// The user may have gone on editing while the check ran.
bool still_reads(std::string_view text, const Location& cited) {
    for (int line = 1; line < cited.line && !text.empty(); ++line)
        text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    const auto length = static_cast<size_t>(
        std::ranges::find_if(cited.text, [](char c) { return (c & 0x80) != 0; }) - cited.text.begin());
    return text.substr(0, text.find('\n')).find(cited.text.substr(0, length)) != std::string_view::npos;
}

}  // namespace

std::vector<FixedFile> apply_fixes(const std::vector<KernelResult>& kernels) {
    std::vector<FixedFile> fixed;
    for (const auto& [file, patch] : patches_by_file(kernels)) {
        const std::string text = read_file(file).value_or("");
        for (const Location* cited : patch.cited) {
            if (cited->file == file && (text.empty() || !still_reads(text, *cited))) {
                throw std::runtime_error(
                    fmt::format("{} changed while it was checked, so it is not fixed", file));
            }
        }
        Insertions all;
        for (const Insertions* fix : patch.fixes) all.insert(all.end(), fix->begin(), fix->end());
        OutputFile::save(file, with_insertions(file, text, all));
        fixed.push_back({file, patch.fixes.size()});
    }
    return fixed;
}

}  // namespace aicsim::sim
