// Chrome's trace event format, one event to a line.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/output_file.hpp"
#include "sim/utf8.hpp"
#include "traces/perfetto/encoder.hpp"

namespace aicsim::traces {
namespace {

std::string quoted(std::string_view text) {
    std::string result = "\"";
    for (const char c : sim::printable(text)) {
        if (c == '"' || c == '\\' || c == '\n' || c == '\t') result += '\\';
        result += c == '\n' ? 'n' : c == '\t' ? 't' : c;
    }
    return result + '"';
}

// Perfetto multiplies by 1000 and cuts the fraction off, so a quarter nanosecond guards against rounding
// down.
std::string microseconds(uint64_t nanoseconds) {
    return fmt::format("{}.{:03}25", nanoseconds / 1000, nanoseconds % 1000);
}

std::string fields_of(Moment moment) {
    return fmt::format(R"("pid":{},"tid":{},"ts":{})", moment.track.group, moment.track.number,
                       microseconds(moment.nanosecond));
}

std::string fields_of(const Caption& caption) {
    std::string details;
    for (const Detail& detail : caption.details) {
        const auto* number = std::get_if<uint64_t>(&detail.value);
        details +=
            fmt::format(R"({}"{}":{})", details.empty() ? "" : ",", detail.name,
                        number ? std::to_string(*number) : quoted(std::get<std::string_view>(detail.value)));
    }
    return fmt::format(R"("name":{},"cat":"{}","args":{{{}}})", quoted(caption.name), caption.category,
                       details);
}

class JsonEncoder final : public Encoder {
public:
    explicit JsonEncoder(const std::string& path) : file_(path) {
        file_.write(R"({"displayTimeUnit":"ns","traceEvents":[)");
    }

    void name_group(uint32_t group, std::string_view name) override {
        put_name("process", {group, group}, name);
    }
    void name_track(Track track, std::string_view name) override { put_name("thread", track, name); }

    void slice(Moment begin, uint64_t nanoseconds, const Caption& caption) override {
        put(R"({{"ph":"X",{},"dur":{},{}}})", fields_of(begin), microseconds(nanoseconds),
            fields_of(caption));
    }

    void mark(Moment moment, const Caption& caption) override {
        put(R"({{"ph":"i","s":"t",{},{}}})", fields_of(moment), fields_of(caption));
    }

    void sample(uint32_t group, std::string_view counter, uint64_t nanosecond, double value) override {
        put(R"({{"ph":"C",{},"name":{},"args":{{"value":{}}}}})", fields_of({{group, group}, nanosecond}),
            quoted(counter), value);
    }

    void arrow(uint64_t id, Moment from, Moment to) override {
        put(R"({{"ph":"s",{},"id":{},"name":"signal","cat":"signal"}})", fields_of(from), id);
        put(R"({{"ph":"f","bp":"e",{},"id":{},"name":"signal","cat":"signal"}})", fields_of(to), id);
    }

    void close() override {
        file_.write("\n]}\n");
        file_.close();
    }

private:
    template <class... Values>
    void put(fmt::format_string<Values...> event, Values&&... values) {
        file_.write(std::exchange(separator_, ",\n"));
        file_.write(fmt::format(event, std::forward<Values>(values)...));
    }

    void put_name(std::string_view kind, Track track, std::string_view name) {
        put(R"({{"ph":"M","name":"{}_name","pid":{},"tid":{},"args":{{"name":{}}}}})", kind, track.group,
            track.number, quoted(name));
    }

    sim::OutputFile file_;
    std::string_view separator_ = "\n";
};

}  // namespace

std::unique_ptr<Encoder> make_json_encoder(const std::string& path) {
    return std::make_unique<JsonEncoder>(path);
}

}  // namespace aicsim::traces
