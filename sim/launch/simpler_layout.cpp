#include <fmt/format.h>

#include <cstring>

#include "sim/launch/simpler.hpp"
#include "sim/source/debug_info.hpp"
#include "sim/source/site_table.hpp"
#include "sim/text/tokens.hpp"

namespace aicsim::sim::simpler {
namespace {

RecordLayout usual_tensor() {
    return {"ChipTensor",
            sizeof(Descriptor),
            {{"buffer.addr", offsetof(Descriptor, address), 8},
             {"buffer.size", offsetof(Descriptor, bytes), 8},
             {"owner_task_id", offsetof(Descriptor, owner_task), 8},
             {"start_offset", offsetof(Descriptor, start_offset), 8},
             {"version", offsetof(Descriptor, version), 4},
             {"ndims", offsetof(Descriptor, rank), 4},
             {"dtype", offsetof(Descriptor, dtype), 1},
             {"manual_dep", offsetof(Descriptor, manual_dependency), 1},
             {"is_contiguous", offsetof(Descriptor, contiguous), 1},
             {"address_space", offsetof(Descriptor, address_space), 1},
             {"shapes", offsetof(Descriptor, shape), 4, kTensorRank},
             {"extent_elem_cache", offsetof(Descriptor, elements), 8},
             {"strides", offsetof(Descriptor, strides), 4, kTensorRank}}};
}

RecordLayout usual_context() {
    return {"GlobalContext",
            32,
            {{"sub_block_id", 0, 4}, {"dma_workspace", 8, 8, 2}, {"l2_cache_offset", 24, 8}}};
}

// Those that some revision has, and whose value here is known, if only as zero.
bool is_filled(std::string_view member) {
    return is_one_of(member.substr(0, member.find('.')), {"buffer",
                                                          "owner_task_id",
                                                          "owner",
                                                          "start_offset",
                                                          "version",
                                                          "ndims",
                                                          "dtype",
                                                          "manual_dep",
                                                          "is_contiguous",
                                                          "address_space",
                                                          "child_memory",
                                                          "shapes",
                                                          "raw_shapes",
                                                          "offsets",
                                                          "is_all_offset_zero",
                                                          "is_raw_eq_shapes",
                                                          "extent_elem_cache",
                                                          "strides",
                                                          "sub_block_id",
                                                          "dma_workspace",
                                                          "l2_cache_offset"});
}

const Layout& layout_with(const Entry& entry, std::string_view member, RecordLayout (*usual)()) {
    const LoadedKernel* kernel = kernel_at(reinterpret_cast<uintptr_t>(entry.address));
    static auto& known = *new std::map<std::pair<const LoadedKernel*, std::string_view>, Layout>;
    if (const auto found = known.find({kernel, member}); found != known.end()) return found->second;
    std::vector<RecordLayout> layouts = kernel->debug->records_with(member);
    for (const RecordLayout& layout : layouts) {
        if (layout.members != layouts.front().members) {
            throw std::runtime_error(fmt::format(
                "unsupported: `{}` and `{}` could each be simpler's record, and their layouts differ",
                layouts.front().name, layout.name));
        }
        if (layout.bytes > sizeof(Record))
            throw std::runtime_error(
                fmt::format("unsupported: `{}` is larger than any record of simpler's", layout.name));
    }
    return known.emplace(std::pair(kernel, member), Layout(layouts.empty() ? usual() : layouts.front()))
        .first->second;
}

}  // namespace

const Layout& Layout::of_tensor(const Entry& entry) {
    return layout_with(entry, "buffer.addr", usual_tensor);
}

const Layout& Layout::of_global_context(const Entry& entry) {
    return layout_with(entry, "sub_block_id", usual_context);
}

void Layout::put(Record& record, std::string_view member, uint64_t value, size_t element) const {
    const RecordLayout::Member* field = fields_.find(member);
    if (field == nullptr || element >= field->count) return;
    std::memcpy(&record.bytes.at(field->offset + element * field->element_bytes), &value,
                std::min(field->element_bytes, sizeof value));
}

Record Layout::place(const Descriptor& tensor) const {
    Record record;
    put(record, "buffer.addr", tensor.address);
    put(record, "buffer.size", tensor.bytes);
    put(record, "owner_task_id", tensor.owner_task);
    put(record, "start_offset", tensor.start_offset);
    put(record, "version", tensor.version);
    put(record, "manual_dep", tensor.manual_dependency);
    put(record, "ndims", tensor.rank);
    put(record, "dtype", tensor.dtype);
    put(record, "is_contiguous", tensor.contiguous);
    put(record, "is_raw_eq_shapes", 1);
    put(record, "is_all_offset_zero", 1);
    put(record, "address_space", tensor.address_space);
    put(record, "extent_elem_cache", tensor.elements);
    for (size_t axis = 0; axis < kTensorRank; ++axis) {
        put(record, "shapes", tensor.shape.at(axis), axis);
        put(record, "raw_shapes", tensor.shape.at(axis), axis);
        put(record, "strides", tensor.strides.at(axis), axis);
    }
    return record;
}

Record Layout::place_context(int subblock, uint64_t sdma_workspace) const {
    Record record;
    put(record, "sub_block_id", subblock);
    put(record, "dma_workspace", sdma_workspace);
    return record;
}

std::optional<size_t> Layout::element_at(std::string_view member, uint64_t offset) const {
    const RecordLayout::Member* field = fields_.find(member);
    if (field == nullptr || offset - field->offset >= field->count * field->element_bytes)
        return std::nullopt;
    return (offset - field->offset) / field->element_bytes;
}

void Layout::check_read(uint64_t offset, const PointerAccess& access) const {
    const auto stop = [&](const std::string& what) {
        models::running_core::stop(
            models::StopCause::Unsupported,
            fmt::format("unsupported: the kernel reads {} simpler's `{}`, which aicsim cannot fill", what,
                        fields_.name),
            site_of_caller(access.frame));
    };
    if (offset + access.bytes > fields_.bytes) stop("past the end of");
    // A wider read copies the record.
    if (access.bytes > sizeof(uint64_t)) return;
    for (const RecordLayout::Member& member : fields_.members) {
        if (offset - member.offset < member.count * member.element_bytes && !is_filled(member.name))
            stop(fmt::format("`{}` of", member.name));
    }
}

}  // namespace aicsim::sim::simpler
