// What compiled kernels call: instructions, and the hooks that -fsanitize=thread puts before each access.
#include <array>
#include <bit>
#include <cstdarg>
#include <cstring>

#include "sim/launch/guest_call.hpp"
#include "sim/launch/program.hpp"
#include "sim/launch/watchdog.hpp"
#include "sim/source/site_table.hpp"

namespace {

using namespace aicsim;
using Kind = isa::Access::Kind;
using sim::current_turn;
using sim::enter_simulator;

[[gnu::always_inline]] inline uint64_t take_call(const char* name, std::span<const abi::Operand> operands) {
    // Host code and static initialisers may name an instruction, but no core is there to run it.
    if (current_turn.program == nullptr) sim::fail_outside_launch(name);
    const void* frame = __builtin_frame_address(0);
    uint64_t result = 0;
    enter_simulator(frame,
                    [&] { result = models::running_core::call(name, operands, sim::site_of_caller(frame)); });
    return result;
}

[[gnu::noinline]] void announce(const sim::PointerAccess& access) {
    if (current_turn.program == nullptr || access.bytes == 0) return;
    enter_simulator(access.frame, [&] { current_turn.program->access(access); });
    // Keeps this a call, so that the hook's frame outlives it.
    asm volatile("");
}

// Nearly every access is to the core's stack or to a static.
[[gnu::always_inline]] inline void watch(const volatile void* pointer, uint64_t bytes, Kind kind) {
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    const void* frame = __builtin_frame_address(0);
    if (address < current_turn.stack_top && address >= reinterpret_cast<uintptr_t>(frame)) return;
    if (address - current_turn.image_begin < current_turn.image_bytes) return;
    announce({address, bytes, kind, frame});
}

// The compiler knows that it may be unaligned, as in a packed struct, and so the device's would split it.
[[gnu::always_inline]] inline void watch_unaligned(const void* pointer, uint64_t bytes, Kind kind) {
    if (reinterpret_cast<uintptr_t>(pointer) % bytes == 0) return watch(pointer, bytes, kind);
    for (uint64_t byte = 0; byte < bytes; ++byte) watch(static_cast<const char*>(pointer) + byte, 1, kind);
}

// Byte by byte, as invented GM is filled only when it is touched. Gives the length.
[[gnu::always_inline]] inline size_t watch_text(const char* text, size_t most = SIZE_MAX) {
    for (size_t length = 0; length < most; ++length) {
        watch(text + length, 1, Kind::Read);
        if (text[length] == '\0') return length;
    }
    return most;
}

bool has_thread_hook(size_t bytes) {
    return bytes <= 16 && std::has_single_bit(bytes);
}

}  // namespace

