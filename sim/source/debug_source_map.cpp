#include "sim/source/debug_source_map.hpp"

#include <map>
#include <unordered_map>

#include "isa/registry.hpp"
#include "sim/compile/ascend_c_library.hpp"
#include "sim/source/ascend_c_sites.hpp"
#include "sim/source/dead_cases.hpp"
#include "sim/source/debug_info.hpp"
#include "sim/source/site_table.hpp"
#include "sim/text/source_text.hpp"

namespace aicsim::sim {
namespace {

std::vector<Frame> frames_of(isa::SiteId site) {
    std::vector<Frame> frames;
    for (const uintptr_t address : stack_of(site)) {
        const LoadedKernel& kernel = *kernel_at(address);
        for (const Frame& frame : kernel.debug->frames_at(address - kernel.base)) frames.push_back(frame);
    }
    return frames;
}

// A report cites the user's line first. The frames inside a checkout of pto-isa come before it.
std::span<const Frame> users_part(std::span<const Frame> frames) {
    const auto first =
        std::ranges::find_if(frames, [](const Frame& frame) { return !frame.file->is_library; });
    return first == frames.end() ? frames : std::span(first, frames.end());
}

std::optional<Frame> users_frame_at(uintptr_t address) {
    const LoadedKernel* kernel = kernel_at(address);
    if (kernel == nullptr) return std::nullopt;
    const std::vector<Frame> frames = kernel->debug->frames_at(address - kernel->base);
    return frames.empty() || frames[0].file->is_library ? std::nullopt : std::optional(frames[0]);
}

class DebugSourceMap : public SourceMap {
public:
    explicit DebugSourceMap(std::vector<const Entry*> entries) : entries_(std::move(entries)) {}

    const Location& locate(isa::SiteId site, std::string_view mnemonic) override {
        auto& by_mnemonic = locations_[site];
        auto known = by_mnemonic.find(mnemonic);
        if (known == by_mnemonic.end())
            known = by_mnemonic.emplace(mnemonic, find_location(site, mnemonic)).first;
        return known->second;
    }

    std::string operand_name(isa::SiteId site, std::string_view mnemonic, int operand) override {
        const std::vector<Frame> all = frames_of(site);
        const std::string_view api = api_call_at(site).name;
        const std::span<const Frame> frames = api.empty() ? all : users_part(all);
        if (frames.empty() || frames[0].file->is_library) return {};
        if (!api.empty()) mnemonic = api;
        return text_of(*frames[0].file).operand_name({frames[0].line, frames[0].column}, mnemonic, operand);
    }

    std::vector<Caller> frames_of_site(isa::SiteId site) override {
        const std::vector<Frame> all = frames_of(site);
        std::vector<Caller> frames;
        for (const Frame& frame : users_part(all))
            frames.push_back({{frame.file->name, frame.line}, {}, frame.column});
        return frames;
    }

    std::optional<SourceLine> line_at(uintptr_t address) override {
        const std::optional<Frame> frame = users_frame_at(address);
        return frame ? std::optional(SourceLine{frame->file->name, frame->line}) : std::nullopt;
    }

    std::optional<SourceLine> branch_at(uintptr_t address) override {
        const std::optional<Frame> frame = users_frame_at(address);
        return frame ? text_of(*frame->file).branch_around({frame->line, frame->column}) : std::nullopt;
    }

    const std::set<SourceLine>& instruction_sites() override {
        if (!sites_) {
            sites_.emplace();
            for (const Entry* entry : entries_)
                add_instruction_sites(reinterpret_cast<uintptr_t>(entry->address), *sites_);
        }
        return *sites_;
    }

    [[nodiscard]] bool has_ascend_c() const override {
        return std::ranges::any_of(entries_, [](const Entry* entry) {
            return is_ascend_c(kernel_at(reinterpret_cast<uintptr_t>(entry->address))->compiled);
        });
    }

