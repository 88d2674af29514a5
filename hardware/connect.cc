#include "foucault/hardware/connect.h"

#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"

namespace foucault {

std::unique_ptr<Analyzer> connect_analyzer(const std::string& address, const ConnectOptions& options) {
  const std::size_t model_end = address.find("://");
  const std::string model = lower_case(address.substr(0, model_end));
  const std::string place = model_end == std::string::npos ? "" : address.substr(model_end + 3);
  const std::size_t host_end = place.rfind(':');
  const std::string port = host_end == std::string::npos ? "" : place.substr(host_end + 1);
  const std::string host = replaced(replaced(place.substr(0, host_end), "[", ""), "]", "");
  const double port_number =
      port.find_first_not_of("0123456789") == std::string::npos ? parse_number(port).value_or(0) : 0;
  if ((model != "wk6500b" && model != "e4980a") || host.empty() || port_number < 1 || port_number > 65535)
    throw InputError(
        "the analyzer is {}; it must be wk6500b://HOST:PORT (usually port 2000) or e4980a://HOST:PORT "
        "(usually 5025)",
        excerpt(address));
  Dialogue dialogue(open_tcp(host, port, options.timeout_s), options.timeout_s, options.stop);
  return (model == "wk6500b" ? make_wayne_kerr_6500b : make_keysight_e4980a)(std::move(dialogue));
}

std::unique_ptr<Stage> connect_stage(const std::string& address, const ConnectOptions& options) {
  const std::size_t firmware_end = address.find(':');
  const std::string firmware = lower_case(address.substr(0, firmware_end));
  if ((firmware != "grbl" && firmware != "marlin") || firmware.size() + 1 >= address.size())
    throw InputError("the stage is {}; it must be grbl:DEVICE, marlin:DEVICE or manual", excerpt(address));
  Dialogue dialogue(open_serial(address.substr(firmware_end + 1), options.baud), options.timeout_s,
                    options.stop);
  return (firmware == "grbl" ? make_grbl_stage : make_marlin_stage)(std::move(dialogue),
                                                                    options.speed_mm_per_s);
}

}  // namespace foucault
