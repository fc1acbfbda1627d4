#include "sim/npy.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <memory>

#include "models/stop_cause.hpp"
#include "sim/output_file.hpp"
#include "sim/text/number.hpp"

namespace aicsim::sim {
namespace {

using isa::Type;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kHeaderAlignment = 64;
constexpr uint64_t kLongestHeader = 1 << 20;
constexpr size_t kMostDimensions = 64;  // as in NumPy

constexpr std::array<std::pair<std::string_view, Type>, 12> kTypeCodes{{
    {"f2", Type::F16},
    {"f4", Type::F32},
    {"f8", Type::F64},
    {"i1", Type::I8},
    {"u1", Type::U8},
    {"i2", Type::I16},
    {"u2", Type::U16},
    {"i4", Type::I32},
    {"u4", Type::U32},
    {"i8", Type::I64},
    {"u8", Type::U64},
    {"b1", Type::Bool},
}};

[[noreturn]] void reject(const std::string& path, std::string_view cause) {
    throw std::runtime_error(fmt::format("bad .npy file {}: {}", path, cause));
}

File open_for_reading(const std::string& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode))
        reject(path, "it is not a regular file");
    File file(std::fopen(path.c_str(), "rb"), std::fclose);
    if (!file) throw std::runtime_error(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
    return file;
}

std::string read_up_to(std::FILE* file, size_t count) {
    std::string bytes(count, '\0');
    bytes.resize(std::fread(bytes.data(), 1, count, file));
    return bytes;
}

std::string_view trim(std::string_view text, std::string_view unwanted = " ") {
    text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
    return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

// The rest of the header, a Python dict, from the value of `key` on.
std::string_view value_of(const std::string& path, std::string_view dict, std::string_view key) {
    const size_t colon = dict.find(':', dict.find(key));
    if (colon == std::string_view::npos) reject(path, fmt::format("its header has no `{}`", key));
    return trim(dict.substr(colon + 1));
}

void parse_descr(const std::string& path, std::string_view text, NpyHeader& header) {
    if (!text.starts_with('\'') && !text.starts_with('"'))
        reject(path, "arrays of records are not supported");
    header.descr = text.substr(1, text.find(text.front(), 1) - 1);
    const std::string_view code = trim(header.descr, "<>|=");
    for (const auto& [known, type] : kTypeCodes) {
        if (known == code) header.type = type;
    }
    if (!header.type && code != "V1" && code != "V2" && code != "f1") {
        reject(path, fmt::format("its dtype `{}` is not an integer or floating-point type", header.descr));
    }
    header.element_bytes = code.back() - '0';
}

void parse_shape(const std::string& path, std::string_view text, NpyHeader& header) {
    const size_t close = text.find(')');
    if (!text.starts_with('(') || close == std::string_view::npos) reject(path, "its shape is not a tuple");
    uint64_t bytes = header.element_bytes;
    for (text = trim(text.substr(1, close - 1)); !text.empty();) {
        const size_t comma = std::min(text.find(','), text.size());
        const auto extent = Number::parse(trim(text.substr(0, comma), " L"));
        if (!extent || !extent->fits(Type::U64) || __builtin_mul_overflow(bytes, *extent->integer, &bytes)) {
            reject(path, "its shape is not a list of possible sizes");
        }
        if (header.shape.size() == kMostDimensions)
            reject(path, fmt::format("it has over {} dimensions", kMostDimensions));
        header.shape.push_back(*extent->integer);
        text = trim(text.substr(std::min(comma + 1, text.size())));
    }
}

std::string read_dict(const std::string& path, std::FILE* file) {
    const std::string start = read_up_to(file, kMagic.size() + 2);
    if (start.starts_with("PK")) reject(path, "it is a .npz archive; save one array with numpy.save");
    if (!start.starts_with(kMagic) || start.size() < kMagic.size() + 2) {
        reject(path, "it does not begin with NumPy's magic string");
    }
    const int version = static_cast<unsigned char>(start[kMagic.size()]);
    if (version < 1 || version > 3)
        reject(path, fmt::format("its format version is {}, not 1 to 3", version));
    const std::string length_bytes = read_up_to(file, version == 1 ? 2 : 4);
    uint32_t length = 0;
    std::memcpy(&length, length_bytes.data(), length_bytes.size());
    std::string dict = read_up_to(file, std::min<uint64_t>(length, kLongestHeader));
    if (dict.empty() || dict.size() != length) reject(path, "its header is truncated");
    return dict;
}

bool is_stored_as_in_memory(const NpyHeader& header) {
    return !header.descr.starts_with('>') && (!header.fortran_order || header.shape.size() < 2);
}

// Calls visit(offset in memory, offset in the file) for each element.
template <class Visit>
void for_each_element(const NpyHeader& header, Visit visit) {
    for (uint64_t element = 0, count = header.bytes() / header.element_bytes; element < count; ++element) {
        uint64_t stored = element;
        if (header.fortran_order) {
            stored = 0;
            uint64_t rest = element;
            for (auto extent = header.shape.rbegin(); extent != header.shape.rend(); ++extent) {
                stored = stored * *extent + rest % *extent;
                rest /= *extent;
            }
        }
        visit(element * header.element_bytes, stored * header.element_bytes);
    }
}

void copy_element(const NpyHeader& header, void* to, const void* from) {
    std::memcpy(to, from, header.element_bytes);
    if (header.descr.starts_with('>'))
        std::reverse(static_cast<char*>(to), static_cast<char*>(to) + header.element_bytes);
}

std::string header_text(const NpyHeader& header) {
    std::string shape;
    for (const uint64_t extent : header.shape) shape += fmt::format("{}, ", extent);
    std::string dict = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}", header.descr,
                                   header.fortran_order ? "True" : "False", shape);
    const size_t prefix = kMagic.size() + 4;
    dict.resize(isa::round_up(prefix + dict.size() + 1, kHeaderAlignment) - prefix - 1, ' ');
    dict += '\n';
    const std::string version_and_length{1, 0, static_cast<char>(dict.size()),
                                         static_cast<char>(dict.size() >> 8U)};
    return std::string(kMagic) + version_and_length + dict;
}

}  // namespace

