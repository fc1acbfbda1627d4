#include "sim/compile/ascend_c_cores.hpp"

#include <algorithm>

#include "isa/registry.hpp"
#include "sim/text/words.hpp"

namespace aicsim::sim {
namespace {

bool is_cube_work(const Function& function) {
    const std::string_view name = global_name(function.symbol);
    return name == "mad" || name.starts_with("mad_") || name.starts_with("load_cbuf_to_") ||
           name.starts_with("copy_matrix_") || name.starts_with("img2col");
}

bool is_vector_work(const Function& function) {
    const std::string_view name = global_name(function.symbol);
    const bool is_intrinsic = isa::find_lowering(name) != nullptr;
    return (is_intrinsic && (name.starts_with('v') || name.starts_with("copy_ubuf_to_gm_align") ||
                             name == "wait_flag_dev" || name == "ffts_cross_core_sync")) ||
           function.symbol.starts_with("_ZN7AscendC13KfcCommClientC");
}

}  // namespace

std::string_view global_name(std::string_view symbol) {
    if (!symbol.starts_with("_Z")) return {};
    const size_t name = std::min(symbol.find_first_not_of("0123456789", 2), symbol.size());
    return symbol.substr(name, whole_number<size_t>(symbol.substr(2, name - 2)).value_or(0));
}

std::vector<CompiledKernel> compile_for_its_cores(
    const SourceFacts& facts, const std::function<CompiledKernel(isa::CoreKind)>& compile) {
    CompiledKernel vector = compile(isa::CoreKind::Vector);
    const ObjectFile object(vector.object);
    const auto has = [&](const char* part) { return object.has_function(part); };
    const bool declares_cube = has("5CoresILi1E");
    const bool declares_none = facts.entries.size() == 1 && has("5CoresILi0E") && !declares_cube;
    const bool calls_cube = std::ranges::any_of(
        std::array{"7AscendC4Mmad", "7AscendC7Fixpipe", "7AscendC8LoadData", "13KfcCommClientC"}, has);
    if (declares_none || !(declares_cube || calls_cube || facts.names_cube_cores)) return {std::move(vector)};
    return {compile(isa::CoreKind::Cube), std::move(vector)};
}

bool works_on(isa::CoreKind kind, const ObjectFile& object, const Function& entry) {
    const std::vector<const Function*> reached = object.reachable_from(entry);
    const auto any = [&](auto is_work) {
        return std::ranges::any_of(reached, [&](const Function* function) { return is_work(*function); });
    };
    return kind == isa::CoreKind::Cube ? any(is_cube_work) : any(is_vector_work);
}

}  // namespace aicsim::sim
