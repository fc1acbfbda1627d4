#include "sim/program/description.hpp"

#include <filesystem>

#include "models/json_file.hpp"
#include "sim/compile/simpler_checkout.hpp"
#include "sim/launch/json_node.hpp"
#include "sim/launch/settings.hpp"
#include "sim/launch/simpler.hpp"

namespace aicsim::sim {
namespace {

constexpr int kProgramFileVersion = 1;
constexpr int64_t kMostBufferBytes = int64_t{1} << 40;

class DescriptionReader {
public:
    explicit DescriptionReader(const std::string& folder) : folder_(folder) {}

    ProgramDescription read(const JsonNode& root) {
        if (const JsonNode version = root.required("version"); version.integer() != kProgramFileVersion)
            version.reject(
                fmt::format("this aicsim reads version {}, not {}", kProgramFileVersion, version.integer()));
        root.allow_only(
            {"version", "arch", "runtime", "simpler", "programs", "parameters", "buffers", "calls"});
        if (const auto arch = root["arch"]) whole_.arch = arch->parsed(parse_arch);
        const JsonNode runtime = root.required("runtime");
        whole_.runtime = runtime.text();
        if (whole_.runtime != kTensormapRuntime && whole_.runtime != kHostBuildGraph)
            runtime.expected(fmt::format("{} or {}", kTensormapRuntime, kHostBuildGraph));
        whole_.simpler = path_in(root, "simpler");
        for (const JsonNode& program : list_in(root, "programs"))
            whole_.programs.push_back(program_of(program));
        if (whole_.programs.empty()) root.reject("`programs` is missing or empty");
        for (const JsonNode& one : list_in(root, "parameters"))
            whole_.parameters.push_back(parameter_of(one));
        if (!std::ranges::is_sorted(whole_.parameters, {}, &ProgramParameter::is_scalar))
            root.reject("tensors must come before scalars");
        for (const JsonNode& buffer : list_in(root, "buffers")) whole_.buffers.push_back(buffer_of(buffer));
        for (const JsonNode& call : list_in(root, "calls")) whole_.calls.push_back(call_of(call));
        return std::move(whole_);
    }

private:
    static std::vector<JsonNode> list_in(const JsonNode& node, const std::string& key) {
        const auto list = node[key];
        return list ? list->items() : std::vector<JsonNode>();
    }

    template <class Number>
    static std::vector<Number> numbers_in(const JsonNode& node, const std::string& key, int64_t end) {
        std::vector<Number> numbers;
        for (const JsonNode& item : list_in(node, key)) numbers.push_back(item.integer(0, end - 1));
        return numbers;
    }

    static std::vector<uint64_t> axes_in(const JsonNode& node, const std::string& key) {
        auto axes = numbers_in<uint64_t>(node, key, int64_t{1} << 32);
        if (axes.size() > kTensorRank)
            node.reject(fmt::format("`{}` has more than the 5 axes of a tensor", key));
        return axes;
    }

    static bool flag_in(const JsonNode& node, const std::string& key) {
        const auto flag = node[key];
        if (flag && !flag->json().is_boolean()) flag->expected("true or false");
        return flag && flag->json().get<bool>();
    }

    static std::optional<isa::Type> type_in(const JsonNode& node, const std::string& key) {
        const auto name = node[key];
        if (!name) return std::nullopt;
        const auto* type =
            std::ranges::find(simpler::kDtypes, name->text(), [](isa::Type one) { return isa::name(one); });
        if (type == simpler::kDtypes.end()) name->expected("one of simpler's types, such as float or int32");
        return *type;
    }

    [[nodiscard]] std::string path_of(const JsonNode& node) const {
        return (folder_ / node.text()).lexically_normal();
    }
    [[nodiscard]] std::string path_in(const JsonNode& node, const std::string& key) const {
        const auto path = node[key];
        return path ? path_of(*path) : "";
    }

