// The two file formats that Perfetto reads, behind one interface.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace aicsim::traces {

// Perfetto shows a group as a process and its tracks as threads, each in order of number. No track has the
// number of a group, and none of either is zero.
struct Track {
    uint32_t group = 0;
    uint32_t number = 0;
};

struct Moment {
    Track track;
    uint64_t nanosecond = 0;
};

struct Detail {
    std::string_view name;
    std::variant<uint64_t, std::string_view> value;
};

struct Caption {
    std::string_view name;
    std::string_view category;
    std::span<const Detail> details;
};

class Encoder {
public:
    virtual ~Encoder() = default;

    virtual void name_group(uint32_t group, std::string_view name) = 0;
    virtual void name_track(Track track, std::string_view name) = 0;
    virtual void slice(Moment begin, uint64_t nanoseconds, const Caption& caption) = 0;
    virtual void mark(Moment moment, const Caption& caption) = 0;
    virtual void sample(uint32_t group, std::string_view counter, uint64_t nanosecond, double value) = 0;
    // Joins the slices under the two moments. `to` must be the later one.
    virtual void arrow(uint64_t id, Moment from, Moment to) = 0;
    virtual void close() = 0;
};

std::unique_ptr<Encoder> make_json_encoder(const std::string& path);
std::unique_ptr<Encoder> make_protobuf_encoder(const std::string& path);

}  // namespace aicsim::traces
