// TPRINT writes the valid elements of a Vec tile, or those of a tensor, to standard error.
#include <cmath>

#include "isa/numbers/values.hpp"
#include "isa/registry.hpp"
#include "isa/transfer/layout.hpp"
#include "isa/transfer/place.hpp"
#include "isa/transfer/rejection.hpp"

namespace aicsim::isa {
namespace {

struct Printout {
    Place place;
    int64_t rows, cols;
    std::function<uint64_t(int64_t row, int64_t col)> address_of;
    pto::PrintFormat format = pto::PrintFormat::Width8_Precision4;
    std::string label;

    [[nodiscard]] std::string text_of(uint64_t bits) const {
        const int width = format == pto::PrintFormat::Width10_Precision6 ? 10 : 8;
        if (is_integer(place.type)) return fmt::format("{:{}}", decode_integer(place.type, bits), width);
        constexpr std::array kDigits{4, 2, 6};
        const int digits = kDigits.at(index_of(format));
        const double value = decode_float(place.type, bits);
        // The device's format would show these with one digit or none.
        const bool is_small = value != 0 && std::abs(value) < std::pow(10.0, 1 - digits);
        return is_small ? fmt::format("{:{}.{}e}", value, width, digits)
                        : fmt::format("{:{}.{}f}", value, width, digits);
    }

    void operator()(const Memory& memory) const {
        std::string text = label + fmt::format("TPRINT: {} x {} {} in {}\n", rows, cols, name(place.type),
                                               name(place.space));
        for (int64_t row = 0; row < rows; ++row) {
            for (int64_t col = 0; col < cols; ++col) {
                text += text_of(load_element(place.type, memory.at(place.space, address_of(row, col))));
                text += col + 1 == cols ? '\n' : ' ';
            }
        }
        fmt::print(stderr, "{}", text);
    }
};

Printout tile_printout(const Tile& tile, Instruction& instruction) {
    require(tile.space == Space::Ub, "prints a Vec tile or a tensor, but $0 is in {}", name(tile.space));
    require_valid_shape(tile);
    for (Access& access : instruction.reads(tile)) access.alignment = 1;
    return {tile, tile.valid_rows, tile.valid_cols,
            [tile](int64_t row, int64_t col) { return tile.address_of(row, col); }};
}

// A line for each index of the first four dimensions.
Printout tensor_printout(const Tensor& tensor, Instruction& instruction) {
    const Place place(tensor);
    Region region = place.run(0, bytes_of(tensor.type, 1));
    for (int axis = abi::kTensorRank - 1; axis >= 0; --axis) {
        region = region.repeated(tensor.shape[axis], bytes_of(tensor.type, tensor.stride[axis]));
    }
    place.declare(instruction, region, Access::Kind::Read);
    const auto& shape = tensor.shape;
    const int64_t rows = region.empty() ? 0 : shape[0] * shape[1] * shape[2] * shape[3];
    return {place, rows, shape[4], [tensor](int64_t row, int64_t col) {
                int64_t element = col * tensor.stride[4];
                for (int axis = 3; axis >= 0; row /= tensor.shape[axis--]) {
                    element += row % tensor.shape[axis] * tensor.stride[axis];
                }
                return Place(tensor).plus(bytes_of(tensor.type, element)).address;
            }};
}

void lower_print(Call& call) {
    if (call.is_tensor(1)) call.unsupported("through a temporary tensor");
    Instruction instruction;
    Printout printout = call.is_tile(0) ? tile_printout(call.tile(0), instruction)
                                        : tensor_printout(call.tensor(0), instruction);
    const Type type = printout.place.type;
    require(size_of(type) <= 4 && bits_of(type) >= 8, "cannot print {} elements", name(type));
    printout.format = call.option("PrintFormat", printout.format);
    PrintNotice notice;
    notice.region = {printout.place.space, printout.place.address, 1};
    notice.label = &printout.label;
    call.notify(notice);
    instruction.execute = std::move(printout);
    // Looking at undefined elements is what printing is for.
    instruction.propagate = [](const Memory&, Definedness&) {};
    call.emit_hidden_barrier_all();
    call.emit(std::move(instruction));
}

const Registration kRegistered{{"TPRINT", rejecting<lower_print>}};

}  // namespace
}  // namespace aicsim::isa
