#include "foucault/hardware/drivers/link.h"

#include <poll.h>
#include <pty.h>

#include <array>
#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/serial_port.hpp>
#include <boost/asio/write.hpp>
#include <chrono>
#include <cmath>
#include <cstring>

#include "foucault/hardware/drivers/baud_rate.h"
#include "foucault/support/error.h"
#include "foucault/support/files.h"

namespace foucault {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;

template <class Stream>
class StreamLink : public Link {
 public:
  using Link::Link;

  void send(std::string_view bytes) override {
    constexpr int patience_ms = 1000;
    pollfd output{descriptor(), POLLOUT, 0};
    if (poll(&output, 1, patience_ms) == 0) throw Error("{}: it takes no more input", name());
    asio::write(stream, asio::buffer(bytes.data(), bytes.size()), fault);
    check("the link is lost");
  }

  std::string receive(double wait) override {
    if (!wait_for_input({descriptor()}, wait)) return {};
    std::array<char, 1024> bytes{};
    const std::size_t size = stream.read_some(asio::buffer(bytes), fault);
    check("the link is lost");
    return {bytes.data(), size};
  }

  [[nodiscard]] int descriptor() const override { return stream.native_handle(); }

  void check(std::string_view consequence) const {
    if (fault) throw Error("{}: {}: {}", name(), consequence, fault.message());
  }

  asio::io_context context;
  mutable Stream stream{context};
  boost::system::error_code fault;
};

/// Holds the near end open too, or the far end would read only hang-ups between two users.
class PseudoTerminal : public StreamLink<asio::posix::stream_descriptor> {
 public:
  PseudoTerminal(int far_end, int near_end) : StreamLink(ttyname(near_end)), near_end_(context, near_end) {
    stream.assign(far_end);
  }

  /// Like a real port, it loses what nobody reads.
  void send(std::string_view bytes) override {
    constexpr int most_unread = 2048;
    if (int unread = 0; ioctl(near_end_.native_handle(), FIONREAD, &unread) == 0 && unread < most_unread)
      StreamLink::send(bytes);
  }

 private:
  asio::posix::stream_descriptor near_end_;
};

}  // namespace

double Link::now() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

bool wait_for_input(const std::vector<int>& descriptors, double wait) {
  std::vector<pollfd> inputs(descriptors.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i] = {descriptors[i], POLLIN, 0};
  return poll(inputs.data(), inputs.size(), static_cast<int>(std::ceil(1e3 * std::max(wait, 0.0)))) > 0;
}

std::unique_ptr<Link> open_tcp(const std::string& host, const std::string& port, double timeout) {
  auto link = std::make_unique<StreamLink<tcp::socket>>(host + ':' + port);
  const auto addresses = tcp::resolver(link->context).resolve(host, port, link->fault);
  link->check("cannot find the analyzer");
  link->fault = asio::error::timed_out;
  asio::async_connect(link->stream, addresses,
                      [&fault = link->fault](const auto& outcome, const auto&) { fault = outcome; });
  link->context.run_for(std::chrono::milliseconds(std::lround(1e3 * timeout)));
  link->check("cannot connect to the analyzer");
  link->stream.set_option(tcp::no_delay(true), link->fault);
  return link;
}

std::unique_ptr<Link> open_serial(const std::string& device, unsigned baud) {
  auto link = std::make_unique<StreamLink<asio::serial_port>>(device);
  link->stream.open(device, link->fault);
  link->check("cannot open it as a serial port");
  if (!take_lock(link->descriptor())) throw Error("{}: another program is using it", device);
  // Hanging up drops DTR, and many boards reset, forgetting their position, when it rises again.
  if (termios settings{}; tcgetattr(link->descriptor(), &settings) == 0) {
    settings.c_cflag &= ~HUPCL;
    tcsetattr(link->descriptor(), TCSANOW, &settings);
  }
  if (!set_baud_rate(link->descriptor(), baud)) throw Error("{}: it cannot run at {} baud", device, baud);
  tcflush(link->descriptor(), TCIFLUSH);
  return link;
}

std::unique_ptr<Link> open_pseudo_terminal() {
  termios raw{};
  cfmakeraw(&raw);
  int far_end = -1;
  int near_end = -1;
  if (openpty(&far_end, &near_end, nullptr, &raw, nullptr) != 0)
    throw Error("cannot open a pseudo-terminal: {}", std::strerror(errno));
  return std::make_unique<PseudoTerminal>(far_end, near_end);
}

struct LoopbackListener::State {
  asio::io_context context;
  tcp::acceptor acceptor{context};
};

LoopbackListener::LoopbackListener(unsigned short port) : state_(std::make_unique<State>()) {
  try {
    state_->acceptor = tcp::acceptor(state_->context, {asio::ip::address_v4::loopback(), port});
    state_->acceptor.non_blocking(true);
  } catch (const boost::system::system_error& fault) {
    throw Error("cannot listen on port {}: {}", port, fault.code().message());
  }
}

LoopbackListener::~LoopbackListener() = default;

unsigned short LoopbackListener::port() const { return state_->acceptor.local_endpoint().port(); }

int LoopbackListener::descriptor() const { return state_->acceptor.native_handle(); }

std::unique_ptr<Link> LoopbackListener::accept() {
  if (!wait_for_input({descriptor()}, 0)) return nullptr;
  auto link = std::make_unique<StreamLink<tcp::socket>>("the caller");
  state_->acceptor.accept(link->stream, link->fault);
  if (!link->fault) link->stream.set_option(tcp::no_delay(true), link->fault);
  return link->fault ? nullptr : std::move(link);
}

}  // namespace foucault
