#include "models/chip.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>
#include <cmath>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "models/chip_figures.hpp"
#include "models/costs.hpp"
#include "models/json_file.hpp"

namespace aicsim::models {
namespace {

using nlohmann::json;

constexpr int kFormat = 1;

[[noreturn]] void reject(const std::string& cause) {
    throw std::runtime_error(cause);
}

const json& target_file(isa::Arch arch) {
    thread_local std::map<isa::Arch, json> files;
    json& file = files[arch];
    if (file.is_null()) file = json::parse(built_in_target(arch));
    return file;
}

void allow_keys(const json& object, std::initializer_list<std::string_view> keys, const std::string& owner) {
    for (const auto& [key, value] : object.items()) {
        if (std::find(keys.begin(), keys.end(), key) != keys.end()) continue;
        std::string known;
        for (const std::string_view name : keys)
            known += fmt::format("{}{}", known.empty() ? "" : ", ", name);
        reject(fmt::format("{} has an unknown key \"{}\"; the keys are {}", owner, key, known));
    }
}

std::string text_at(const json& object, const char* key, const std::string& otherwise) {
    if (!object.contains(key)) return otherwise;
    if (!object[key].is_string()) reject(fmt::format("\"{}\" must be a string", key));
    return object[key].get<std::string>();
}

// A figure is a bare value, or an object that also says where the value comes from.
double value_of(const std::string& name, const json& entry) {
    const json* value = &entry;
    if (entry.is_object()) {
        allow_keys(entry, {"value", "basis", "origin"}, "figure " + name);
        const std::string basis = text_at(entry, "basis", "assumed");
        if (basis != "measured" && basis != "documented" && basis != "assumed") {
            reject(fmt::format("the basis of {} must be measured, documented or assumed", name));
        }
        if (!entry.contains("value")) reject(fmt::format("figure {} has no \"value\"", name));
        value = &entry["value"];
    }
    if (value->is_boolean()) return value->get<bool>() ? 1 : 0;
    if (!value->is_number())
        reject(fmt::format("figure {} must be a number, not {}", name, value->type_name()));
    return value->get<double>();
}

void assign(const std::string& name, const Figure& figure, double value) {
    if (value < figure.least || value > figure.most) {
        reject(fmt::format("figure {} is {}, but must be from {} to {}", name, value, figure.least,
                           figure.most));
    }
    if (!std::holds_alternative<double*>(figure.place) && value != std::floor(value)) {
        reject(fmt::format("figure {} is {}, but must be a whole number", name, value));
    }
    std::visit([&]<class T>(T* place) { *place = static_cast<T>(value); }, figure.place);
}

class ChipBuilder {
public:
    explicit ChipBuilder(isa::Arch arch) : figures_(figures_of(chip_.target, chip_.clock_mhz, *costs_)) {
        chip_.target.arch = arch;
    }

    void apply_part(const std::string& wanted) {
        const json& file = target_file(chip_.target.arch);
        const std::string name = wanted.empty() ? file["default_part"].get<std::string>() : wanted;
        apply(file["figures"]);
        std::string known;
        for (const auto& [part, figures] : file["parts"].items()) {
            if (boost::iequals(name, part) || boost::iequals(name, "Ascend" + part)) {
                chip_.name = part;
                apply(figures);
                return;
            }
            known += (known.empty() ? "" : ", ") + part;
        }
        reject(fmt::format("{} has no chip \"{}\"; its chips are {}", isa::name(chip_.target.arch), name,
                           known));
    }

    void apply_file(const std::filesystem::path& path) {
        const json file = json::parse(read_json_text(path, kLargestSettingsMib), nullptr, true, true);
        if (!file.is_object()) reject("must hold a JSON object");
        allow_keys(file, {"format", "name", "arch", "base", "figures"}, "the file");
        if (file.value("format", json(kFormat)) != kFormat) {
            reject(fmt::format("has format {}, but this aicsim reads format {}", file["format"].dump(),
                               kFormat));
        }
        const std::string arch(isa::name(chip_.target.arch));
        if (const std::string given = text_at(file, "arch", arch); given != arch) {
            reject(fmt::format("describes a chip of {}, but the target is {}", given, arch));
        }
        apply_part(text_at(file, "base", ""));
        chip_.name = text_at(file, "name", path.stem().string());
        if (file.contains("figures")) apply(file["figures"]);
    }

    Chip finish() {
        auto& capacity = chip_.target.capacity;
        capacity[isa::index_of(isa::Space::SecondUb)] = capacity[isa::index_of(isa::Space::Ub)];
        chip_.target.cluster_shares_memories =
            isa::architecture_of(chip_.target.arch).cluster_shares_memories;
        chip_.costs = costs_;
        chip_.assumed = assumed_;
        return chip_;
    }

private:
    void apply(const json& entries) {
        if (!entries.is_object()) reject("\"figures\" must be an object");
        for (const auto& [name, entry] : entries.items()) {
            const auto figure = figures_.find(name);
            if (figure == figures_.end()) {
                reject(fmt::format("there is no figure \"{}\"; did you mean {}?", name, nearest_to(name)));
            }
            assign(name, figure->second, value_of(name, entry));
            note_basis(name, figure->second, entry);
        }
    }

    void note_basis(const std::string& name, const Figure& figure, const json& entry) {
        assumed_->erase(name);
        double* const* place = std::get_if<double*>(&figure.place);
        if (place == nullptr || (entry.is_object() && entry.value("basis", "assumed") != "assumed")) return;
        const uintptr_t offset =
            reinterpret_cast<uintptr_t>(*place) - reinterpret_cast<uintptr_t>(costs_.get());
        if (offset < sizeof(Costs)) assumed_->emplace(name, offset);
    }

    // Names are hierarchical, so the one with the longest common start is the best guess.
    [[nodiscard]] std::string nearest_to(const std::string& name) const {
        const auto common = [&](const auto& figure) {
            return std::ranges::mismatch(name, figure.first).in1 - name.begin();
        };
        return std::ranges::max_element(figures_, {}, common)->first;
    }

    Chip chip_;
    std::shared_ptr<Costs> costs_ = std::make_shared<Costs>();
    std::shared_ptr<AssumedFigures> assumed_ = std::make_shared<AssumedFigures>();
    std::map<std::string, Figure> figures_;
};

const Chip& built_in_chip(isa::Arch arch, const std::string& part) {
    thread_local std::map<std::pair<isa::Arch, std::string>, Chip> built;
    if (const auto known = built.find({arch, part}); known != built.end()) return known->second;
    ChipBuilder builder(arch);
    builder.apply_part(part);
    return built[{arch, part}] = builder.finish();
}

}  // namespace

std::vector<std::string> part_names(isa::Arch arch) {
    std::vector<std::string> names;
    for (const auto& part : target_file(arch)["parts"].items()) names.push_back(part.key());
    return names;
}

Chip load_chip(isa::Arch arch, const std::string& part) {
    if (!part.ends_with(".json") && part.find('/') == std::string::npos) return built_in_chip(arch, part);
    ChipBuilder builder(arch);
    try {
        builder.apply_file(part);
    } catch (const std::exception& error) {
        reject(fmt::format("chip file {}: {}", part, error.what()));
    }
    return builder.finish();
}

}  // namespace aicsim::models
