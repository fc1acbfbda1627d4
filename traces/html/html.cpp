#include "traces/html/html.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <nlohmann/json.hpp>

#include "sim/compile/files.hpp"
#include "sim/result_json.hpp"
#include "sim/utf8.hpp"
#include "traces/sweep_table.hpp"
#include "traces/text/diagnostic.hpp"
#include "traces/text/folding.hpp"
#include "traces/text/witness_text.hpp"

// The page reads an index as it opens, and unpacks a kernel or a source only when it is looked at.
namespace aicsim::traces {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t kLargestSource = size_t{4} << 20U;
constexpr std::string_view kPlaceOfData = "<!-- data -->";

std::string packed(const std::string& bytes) {
    uLongf size = compressBound(bytes.size());
    std::vector<Bytef> deflated(size);
    if (compress(deflated.data(), &size, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != Z_OK)
        throw std::bad_alloc();
    namespace iterators = boost::archive::iterators;
    using Base64 = iterators::base64_from_binary<iterators::transform_width<const Bytef*, 6, 8>>;
    return {Base64(deflated.data()), Base64(deflated.data() + size)};
}

std::set<std::string> files_of(const sim::KernelResult& kernel) {
    std::set<std::string> files{kernel.file};
    for (const auto* lines : {&kernel.coverage.reached, &kernel.coverage.unreached}) {
        for (const sim::SourceLine& line : *lines) files.insert(line.file);
    }
    for (const sim::Finding& finding : kernel.findings) {
        for (const sim::Location& location : finding.locations) {
            files.insert(location.file);
            for (const sim::Caller& caller : location.callers) files.insert(caller.file);
        }
    }
    if (kernel.obstacle && kernel.obstacle->location) files.insert(kernel.obstacle->location->file);
    if (!kernel.picture) return files;
    for (const sim::Picture::Line& line : kernel.picture->lines) files.insert(line.file);
    return files;
}

class PageData {
public:
    void add(const sim::KernelResult& kernel) {
        sim::KernelResult shown = kernel;
        shown.findings.clear();
        Json damage = Json::array();
        std::set<std::string> rules;
        for (const Diagnostic& diagnostic : fold_findings({&kernel, 1})) {
            shown.findings.push_back(diagnostic.finding);
            damage.push_back(sim::escape_bytes(damage_of(diagnostic.finding)));
        }
        for (const sim::Finding& finding : kernel.findings) {
            if (!finding.in_baseline) rules.insert(finding.rule);
        }
        Json details = Json::parse(sim::to_json({{shown}}))["kernels"][0];
        details["damage"] = damage;
        details["sources"] = Json::object();
        for (const std::string& file : files_of(kernel)) {
            if (const std::optional<size_t> part = source_part(file))
                details["sources"][sim::escape_bytes(file)] = *part;
        }
        const auto count = [&](sim::Severity severity) {
            return std::ranges::count(shown.findings, severity, &sim::Finding::severity);
        };
        index_["kernels"].push_back({{"file", details["file"]},
                                     {"entry", details["entry"]},
                                     {"variant", sim::escape_bytes(spelled(kernel.variant))},
                                     {"verdict", sim::kVerdictNames.at(isa::index_of(kernel.verdict()))},
                                     {"errors", count(sim::Severity::Error)},
                                     {"warnings", count(sim::Severity::Warning)},
                                     {"rules", rules},
                                     {"part", add_part(details.dump())}});
    }

    void add_sweep(std::vector<sim::Words> rows) {
        for (sim::Words& row : rows) std::ranges::transform(row, row.begin(), sim::escape_bytes);
        index_["sweep"] = rows;
    }

    [[nodiscard]] std::string markup() const {
        std::string index = index_.dump(-1, ' ', true, Json::error_handler_t::replace);
        sim::replace_all(index, "<", "\\u003c");
        return fmt::format("<script type=\"application/json\" id=\"index\">{}</script>\n{}", index, parts_);
    }

private:
    size_t add_part(const std::string& bytes) {
        parts_ +=
            fmt::format("<script type=\"text/plain\" id=\"part-{}\">{}</script>\n", count_, packed(bytes));
        return count_++;
    }

    std::optional<size_t> source_part(const std::string& file) {
        const auto [known, is_new] = sources_.try_emplace(file);
        if (const auto text = is_new ? sim::read_file(file, kLargestSource) : std::nullopt)
            known->second = add_part(*text);
        return known->second;
    }

    Json index_{{"kernels", Json::array()}};
    std::string parts_;
    size_t count_ = 0;
    std::map<std::string, std::optional<size_t>> sources_;
};

}  // namespace

std::string to_html(const sim::Report& report) {
    PageData data;
    for (const sim::KernelResult& kernel : report.kernels) data.add(kernel);
    if (!report.kernels.empty() && !report.kernels.front().variant.empty())
        data.add_sweep(sweep_rows(report));
    std::string page(page_markup());
    return page.replace(page.find(kPlaceOfData), kPlaceOfData.size(), data.markup());
}

}  // namespace aicsim::traces
