// NumPy's .npy files. In memory an array is always row-major and little-endian, as on the device.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "isa/vocabulary.hpp"
#include "models/global_memory.hpp"

namespace aicsim::sim {

struct NpyHeader {
    std::string descr;  // such as "<f4"
    bool fortran_order = false;
    std::vector<uint64_t> shape;
    std::optional<isa::Type> type;  // none for opaque elements, as which NumPy saves bfloat16 and float8
    size_t element_bytes = 1;
    uint64_t data_offset = 0;

    static NpyHeader flat(std::optional<isa::Type> type, uint64_t bytes);
    [[nodiscard]] uint64_t bytes() const;
};

// All throw std::runtime_error that names the file and the cause.
NpyHeader read_npy_header(const std::string& path);
void read_npy_data(const std::string& path, const NpyHeader& header, std::byte* into);
// Of a large file, only the pages that are touched are read.
const models::Buffer& load_npy(models::GlobalMemory& gm, std::string name, const std::string& path,
                               const NpyHeader& header);
void write_npy(const std::string& path, const NpyHeader& header, const std::byte* data);

}  // namespace aicsim::sim