extern "C" {

uint64_t aicsim_call(const char* name, const abi::Operand* operands, int count) {
    return take_call(name, {operands, static_cast<size_t>(count)});
}

void aicsim_call_flag(const char* name, uint32_t from, uint32_t to, int64_t id) {
    const auto integer = [](uint64_t value) {
        return abi::Operand{abi::Operand::Kind::Scalar, abi::Type::I64, nullptr, {.bits = value}};
    };
    take_call(name, std::array{integer(from), integer(to), integer(static_cast<uint64_t>(id))});
}

abi::SiteId aicsim_current_site() {
    const abi::SiteId site = sim::site_of_caller(__builtin_frame_address(0));
    asm volatile("");
    return site;
}

void __tsan_init() {}
void __tsan_func_entry(void* /*caller*/) {}
void __tsan_func_exit() {}
void __tsan_vptr_read(void* /*slot*/) {}
void __tsan_vptr_update(void* /*slot*/, void* /*table*/) {}
void __tsan_ignore_thread_begin() {}
void __tsan_ignore_thread_end() {}
void __tsan_atomic_thread_fence(int /*order*/) {}
void __tsan_atomic_signal_fence(int /*order*/) {}

void __tsan_read_range(const void* address, size_t bytes) {
    watch(address, bytes, Kind::Read);
}
void __tsan_write_range(void* address, size_t bytes) {
    watch(address, bytes, Kind::Write);
}

void* __tsan_memmove(void* to, const void* from, size_t bytes) {
    watch(from, bytes, Kind::Read);
    watch(to, bytes, Kind::Write);
    return std::memmove(to, from, bytes);
}
void* __tsan_memcpy(void* to, const void* from, size_t bytes) __attribute__((alias("__tsan_memmove")));

void* __tsan_memset(void* to, int value, size_t bytes) {
    watch(to, bytes, Kind::Write);
    return std::memset(to, value, bytes);
}

// Kernels are linked with --wrap, as the C library has no hooks.
void* __wrap_memcpy(void* to, const void* from, size_t bytes) __attribute__((alias("__tsan_memmove")));
void* __wrap_memmove(void* to, const void* from, size_t bytes) __attribute__((alias("__tsan_memmove")));
void* __wrap_memset(void* to, int value, size_t bytes) __attribute__((alias("__tsan_memset")));

// Each of these is announced with the most that it may touch, before it is made.
int __wrap_memcmp(const void* one, const void* other, size_t bytes) {
    watch(one, bytes, Kind::Read);
    watch(other, bytes, Kind::Read);
    return std::memcmp(one, other, bytes);
}
int __wrap_bcmp(const void* one, const void* other, size_t bytes) __attribute__((alias("__wrap_memcmp")));

const void* __wrap_memchr(const void* bytes, int value, size_t count) {
    watch(bytes, count, Kind::Read);
    return std::memchr(bytes, value, count);
}

size_t __wrap_strlen(const char* text) {
    return watch_text(text);
}
size_t __wrap_strnlen(const char* text, size_t most) {
    return watch_text(text, most);
}
const char* __wrap_strchr(const char* text, int letter) {
    watch_text(text);
    return std::strchr(text, letter);
}
int __wrap_strncmp(const char* one, const char* other, size_t most) {
    watch_text(one, most);
    watch_text(other, most);
    return std::strncmp(one, other, most);
}
int __wrap_strcmp(const char* one, const char* other) {
    watch_text(one);
    watch_text(other);
    return std::strcmp(one, other);
}
char* __wrap_strcpy(char* to, const char* from) {
    const size_t bytes = watch_text(from) + 1;
    watch(to, bytes, Kind::Write);
    return static_cast<char*>(std::memmove(to, from, bytes));
}
char* __wrap_strncpy(char* to, const char* from, size_t bytes) {
    watch_text(from, bytes);
    watch(to, bytes, Kind::Write);
    return std::strncpy(to, from, bytes);
}
char* __wrap_strcat(char* to, const char* from) {
    char* end = to + watch_text(to);
    const size_t bytes = watch_text(from) + 1;
    watch(end, bytes, Kind::Write);
    std::memmove(end, from, bytes);
    return to;
}
int __wrap_snprintf(char* to, size_t most, const char* format, ...) {
    watch(to, most, Kind::Write);
    va_list values;
    va_start(values, format);
    const int length = std::vsnprintf(to, most, format, values);
    va_end(values);
    return length;
}

// Clang's hooks for threads leave out accesses of other sizes than 1 to 16 bytes, so a kernel that has such
// types gets those for addresses as well.
void __asan_loadN_noabort(const void* address, size_t bytes) {
    if (!has_thread_hook(bytes)) watch(address, bytes, Kind::Read);
}
void __asan_storeN_noabort(void* address, size_t bytes) {
    if (!has_thread_hook(bytes)) watch(address, bytes, Kind::Write);
}
void __asan_handle_no_return() {}

#define AICSIM_ACCESS_HOOKS(form, bytes, read_kind, watcher) \
    void __tsan_##form##read##bytes(const void* address) {   \
        watcher(address, bytes, read_kind);                  \
    }                                                        \
    void __tsan_##form##write##bytes(void* address) {        \
        watcher(address, bytes, Kind::Write);                \
    }

#define AICSIM_SIZED_HOOKS(bytes)                                       \
    void __asan_load##bytes##_noabort(const void*) {}                   \
    void __asan_store##bytes##_noabort(void*) {}                        \
    AICSIM_ACCESS_HOOKS(, bytes, Kind::Read, watch)                     \
    AICSIM_ACCESS_HOOKS(unaligned_, bytes, Kind::Read, watch_unaligned) \
    AICSIM_ACCESS_HOOKS(volatile_, bytes, Kind::Poll, watch)            \
    AICSIM_ACCESS_HOOKS(unaligned_volatile_, bytes, Kind::Poll, watch)

AICSIM_SIZED_HOOKS(1)
AICSIM_SIZED_HOOKS(2)
AICSIM_SIZED_HOOKS(4)
AICSIM_SIZED_HOOKS(8)
AICSIM_SIZED_HOOKS(16)

// Cores take turns, so plain operations are atomic.
#define AICSIM_UPDATE_HOOK(bits, name, updated)                                                         \
    uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t* address, uint##bits##_t operand, int) { \
        watch(address, sizeof operand, Kind::Atomic);                                                   \
        const uint##bits##_t old = *address;                                                            \
        *address = (updated);                                                                           \
        return old;                                                                                     \
    }

#define AICSIM_ATOMIC_HOOKS(bits)                                                   \
    uint##bits##_t __tsan_atomic##bits##_load(const uint##bits##_t* address, int) { \
        watch(address, sizeof *address, Kind::Poll);                                \
        return *address;                                                            \
    }                                                                               \
    AICSIM_UPDATE_HOOK(bits, store, operand)                                        \
    AICSIM_UPDATE_HOOK(bits, exchange, operand)                                     \
    AICSIM_UPDATE_HOOK(bits, fetch_add, old + operand)                              \
    AICSIM_UPDATE_HOOK(bits, fetch_sub, old - operand)                              \
    AICSIM_UPDATE_HOOK(bits, fetch_and, old& operand)                               \
    AICSIM_UPDATE_HOOK(bits, fetch_or, old | operand)                               \
    AICSIM_UPDATE_HOOK(bits, fetch_xor, old ^ operand)

AICSIM_ATOMIC_HOOKS(8)
AICSIM_ATOMIC_HOOKS(16)
AICSIM_ATOMIC_HOOKS(32)
AICSIM_ATOMIC_HOOKS(64)

}  // extern "C"
