#include "isa/transfer/layout.hpp"

#include "isa/numbers/values.hpp"
#include "isa/vector/checks.hpp"

namespace aicsim::isa {

TileLayout layout_of(const Tile& tile) {
    if (!tile.is_fractal()) return tile.is_row_major() ? TileLayout::Nd : TileLayout::Dn;
    if (tile.fractal_order == abi::Order::RowMajor)
        return tile.is_row_major() ? TileLayout::Zz : TileLayout::Nz;
    return tile.is_row_major() ? TileLayout::Zn : TileLayout::Nn;
}

std::string_view name(TileLayout layout) {
    constexpr std::array<std::string_view, 6> kNames{"ND", "DN", "NZ", "ZN", "ZZ", "NN"};
    return kNames.at(index_of(layout));
}

std::string_view name(pto::Layout layout) {
    constexpr std::array<std::string_view, index_of(pto::Layout::MAX)> kNames{
        "ND",          "DN",      "NZ",      "SCALE",     "MX_A_ND",   "MX_A_DN",   "MX_A_ZZ",
        "MX_B_ND",     "MX_B_DN", "MX_B_NN", "HIF4_A_ZZ", "HIF4_B_NN", "NC1HWC0",   "GNC1HWC0",
        "NCHW",        "GNCHW",   "NHWC",    "NDC1HWC0",  "NCDHW",     "FRACTAL_Z", "FRACTAL_Z_S16S8",
        "FRACTAL_Z_3D"};
    return index_of(layout) < kNames.size() ? kNames[index_of(layout)] : "unknown";
}

uint64_t pad_bits(const Tile& tile) {
    const auto pad = static_cast<pto::PadValue>(tile.pad);
    if (pad >= pto::PadValue::CustomBase) return static_cast<uint32_t>(tile.pad);
    // The library pads the other types with zero whatever is asked.
    if (!(types::kFloats | types::kIntegersTo32).has(tile.type)) return 0;
    if (pad == pto::PadValue::Min) return lowest_value(tile.type);
    return pad == pto::PadValue::Max ? highest_value(tile.type) : 0;
}

}  // namespace aicsim::isa