NpyHeader NpyHeader::flat(std::optional<Type> type, uint64_t bytes) {
    if (!type || bytes % isa::size_of(*type) != 0) type = Type::U8;
    const size_t size = isa::size_of(*type);
    NpyHeader header{.descr = fmt::format("|V{}", size), .shape = {bytes / size}, .element_bytes = size};
    for (const auto& [code, known] : kTypeCodes) {
        if (known == type) header.descr = fmt::format("<{}", code);
    }
    return header;
}

uint64_t NpyHeader::bytes() const {
    uint64_t product = element_bytes;
    for (const uint64_t extent : shape) product *= extent;
    return product;
}

NpyHeader read_npy_header(const std::string& path) {
    const File file = open_for_reading(path);
    const std::string dict = read_dict(path, file.get());
    NpyHeader header;
    parse_descr(path, value_of(path, dict, "descr"), header);
    parse_shape(path, value_of(path, dict, "shape"), header);
    header.fortran_order = value_of(path, dict, "fortran_order").starts_with("True");
    header.data_offset = std::ftell(file.get());
    std::fseek(file.get(), 0, SEEK_END);
    const uint64_t present = std::ftell(file.get()) - header.data_offset;
    if (present < header.bytes()) {
        reject(path, fmt::format("it is truncated: {} of {} bytes of data", present, header.bytes()));
    }
    return header;
}

void read_npy_data(const std::string& path, const NpyHeader& header, std::byte* into) {
    const File file = open_for_reading(path);
    std::vector<std::byte> stored(is_stored_as_in_memory(header) ? 0 : header.bytes());
    std::fseek(file.get(), static_cast<long>(header.data_offset), SEEK_SET);
    if (std::fread(stored.empty() ? into : stored.data(), 1, header.bytes(), file.get()) != header.bytes()) {
        reject(path, "its data could not be read");
    }
    if (stored.empty()) return;
    for_each_element(header,
                     [&](uint64_t to, uint64_t from) { copy_element(header, into + to, &stored[from]); });
}

const models::Buffer& load_npy(models::GlobalMemory& gm, std::string name, const std::string& path,
                               const NpyHeader& header) {
    constexpr uint64_t kLargestReadAtOnce = uint64_t{1} << 30U;
    if (header.bytes() <= kLargestReadAtOnce || !is_stored_as_in_memory(header)) {
        const models::Buffer& buffer = gm.allocate(std::move(name), header.bytes());
        read_npy_data(path, header, reinterpret_cast<std::byte*>(buffer.address));
        return buffer;
    }
    const std::shared_ptr<std::FILE> file = open_for_reading(path);
    const auto read_page = [file, path, start = header.data_offset, size = header.bytes()](
                               isa::Type /*type*/, uint64_t offset, std::span<std::byte> page) {
        const uint64_t count = std::min<uint64_t>(page.size(), size - std::min(offset, size));
        if (count > 0 &&
            std::cmp_not_equal(pread(fileno(file.get()), page.data(), count, start + offset), count))
            throw models::Stop(models::StopCause::HostTrouble, path + ": its data could not be read");
    };
    return gm.invent(std::move(name), isa::Type::U8, read_page, header.bytes());
}

void write_npy(const std::string& path, const NpyHeader& header, const std::byte* data) {
    std::string bytes = header_text(header);
    const size_t start = bytes.size();
    bytes.append(reinterpret_cast<const char*>(data), header.bytes());
    if (!is_stored_as_in_memory(header)) {
        for_each_element(header, [&](uint64_t from, uint64_t to) {
            copy_element(header, &bytes[start + to], data + from);
        });
    }
    OutputFile::save(path, bytes);
}

}  // namespace aicsim::sim
