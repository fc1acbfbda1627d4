#include "sim/program/simpler_records.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "sim/output_file.hpp"

namespace aicsim::sim {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kCyclesFromReceiptToStart = 0;  // a span holds its dispatch
constexpr std::array kUseNames{"INPUT", "OUTPUT", "INOUT", "OUTPUT_EXISTING", "NO_DEP"};
constexpr std::array kSourceNames{"explicit", "creator", "tensormap"};
constexpr std::array kDtypeNames{"FLOAT32", "FLOAT16",  "INT32",     "INT16",   "INT8",
                                 "UINT8",   "BFLOAT16", "INT64",     "UINT64",  "UINT16",
                                 "UINT32",  "BOOL",     "FP8E4M3FN", "FP8E8M0", "FP4E2M1"};

const char* dtype_of(const abi::TaskTensor& tensor) {
    return tensor.type < kDtypeNames.size() ? kDtypeNames.at(tensor.type) : "UNKNOWN";
}

// Their readers are written in JavaScript too, so numbers of 64 bits are strings.
class DepsFile {
public:
    void add(const DependencyGraph& graph, models::TaskId id) {
        const SubmittedTask& task = graph[id];
        Json arguments = Json::array();
        for (const abi::TaskTensor& tensor : task.tensors) {
            Json argument{{"idx", arguments.size()}, {"type", kUseNames.at(isa::index_of(tensor.use))}};
            describe_view(tensor, "", argument);
            arguments.push_back(std::move(argument));
        }
        tasks_.push_back({{"task_id", std::to_string(task.number)},
                          {"scope", task.is_in_manual_scope ? "manual" : "auto"},
                          {"kernel_ids", task.team != nullptr ? task.team->ids : std::array{-1, -1, -1}},
                          {"block_num", std::max(task.blocks, 1)},
                          {"args", std::move(arguments)}});
        for (const Dependency& dependency : graph.dependencies_of(id)) {
            if (dependency.source == Dependency::Source::Sequence) continue;
            Json edge{
                {"pred", std::to_string(graph[dependency.earlier].number)},
                {"succ", std::to_string(task.number)},
                {"arg", dependency.argument},
                {"source", kSourceNames.at(isa::index_of(dependency.source))},
                {"flags", dependency.source == Dependency::Source::Writer ? Json::array({"wait"})
                                                                          : Json::array({"wait", "retain"})}};
            if (dependency.argument >= 0) describe_view(task.tensors[dependency.argument], "consumer_", edge);
            edges_.push_back(std::move(edge));
        }
    }

    [[nodiscard]] Json whole() const { return {{"tasks", tasks_}, {"tensors", tensors_}, {"edges", edges_}}; }

private:
    void describe_view(const abi::TaskTensor& tensor, const std::string& prefix, Json& into) {
        const auto [known, is_new] =
            ids_.try_emplace({tensor.address, tensor.version}, std::to_string(ids_.size() + 1));
        if (is_new) {
            tensors_.push_back({{"tensor_id", known->second},
                                {"buffer_addr", std::to_string(tensor.address)},
                                {"version", tensor.version},
                                {"dtype", dtype_of(tensor)},
                                {"buffer_numel",
                                 std::to_string(tensor.bytes / std::max<uint8_t>(tensor.element_bytes, 1))}});
        }
        const uint32_t rank = std::min(tensor.rank, abi::TaskTensor::kMostAxes);
        into["tensor_id"] = known->second;
        into[prefix + "dtype"] = dtype_of(tensor);
        into[prefix + "shape"] = std::vector(tensor.shape, tensor.shape + rank);
        into[prefix + "start_offset"] = std::to_string(tensor.first);
        into[prefix + "strides"] = std::vector(tensor.strides, tensor.strides + rank);
    }

    Json tasks_ = Json::array(), tensors_ = Json::array(), edges_ = Json::array();
    std::map<std::pair<uint64_t, int32_t>, std::string> ids_;
};

Json swimlane_of(const DependencyGraph& graph, const models::Schedule& schedule, const models::Chip& chip,
                 int rank) {
    const int clusters = chip.target.clusters;
    std::vector<std::string> core_types(clusters, "aic");
    core_types.resize(3 * core_types.size(), "aiv");
    Json rows = Json::array();
    for (const models::Schedule::CoreSpan& span : schedule.cores) {
        const bool is_cube = span.kind == isa::CoreKind::Cube;
        const KernelTeam& team = *graph[span.task].team;
        const size_t member = is_cube ? 0 : team.kind == isa::LaunchKind::Mixed ? 1 + span.physical % 2 : 1;
        // Their readers take a time of zero for none.
        if (span.device == rank && team.ids.at(member) >= 0)
            rows.push_back({span.physical + (is_cube ? 0 : clusters), graph[span.task].number, rows.size(),
                            span.begin + 1, span.end + 1, kCyclesFromReceiptToStart});
    }
    return {{"chip_swimlane_level", 1},
            {"metadata",
             {{"clock_freq_hz", std::llround(chip.clock_mhz * 1e6)},
              {"num_cores", core_types.size()},
              {"core_types", core_types}}},
            {"aicore_tasks", std::move(rows)}};
}

}  // namespace

void write_simpler_records(const std::string& folder, const DependencyGraph& graph,
                           const models::Schedule& schedule, const LoadedProgram& program, int ranks) {
    Json names = Json::object();
    for (const ChipProgram& one : program.description.programs) {
        for (const KernelSource& kernel : one.kernels) names.emplace(std::to_string(kernel.id), kernel.name);
    }
    for (int rank = 0; rank < ranks; ++rank) {
        const std::filesystem::path place =
            std::filesystem::path(folder) / (ranks > 1 ? "rank" + std::to_string(rank) : "");
        std::filesystem::create_directories(place);
        const auto save = [&](const char* name, const Json& json) {
            OutputFile::save(place / name, json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
        };
        DepsFile deps;
        for (size_t id = 0; id < graph.size(); ++id) {
            if (graph.tasks()[id].rank == rank && graph.tasks()[id].has_own_number())
                deps.add(graph, static_cast<models::TaskId>(id));
        }
        save("deps.json", deps.whole());
        save("chip_swimlane_records.json", swimlane_of(graph, schedule, program.chip, rank));
        save("name_map.json", {{"level", 2},
                               {"orchestrator_name", program.description.programs.front().entry},
                               {"callable_id_to_name", names}});
    }
}

}  // namespace aicsim::sim