    [[nodiscard]] ChipProgram program_of(const JsonNode& node) const {
        node.allow_only({"source", "function_name", "config_name", "kernels"});
        const auto config = node["config_name"];
        ChipProgram program{path_of(node.required("source")), node.required("function_name").text(),
                            config ? config->text() : "aicpu_orchestration_config"};
        for (const JsonNode& one : list_in(node, "kernels")) {
            one.allow_only({"func_id", "name", "source", "core_type", "extra_include_dirs"});
            const JsonNode id = one.required("func_id"), core = one.required("core_type");
            if (core.text() != "aiv" && core.text() != "aic") core.expected("aiv or aic");
            KernelSource kernel{static_cast<int>(id.integer(0, INT32_MAX)),
                                {},
                                path_of(one.required("source")),
                                core.text() == "aic" ? isa::LaunchKind::Cube : isa::LaunchKind::Vector};
            if (std::ranges::count(program.kernels, kernel.id, &KernelSource::id) > 0)
                id.reject(fmt::format("another kernel has the id {} too", kernel.id));
            kernel.name =
                one["name"] ? one["name"]->text() : std::filesystem::path(kernel.file).stem().string();
            for (const JsonNode& folder : list_in(one, "extra_include_dirs"))
                kernel.include_folders.push_back(path_of(folder));
            program.kernels.push_back(std::move(kernel));
        }
        return program;
    }

    static ProgramParameter parameter_of(const JsonNode& node) {
        node.allow_only({"name", "scalar", "type", "shape", "zeros", "written"});
        return {node.required("name").text(), flag_in(node, "scalar"), type_in(node, "type"),
                axes_in(node, "shape"),       flag_in(node, "zeros"),  flag_in(node, "written")};
    }

    [[nodiscard]] RecordedBuffer buffer_of(const JsonNode& node) const {
        node.allow_only({"name", "bytes", "file", "save_as", "invented", "rank", "windows"});
        RecordedBuffer buffer{node.required("name").text(),
                              static_cast<uint64_t>(node.required("bytes").integer(0, kMostBufferBytes)),
                              path_in(node, "file"), path_in(node, "save_as"), type_in(node, "invented")};
        buffer.windows = numbers_in<size_t>(node, "windows", std::ssize(whole_.buffers));
        if (std::ssize(buffer.windows) > kMostRanks) node.reject("a CommContext has at most 64 windows");
        if (!buffer.windows.empty())
            buffer.rank = node.required("rank").integer(0, std::ssize(buffer.windows) - 1);
        return buffer;
    }

    [[nodiscard]] size_t buffer_named_by(const JsonNode& node) const {
        return node.required("buffer").integer(0, std::ssize(whole_.buffers) - 1);
    }

    [[nodiscard]] RecordedCall call_of(const JsonNode& node) const {
        node.allow_only({"program", "rank", "after", "tensors", "scalars"});
        RecordedCall call{
            static_cast<size_t>(node.required("program").integer(0, std::ssize(whole_.programs) - 1)),
            static_cast<int>(node.required("rank").integer(0, kMostRanks - 1)),
            numbers_in<size_t>(node, "after", std::ssize(whole_.calls))};
        for (const JsonNode& one : list_in(node, "tensors")) {
            one.allow_only({"buffer", "offset", "type", "shape", "strides"});
            const size_t buffer = buffer_named_by(one);
            const RecordedCall::Tensor& tensor = call.tensors.emplace_back(RecordedCall::Tensor{
                buffer,
                static_cast<uint64_t>(one.required("offset").integer(0, whole_.buffers[buffer].bytes)),
                type_in(one, "type").value_or(isa::Type::F32), axes_in(one, "shape"),
                axes_in(one, "strides")});
            if (tensor.shape.empty() ||
                (!tensor.strides.empty() && tensor.strides.size() != tensor.shape.size()))
                one.reject("a tensor needs a shape, and as many strides or none");
        }
        for (const JsonNode& one : list_in(node, "scalars")) {
            if (one.json().is_number_unsigned()) {
                call.scalars.push_back({one.json().get<uint64_t>()});
                continue;
            }
            one.allow_only({"buffer", "offset"});
            call.scalars.push_back(
                {static_cast<uint64_t>(one.required("offset").integer(0)), buffer_named_by(one)});
        }
        return call;
    }

    std::filesystem::path folder_;
    ProgramDescription whole_;
};

}  // namespace

ProgramDescription ProgramDescription::parse(std::string_view text, const std::string& folder) {
    models::check_json(text);
    const JsonNode::Json json = JsonNode::Json::parse(text, nullptr, true, true);
    const JsonNode root(json, "");
    if (!json.is_object()) root.expected("an object");
    return DescriptionReader(folder).read(root);
}

}  // namespace aicsim::sim
