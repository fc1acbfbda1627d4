#include "sim/values/tile_printer.hpp"

#include <filesystem>

#include "sim/npy.hpp"
#include "sim/text/words.hpp"
#include "sim/values/element_text.hpp"

namespace aicsim::sim {
namespace {

constexpr uint64_t kMostShown = 32;
constexpr int64_t kRowsAtEachEnd = 4, kColumnsAtEachEnd = 4;

// Dense and row-major. A packed type is taken by its bytes.
struct Elements {
    Elements(const isa::Tile& tile, const isa::Memory& memory)
        : type(isa::bits_of(tile.type) < 8 ? isa::Type::U8 : tile.type),
          rows(std::clamp(tile.valid_rows, 0, tile.rows)),
          columns(std::clamp(tile.valid_cols, 0, tile.cols)) {
        for (int64_t row = 0; row < rows; ++row) {
            for (int64_t column = 0; column < columns; ++column)
                std::copy_n(memory.at(tile, row, column), isa::size_of(type), std::back_inserter(bytes));
        }
    }

    [[nodiscard]] const std::byte* at(int64_t index) const { return &bytes[index * isa::size_of(type)]; }

    isa::Type type;
    int64_t rows, columns;
    std::vector<std::byte> bytes;
};

// -1 stands for those that are left out.
std::vector<int64_t> ends_of(int64_t count, int64_t at_each_end) {
    std::vector<int64_t> indices;
    for (int64_t i = 0; i < count; ++i) {
        if (i < at_each_end || i >= count - at_each_end) indices.push_back(i);
        if (i == at_each_end && count > 2 * at_each_end) indices.push_back(-1);
    }
    return indices;
}

std::string range_of(const Elements& elements) {
    const auto value = [&](int64_t i) {
        return isa::decode_number(elements.type, isa::load_element(elements.type, elements.at(i)));
    };
    std::optional<int64_t> least, most, first_nan;
    int64_t nans = 0;
    for (int64_t i = 0; i < elements.rows * elements.columns; ++i) {
        if (std::isnan(value(i))) {
            if (nans++ == 0) first_nan = i;
            continue;
        }
        if (!least || value(i) < value(*least)) least = i;
        if (!most || value(i) > value(*most)) most = i;
    }
    std::string text;
    if (least)
        text = fmt::format(", from {} to {}", element_text(elements.type, elements.at(*least)),
                           element_text(elements.type, elements.at(*most)));
    if (first_nan)
        text += fmt::format(", {} NaN from [{}, {}] on", nans, *first_nan / elements.columns,
                            *first_nan % elements.columns);
    return text;
}

std::string table_of(const Elements& elements) {
    std::vector<Words> table;
    size_t width = 0;
    for (const int64_t row : ends_of(elements.rows, kRowsAtEachEnd)) {
        Words& cells = table.emplace_back();
        for (const int64_t column : ends_of(elements.columns, kColumnsAtEachEnd)) {
            cells.push_back(row < 0 || column < 0
                                ? "..."
                                : element_text(elements.type, elements.at(row * elements.columns + column)));
            width = std::max(width, cells.back().size());
        }
    }
    std::string text;
    for (const Words& cells : table) {
        text += "  ";
        for (const std::string& cell : cells) text += fmt::format("  {:>{}}", cell, width);
        text += '\n';
    }
    return text;
}

std::string as_file_name(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.'; }, '_');
    return text;
}

}  // namespace

TilePrinter::TilePrinter(const Inspection& inspection, const models::Target& target, SourceMap& sources)
    : inspection_(inspection), target_(target), sources_(sources) {
    for (const std::string& place : inspection.shown_lines) {
        const size_t colon = place.rfind(':');
        const std::string file = colon != std::string::npos ? place.substr(0, colon) : "";
        const std::optional<int> number = whole_number<int>(std::string_view(place).substr(colon + 1));
        bool is_found = false;
        for (const SourceLine& line : sources.instruction_sites()) {
            if (line.line != number ||
                !(file.empty() || ('/' + line.file).ends_with('/' + file) || line.file == file))
                continue;
            lines_.insert(line);
            is_found = true;
        }
        if (!is_found)
            throw std::runtime_error(
                fmt::format("--show: no instruction is at `{}`; give its [FILE:]LINE", place));
    }
    if (!inspection.shown_folder.empty()) std::filesystem::create_directories(inspection.shown_folder);
}

models::CallWatcher::Wish TilePrinter::on_call(const models::CoreView& core, std::string_view mnemonic,
                                               isa::SiteId site) {
    if (site == 0 || (!inspection_.shown_core.empty() && inspection_.shown_core != core.name))
        return Wish::Ignore;
    return lines_.contains(sources_.locate(site, mnemonic)) ? Wish::Watch : Wish::Ignore;
}

void TilePrinter::on_instruction(const models::CoreView& core, std::span<const abi::Operand> operands,
                                 isa::Instruction& instruction) {
    if (instruction.hidden || !instruction.execute) return;
    const SourceLine line = sources_.locate(instruction.site, instruction.mnemonic);
    if (!lines_.contains(line) || (!inspection_.shown_core.empty() && inspection_.shown_core != core.name))
        return;
    const uint64_t trip = trips_[{core.name, line}]++;
    if (inspection_.shown_trip.value_or(trip) != trip) return;
    std::vector<Shown> tiles;
    for (int i = 0; i < std::ssize(operands); ++i) {
        if (operands[i].kind != abi::Operand::Kind::Tile) continue;
        const isa::Tile tile{*operands[i].tile};
        std::string name = sources_.operand_name(instruction.site, instruction.mnemonic, i);
        if (name.empty()) name = fmt::format("operand {}", i + 1);
        const auto is_inside = [&](const isa::Region& region) {
            return region.end() <= target_.capacity[isa::index_of(tile.space)];
        };
        if (core.reaches(tile.space) && std::ranges::count(tiles, name, &Shown::name) == 0 &&
            std::ranges::all_of(tile.valid_block(), is_inside))
            tiles.push_back({tile, std::move(name)});
    }
    const std::string heading = fmt::format("{}:{}: `{}` on {}, trip {}", line.file, line.line,
                                            instruction.mnemonic, core.full_name, trip);
    instruction.execute = [this, heading, stem = fmt::format("{}.{}.{}", line.line, core.name, trip), tiles,
                           execute = std::move(instruction.execute)](const isa::Memory& memory) {
        execute(memory);
        show(heading, stem, tiles, memory);
    };
}

void TilePrinter::show(const std::string& heading, const std::string& stem, const std::vector<Shown>& tiles,
                       const isa::Memory& memory) {
    if (++shown_ > kMostShown) return;
    std::string text = heading + '\n';
    for (const auto& [tile, name] : tiles) {
        const Elements elements(tile, memory);
        text += fmt::format("  `{}`: {} x {} {} at {} {:#x}{}\n{}", name, elements.rows, elements.columns,
                            isa::name(tile.type), isa::name(tile.space), tile.address, range_of(elements),
                            table_of(elements));
        if (inspection_.shown_folder.empty()) continue;
        NpyHeader header = NpyHeader::flat(elements.type, elements.bytes.size());
        header.shape = {static_cast<uint64_t>(elements.rows), static_cast<uint64_t>(elements.columns)};
        const std::string path = fmt::format("{}/{}.npy", inspection_.shown_folder,
                                             as_file_name(fmt::format("{}.{}", name, stem)));
        try {
            write_npy(path, header, elements.bytes.data());
        } catch (const std::runtime_error& error) {
            throw isa::Unsupported(error.what());
        }
        text += fmt::format("    saved as {}\n", path);
    }
    fmt::print(stderr, "{}", text);
}

void TilePrinter::finish() const {
    if (shown_ == 0) fmt::print(stderr, "aicsim: --show has seen no instruction that moves data there\n");
    if (shown_ > kMostShown)
        fmt::print(stderr, "aicsim: {} more trips are not shown; choose with --show-core and --show-trip\n",
                   shown_ - kMostShown);
}

}  // namespace aicsim::sim