    ApiCall api_call_at(isa::SiteId site) override {
        if (site >= api_calls_.size()) api_calls_.resize(site + 1);
        if (!api_calls_[site]) api_calls_[site] = find_api_call(site);
        return *api_calls_[site];
    }

private:
    ApiCall find_api_call(isa::SiteId site) {
        const std::vector<Frame> all = frames_of(site);
        const std::span<const Frame> users = users_part(all);
        const size_t depth = all.size() - users.size();
        if (depth == 0 || !all[depth - 1].is_in_ascend_c) return {};
        std::vector<std::tuple<const UserFile*, int, int>> place;
        for (const Frame& frame : users) place.emplace_back(frame.file, frame.line, frame.column);
        const auto number = static_cast<uint32_t>(call_numbers_.size() + 1);
        return {api_name(all[depth - 1]), call_numbers_.try_emplace(std::move(place), number).first->second,
                depth == 1};
    }

    const SourceText& text_of(const UserFile& file) {
        return texts_.try_emplace(&file, file.name, file.text).first->second;
    }

    Location locate(const Frame& frame, std::string_view mnemonic) {
        return text_of(*frame.file).locate({frame.line, frame.column}, mnemonic);
    }

    Location find_location(isa::SiteId site, std::string_view mnemonic) {
        const std::vector<Frame> all = frames_of(site);
        const std::span<const Frame> frames = users_part(all);
        if (frames.empty()) return {};
        const std::string_view api = api_call_at(site).name;
        Location location = locate(frames[0], api.empty() ? mnemonic : api);
        location.api_call = api;
        for (const Frame& frame : frames.subspan(1)) {
            const Location call = locate(frame, {});
            location.callers.push_back({call, call.text, call.column});
        }
        if (!kernel_at(stack_of(site).front())->compiled.has_entries) return location;
        for (size_t inner = all.size() - frames.size(); inner-- > 0;)
            location.library.push_back({all[inner].file->name, all[inner].line});
        return location;
    }

    SourceText::Names instruction_names(const LoadedKernel& kernel) {
        SourceText::Names names;
        for (const isa::Lowering& lowering : isa::all_lowerings()) {
            if (lowering.kind == isa::Lowering::Kind::Instruction) names.insert(lowering.name);
        }
        // Ascend C has methods of these names, for GM too.
        if (is_ascend_c(kernel.compiled))
            std::erase_if(names, [](std::string_view name) {
                return is_one_of(name, {"GetValue", "SetValue"});
            });
        for (const UserFile& file : kernel.compiled.files) {
            if (file.is_library) continue;
            for (const std::string_view macro : text_of(file).macros_using(names)) names.insert(macro);
        }
        return names;
    }

    void add_instruction_sites(uintptr_t entry, std::set<SourceLine>& sites) {
        const LoadedKernel& kernel = *kernel_at(entry);
        const SourceText::Names instructions = instruction_names(kernel);
        IssuingFunctions issuing(kernel);
        const bool has_api = is_ascend_c(kernel.compiled);
        for (const Function* function :
             kernel.file->reachable_from(*kernel.file->function_at(entry - kernel.base))) {
            std::vector<Frame> frames = kernel.debug->frames_in(*function);
            std::erase_if(frames, [](const Frame& frame) { return frame.file->is_library; });
            SourceText::Names api =
                has_api && !frames.empty() ? issuing.called_by(*function) : SourceText::Names();
            if (!api.empty()) api.insert(instructions.begin(), instructions.end());
            const SourceText::Names& names = api.empty() ? instructions : api;
            for (const Frame& frame : frames) {
                const auto lines = text_of(*frame.file).calls_near({frame.line, frame.column}, names);
                sites.insert(lines.begin(), lines.end());
            }
        }
        for (const SourceLine& line : lines_of_dead_cases(kernel.compiled.files)) sites.erase(line);
    }

    std::vector<const Entry*> entries_;
    std::optional<std::set<SourceLine>> sites_;
    std::map<const UserFile*, SourceText> texts_;
    std::vector<std::optional<ApiCall>> api_calls_;  // by site
    std::map<std::vector<std::tuple<const UserFile*, int, int>>, uint32_t> call_numbers_;
    std::unordered_map<isa::SiteId, std::map<std::string, Location, std::less<>>> locations_;
};

}  // namespace

std::unique_ptr<SourceMap> make_source_map(std::vector<const Entry*> entries) {
    return std::make_unique<DebugSourceMap>(std::move(entries));
}

}  // namespace aicsim::sim
