#pragma once

#include <list>
#include <memory>

#include "foucault/fem/core/incident_field.h"
#include "foucault/fem/core/probe_network.h"
#include "foucault/fem/probe/sites/demand.h"
#include "foucault/inspection/problem/inspection.h"

namespace foucault::probes {

struct FreeProbe;
class SiteOnLayers;

/// Any probe over bare flat layers, or in or round a bare tube, at one frequency. Its sources are those of
/// its network: the ports, and then those modes of its cores that bodies in the layers can stir.
class ProbeOnLayers : public IncidentField {
 public:
  ProbeOnLayers(std::shared_ptr<const FreeProbe> free, const Setup& setup, const Frequency& frequency,
                const Demand& demand);

  /// One for each of channels_of().
  [[nodiscard]] const std::vector<Complex>& readings() const { return readings_; }
  [[nodiscard]] const ProbeNetwork& network() const { return network_; }
  /// Whether a source's field changes sign in the plane along x through its part, and not just its
  /// components.
  [[nodiscard]] bool is_odd_across(std::size_t source) const { return sources_[source].is_odd_across; }

  /// In the air on a part's own side of the layers, its field is taken as that at their face.
  void evaluate(std::size_t source, std::span<const SurfacePoint> points, std::span<const double> depths,
                Values values) override;
  [[nodiscard]] bool is_transverse() const override { return is_flat_; }

  struct Share {
    std::shared_ptr<SiteOnLayers> site;
    SurfacePoint place;
    Eigen::Index terminal;
    Complex weight;
  };
  struct Source {
    std::vector<Share> shares;
    bool is_odd_across = false;
  };

 private:
  std::shared_ptr<const FreeProbe> free_;
  bool is_flat_;
  std::vector<Source> sources_;
  ProbeNetwork network_;
  std::vector<Complex> readings_;
};

/// Makes probes on layers. It keeps the latest ones, and what they share.
class ProbeModels {
 public:
  std::shared_ptr<ProbeOnLayers> of(const Setup& setup, const Frequency& frequency, const Demand& demand);

 private:
  struct Known {
    Setup setup;
    Demand demand;
    std::shared_ptr<ProbeOnLayers> model;
  };
  std::list<std::shared_ptr<const FreeProbe>> free_;  // the latest first
  std::list<Known> known_;
};

/// What an inspection asks of its probe's model.
Demand demand_of(const Inspection& inspection, double tolerance);

}  // namespace foucault::probes
